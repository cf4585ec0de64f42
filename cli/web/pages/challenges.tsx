import type { JSX } from "preact";
import { type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { changedOptions } from "../../../games/core/options.ts";
import { type Board, challengeBoard } from "../../../replays/reports/board.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { zonedTime } from "../../../replays/reports/times.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import {
  attemptsAt,
  type ChallengeStanding,
  nextRound,
} from "../../../replays/store/club/attempts.ts";
import { type Challenge, dailyOf, listChallenges } from "../../../replays/store/club/challenges.ts";
import { challengeTitle } from "../challenge-title.ts";
import { BoardTable, type Column, sliceWanted } from "./board.tsx";
import { ContestSeason } from "./contest-tables.tsx";
import { type Content, link, type PageContext, Refusal } from "./layout.tsx";
import { ScoreLink, sessionsLink } from "./lists.tsx";

/** The maximum number of closed daily challenges to list. */
const MAX_DAILIES_LISTED = 14;

export function gameOf({ games }: PageContext, challenge: Challenge): Game | undefined {
  return games.find(({ game }) => game.id === challenge.game)?.game;
}

/** Whether the site shows a challenge. One that has only its author's games shows no other's. */
export function isShown(context: PageContext, challenge: Challenge): boolean {
  return !context.site?.only || gameOf(context, challenge) !== undefined;
}

/** Returns the challenges for people, latest first. */
function shownChallenges(context: PageContext): Challenge[] {
  return listChallenges(context.db).filter((one) => !one.bots && isShown(context, one));
}

/** Returns the contests of bots, latest first. */
export function shownContests(context: PageContext): Challenge[] {
  return listChallenges(context.db).filter((one) => one.bots && isShown(context, one));
}

/** Describes a challenge's game, options and rounds, as in "FURY (level hard), 3 rounds". */
function describeSetup(context: PageContext, challenge: Challenge): string {
  const game = gameOf(context, challenge);
  const options = Object.entries(game ? changedOptions(game, challenge.options) : {})
    .map(([key, value]) => `${key} ${value}`).join(", ");
  const title = game ? titleOf(game) : challenge.game;
  return escapeControls(
    `${title}${options && ` (${options})`}, ${formatCount(challenge.rounds, "round")}`,
  );
}

function describeDeadline({ open, closesMs }: Challenge): string {
  if (closesMs === null) return "Open until the organiser closes it";
  return `${open ? "Closes" : "Closed"} ${zonedTime(closesMs)}`;
}

/**
 * Returns the open challenges for people that the organiser has created, which excludes dailies.
 */
export function openChallenges(context: PageContext): Challenge[] {
  return shownChallenges(context).filter(({ open, daily }) => open && !daily);
}

/** Returns the season's board, which totals all the organiser's challenges, oldest first. */
export function seasonBoard(context: PageContext): Board<ChallengeStanding> {
  const challenges = shownChallenges(context).filter(({ daily }) => !daily);
  return challengeBoard(context.db, challenges.reverse());
}

function actionOf({ visitor }: PageContext, { open, bots }: Challenge): string {
  if (bots) return open ? "Table so far" : "Results";
  return open && visitor ? "Enter" : "Table";
}

export function ChallengeList(
  { context, title, challenges }: { context: PageContext; title: string; challenges: Challenge[] },
): JSX.Element | null {
  return challenges.length === 0 ? null : (
    <section class="panel">
      <h2>{title}</h2>
      <ul class="sessions">
        {challenges.map((challenge) => {
          const lines = [challengeTitle(challenge), describeSetup(context, challenge)];
          // A day's challenges all have the same title, so their games come first.
          const [first, second] = challenge.daily ? lines.reverse() : lines;
          return (
            <li key={challenge.slug}>
              <a href={link(context, `challenges/${challenge.slug}`)}>
                <strong class="what">
                  <bdi class="name">{first}</bdi>
                </strong>
                <span class="result">{second}</span>
                <span class="go">{actionOf(context, challenge)}</span>
              </a>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export function challengesPage(context: PageContext): Content {
  const { db, games, visitor } = context;
  const season = seasonBoard(context);
  const closed = shownChallenges(context).filter(({ open }) => !open);
  const contests = shownContests(context);
  const lists = {
    "Contests of bots": contests,
    "Open": openChallenges(context),
    "Today": visitor ? games.flatMap(({ game }) => hasSeats(game) ? [] : dailyOf(db, game)) : [],
    "Closed": closed.filter(({ daily }) => !daily),
    "Earlier days": closed.filter(({ daily }) => daily).slice(0, MAX_DAILIES_LISTED),
  };
  const hasSeason = shownChallenges(context).filter(({ daily }) => !daily).length > 1;
  return {
    title: "Challenges",
    body: (
      <>
        <h1>Challenges</h1>
        <p class="hint">
          Everyone gets the same games, and one attempt at each. The scores add up.
          {contests.length > 0 && " In a contest, the entrants are bots."}
        </p>
        {Object.values(lists).flat().length === 0 && (
          <div class="empty">
            <p class="big">No challenges yet.</p>
          </div>
        )}
        <div class="panels">
          {Object.entries(lists).map(([title, challenges]) => (
            <ChallengeList key={title} context={context} title={title} challenges={challenges} />
          ))}
        </div>
        {hasSeason && season.rows.length > 0 && (
          <>
            <h2 id="season">The season</h2>
            <Table context={context} board={season} replays={false} anchor="season" />
          </>
        )}
        {contests.length > 1 && (
          <ContestSeason
            context={context}
            contests={contests.toReversed()}
          />
        )}
      </>
    ),
  };
}

export function ChallengeHeading(
  { context, challenge }: { context: PageContext; challenge: Challenge },
): JSX.Element {
  return (
    <div class="bar">
      <h1>
        <bdi>{challengeTitle(challenge)}</bdi>
      </h1>
      <p class="facts">
        <span>{describeSetup(context, challenge)}</span>
        <span>{describeDeadline(challenge)}</span>
      </p>
    </div>
  );
}

export function challengePage(context: PageContext, challenge: Challenge): Content {
  const board = challengeBoard(context.db, [challenge]);
  const title = challengeTitle(challenge);
  const { open } = challenge;
  const isOffered = gameOf(context, challenge) !== undefined;
  return {
    title,
    body: (
      <>
        <ChallengeHeading context={context} challenge={challenge} />
        <Refusal context={context} />
        {isOffered && context.visitor && (open
          ? <EntryForm context={context} challenge={challenge} />
          : <AfterClosing context={context} challenge={challenge} />)}
        {board.rows.length === 0
          ? (
            <div class="empty">
              <p class="big">Nobody {open ? "has played yet" : "played"}.</p>
            </div>
          )
          : <Table context={context} board={board} replays={!open && isOffered} />}
        {open && <p class="hint">Its games can be watched once it has closed.</p>}
        {!open && context.visitor && board.rows.length > 0 && (
          <p class="hint">
            <a href={sessionsLink(context, { challenge: challenge.slug })}>List its games</a>
          </p>
        )}
      </>
    ),
  };
}

/**
 * The button for a player's next round. It is a POST form, so that following a link can never use
 * up an attempt.
 */
function EntryForm(
  { context, challenge }: { context: PageContext; challenge: Challenge },
): JSX.Element {
  const { player } = context.visitor!;
  const next = player && nextRound(context.db, challenge, player);
  if (player && !next) return <p>You have played every round.</p>;
  return (
    <form class="actions" method="post">
      <button type="submit" class="button primary" name="round" value={next?.round}>
        {next ? `${next.session ? "Continue" : "Play"} round ${next.round}` : "Log in to play"}
      </button>
      <span class="hint">You get one attempt at each round. If you leave, it waits for you.</span>
    </form>
  );
}

/** The ways on from a closed challenge: a round that it cut short, and today's daily challenge. */
function AfterClosing(
  { context, challenge }: { context: PageContext; challenge: Challenge },
): JSX.Element {
  const { player } = context.visitor!;
  const cutShort = player &&
    attemptsAt(context.db, challenge, player).find(({ unfinished }) => unfinished);
  return (
    <>
      {cutShort && (
        <p>
          It closed before you finished round {cutShort.round}, which does not count.{" "}
          <a href={link(context, `sessions/${cutShort.session}`)}>Watch it, or take it over</a>.
        </p>
      )}
      {challenge.daily && (
        <p>
          <a class="button primary" href={link(context, `challenges/daily-${challenge.game}`)}>
            Today's challenge
          </a>
        </p>
      )}
    </>
  );
}

function Table(
  { context, board, replays, anchor }: {
    context: PageContext;
    board: Board<ChallengeStanding>;
    replays: boolean;
    anchor?: string;
  },
): JSX.Element {
  const parts = board.parts!.map((part, i): Column<ChallengeStanding> => [
    escapeControls(part),
    "figure",
    ({ scores, sessions }) => (
      <ScoreLink context={context} score={scores[i]} session={replays ? sessions[i] : null} />
    ),
  ]);
  return (
    <BoardTable
      context={context}
      rows={sliceWanted(context, board.rows)}
      columns={[["Total", "figure score", ({ score }) => score], ...parts]}
      downloads={context.route}
      anchor={anchor}
      scrolls
    />
  );
}
