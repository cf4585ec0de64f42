import type { JSX } from "preact";
import { type Game, hasSeats, titleOf } from "../../../games/game.ts";
import { changedOptions } from "../../../games/options.ts";
import { inert } from "../../../replays/screen/inert.ts";
import { nextRound, type Total } from "../../../replays/store/attempts.ts";
import { type Challenge, dailyOf, listChallenges } from "../../../replays/store/challenges.ts";
import { type Board, challengeBoard } from "../../board.ts";
import { zonedTime } from "../../zoned-time.ts";
import { counted } from "../../output.ts";
import { type Content, link, type Place, Refusal } from "./layout.tsx";
import { Downloads, Name, Replayed } from "./lists.tsx";

/** The closed daily challenges that are listed. */
const DAILIES_LISTED = 14;

function gameOf({ games }: Place, challenge: Challenge): Game | undefined {
  return games.find(({ game }) => game.id === challenge.game)?.game;
}

export function challengeTitle({ daily, name }: Challenge): string {
  return daily ? `Daily challenge, ${name.slice(-10)}` : inert(name);
}

/** Such as "FURY (level hard), 3 rounds". */
function setUp(place: Place, challenge: Challenge): string {
  const game = gameOf(place, challenge);
  const options = Object.entries(game ? changedOptions(game, challenge.options) : {})
    .map(([key, value]) => `${key} ${value}`).join(", ");
  const title = game ? titleOf(game) : challenge.game;
  return inert(`${title}${options && ` (${options})`}, ${counted(challenge.rounds, "round")}`);
}

function closing({ open, closesMs }: Challenge): string {
  if (closesMs === null) return "Open until the organiser closes it";
  return `${open ? "Closes" : "Closed"} ${zonedTime(closesMs)}`;
}

/** The organiser's own, which the home page shows. */
export function openChallenges({ db }: Place): Challenge[] {
  return listChallenges(db).filter(({ open, daily }) => open && !daily);
}

/** The season is all the challenges that the organiser has set, in their order. */
export function seasonBoard({ db }: Place): Board<Total> {
  return challengeBoard(db, listChallenges(db).filter(({ daily }) => !daily).reverse());
}

export function ChallengeList(
  { place, title, challenges }: { place: Place; title: string; challenges: Challenge[] },
): JSX.Element | null {
  return challenges.length === 0 ? null : (
    <section class="panel">
      <h2>{title}</h2>
      <ul class="sessions">
        {challenges.map((challenge) => (
          <li key={challenge.slug}>
            <a href={link(place, `challenges/${challenge.slug}`)}>
              <strong class="what">
                <bdi class="name">{challengeTitle(challenge)}</bdi>
              </strong>
              <span class="result">{setUp(place, challenge)}</span>
              <span class="go">{challenge.open && place.visitor ? "Enter" : "Table"}</span>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function challengesPage(place: Place): Content {
  const { db, games, visitor } = place, season = seasonBoard(place);
  const closed = listChallenges(db).filter(({ open }) => !open);
  const lists = {
    "Open": openChallenges(place),
    "Today": visitor ? games.flatMap(({ game }) => hasSeats(game) ? [] : dailyOf(db, game)) : [],
    "Closed": closed.filter(({ daily }) => !daily),
    "Earlier days": closed.filter(({ daily }) => daily).slice(0, DAILIES_LISTED),
  };
  const hasSeason = listChallenges(db).filter(({ daily }) => !daily).length > 1;
  return {
    title: "Challenges",
    body: (
      <>
        <h1>Challenges</h1>
        <p class="hint">
          Everyone gets the same games, and one attempt at each. The scores add up.
        </p>
        {Object.values(lists).flat().length === 0 && (
          <div class="empty">
            <p class="big">No challenges yet.</p>
          </div>
        )}
        <div class="panels">
          {Object.entries(lists).map(([title, challenges]) => (
            <ChallengeList key={title} {...{ place, title, challenges }} />
          ))}
        </div>
        {hasSeason && season.rows.length > 0 && (
          <>
            <h2>The season</h2>
            <Table place={place} board={season} replays={false} />
          </>
        )}
      </>
    ),
  };
}

export function challengePage(place: Place, challenge: Challenge): Content {
  const board = challengeBoard(place.db, [challenge]), title = challengeTitle(challenge);
  const { open } = challenge, onShelf = gameOf(place, challenge) !== undefined;
  return {
    title,
    body: (
      <>
        <div class="bar">
          <h1>
            <bdi>{title}</bdi>
          </h1>
          <p class="facts">
            <span>{setUp(place, challenge)}</span>
            <span>{closing(challenge)}</span>
          </p>
        </div>
        {open && onShelf && place.visitor && <Entry {...{ place, challenge }} />}
        <Refusal place={place} />
        {board.rows.length === 0
          ? (
            <div class="empty">
              <p class="big">Nobody {open ? "has played yet" : "played"}.</p>
            </div>
          )
          : <Table {...{ place, board }} replays={!open && onShelf} />}
        {open && <p class="hint">Its games can be watched once it has closed.</p>}
      </>
    ),
  };
}

/** The way into a player's next round. Only a form begins one, so no link can spend an attempt. */
function Entry({ place, challenge }: { place: Place; challenge: Challenge }): JSX.Element {
  const { player } = place.visitor!, next = player && nextRound(place.db, challenge, player);
  if (player && !next) return <p>You have played every round.</p>;
  return (
    <form class="actions" method="post">
      <button type="submit" class="button primary">
        {next ? `${next.session ? "Continue" : "Play"} round ${next.round}` : "Log in to play"}
      </button>
      <span class="hint">You get one attempt at each round. If you leave, it waits for you.</span>
    </form>
  );
}

function Table(
  { place, board, replays }: { place: Place; board: Board<Total>; replays: boolean },
): JSX.Element {
  return (
    <>
      <div class="scrolls" tabIndex={0} role="region" aria-label="The table">
        <table class="board">
          <thead>
            <tr>
              <th class="figure">Rank</th>
              <th class="who-played">Player</th>
              <th class="figure">Total</th>
              {board.parts!.map((part) => <th key={part} class="figure">{inert(part)}</th>)}
            </tr>
          </thead>
          <tbody>
            {board.rows.map(({ rank, name, city, score, scores, sessions }) => (
              <tr key={rank}>
                <td class="figure rank">{rank}</td>
                <td>
                  <Name {...{ name, city }} />
                </td>
                <td class="figure score">{score}</td>
                {scores.map((score, i) => (
                  <td key={i} class="figure">
                    <Replayed {...{ place, score }} session={replays ? sessions[i] : null} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Downloads place={place} route={place.route} />
    </>
  );
}
