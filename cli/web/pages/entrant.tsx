// The page of one entry in a closed contest: its forfeits, its worst games and its opponents.

import type { ComponentChildren, JSX } from "preact";
import { endingText } from "../../../games/core/game.ts";
import { safeLines } from "../../../replays/play/shown-notes.ts";
import { formatInterval, formatMean } from "../../../replays/reports/contest.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { errorPlace } from "../../../replays/session/crash.ts";
import { hasCrashed, shortId, type Summary } from "../../../replays/session/log.ts";
import { foldName } from "../../../replays/session/names.ts";
import type { Challenge } from "../../../replays/store/club/challenges.ts";
import { type EntryGame, forfeitsOf } from "../../../replays/store/contests/entry-games.ts";
import type { ContestResults, RankedEntry } from "../../../replays/store/contests/results.ts";
import { summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { cachedResults, GAMES_LISTED, worstGames } from "../contest-results.ts";
import { entrantSlug } from "../entrant-route.ts";
import { HttpError } from "../errors.ts";
import { gameOf } from "./challenges.tsx";
import { type ContestProps, ResultsTable } from "./contest-tables.tsx";
import { type Content, link, type PageContext } from "./layout.tsx";
import { sessionsLink } from "./lists.tsx";
import { pageNumber, Pager } from "./pager.tsx";

type EntryProps = ContestProps & { entry: RankedEntry };

/** Finds an entry by the last part of its address, or by its name as a visitor may type it. */
function findName({ ranking, waiting, leftOut }: ContestResults, part: string): string | undefined {
  const names = [...[...ranking, ...leftOut].map(({ name }) => name), ...waiting];
  return names.find((name) => entrantSlug(name) === part) ?? names.find((name) => name === part) ??
    names.find((name) => foldName(name) === foldName(part));
}

export function entrantPage(context: PageContext, contest: Challenge, part: string): Content {
  if (contest.open) throw new HttpError(403, "An entry's page is secret until its contest closes.");
  const results = cachedResults(context.db, contest);
  const name = findName(results, part);
  if (name === undefined) throw new HttpError(404, `This contest has no entry called "${part}".`);
  const entry = results.ranking.find((entry) => entry.name === name);
  const error = results.leftOut.find((entry) => entry.name === name)?.error;
  return {
    title: escapeControls(`${name} in ${contest.name}`),
    body: (
      <>
        <h1>
          <bdi>{escapeControls(name)}</bdi> in{" "}
          <a href={link(context, `challenges/${contest.slug}`)}>
            <bdi>{escapeControls(contest.name)}</bdi>
          </a>
        </h1>
        {entry
          ? <EntryResults {...{ context, contest, results, entry }} />
          : error
          ? (
            <section class="panel entry-games">
              <h2>Left out</h2>
              <p>It could not make a move in its trial, so it played no games.</p>
              <Lines text={error} />
            </section>
          )
          : <p>It passed its trial, but the contest closed before it had played a game.</p>}
      </>
    ),
  };
}

function EntryResults(props: EntryProps): JSX.Element {
  const { context, contest, results, entry } = props;
  const worst = worstGames(context.db, contest, results, entry.name);
  return (
    <>
      <Figures {...props} />
      {entry.forfeits > 0 && <Forfeits {...props} />}
      <section class="panel entry-games">
        <h2>Worst games</h2>
        <p class="hint">
          {worst.length === 0
            ? entry.forfeits > 0 ? "It has none but its forfeits." : "It won every game."
            : results.hasSeats
            ? "Its heaviest and quickest losses, beginning with the lowest-ranked opponent."
            : "Its lowest scores."}{" "}
          {worst.length > 0 && "A replay shows the bot's notes at each step."}
        </p>
        <ul class="session-rows">
          {worst.slice(0, GAMES_LISTED).map((game) => (
            <GameRow key={game.session} {...props} game={game} />
          ))}
        </ul>
      </section>
      {results.hasSeats && <Opponents {...props} worst={worst} />}
      {context.visitor && gameOf(context, contest) && (
        <p class="hint">
          <a href={sessionsLink(context, { challenge: contest.slug, player: entry.name })}>
            List all its games
          </a>
        </p>
      )}
    </>
  );
}

function Figures({ results: { hasSeats, ranking }, entry }: EntryProps): JSX.Element {
  const interval = formatInterval(entry, hasSeats);
  const figure = (term: string, value: string, detail: string): JSX.Element => (
    <div>
      <dt>{term}</dt>
      <dd>
        <strong>{value}</strong> {detail}
      </dd>
    </div>
  );
  const [wins, draws, losses] = [entry.wins, entry.draws, entry.losses]
    .map((count) => formatNumber(count ?? 0));
  const mean = formatMean(entry.mean, hasSeats);
  const range = interval ? `95% interval: ${interval}` : "";
  return (
    <dl class="figures">
      {figure("Rank", String(entry.rank), `of ${ranking.length}`)}
      {hasSeats ? figure("Points", `${mean}%`, range) : figure("Mean score", mean, range)}
      {hasSeats && figure("Won", wins, `${draws} drawn, ${losses} lost`)}
      {figure("Forfeits", formatNumber(entry.forfeits), `in ${formatCount(entry.games, "game")}`)}
    </dl>
  );
}

function Forfeits(props: EntryProps): JSX.Element {
  const { context, contest, entry } = props;
  const offset = (pageNumber(context) - 1) * GAMES_LISTED;
  const games = forfeitsOf(context.db, contest, entry.name, offset, GAMES_LISTED);
  return (
    <section class="panel entry-games" id="forfeits">
      <h2>Forfeits</h2>
      <p class="hint">
        {games.length === 0 ? "The list ends before this page." : (
          <>
            {entry.forfeits > games.length &&
              `These are ${games.length} of ${
                formatNumber(entry.forfeits)
              }, one of each error first. `}
            A replay opens on the step that went wrong, with the bot's notes.
          </>
        )}
      </p>
      <ul class="session-rows">
        {games.map((game) => (
          <GameRow key={game.session} {...props} game={game} sameError={game.sameError} />
        ))}
      </ul>
      <Pager context={context} anchor="forfeits" hasNext={entry.forfeits > offset + GAMES_LISTED} />
    </section>
  );
}

/** Returns the address of a game's replay from its entry's side, or undefined if there is none. */
function replayLink(
  { context, contest, results }: ContestProps,
  { session, seat }: EntryGame,
  step: number,
): string | undefined {
  const isHeld = context.visitor ? gameOf(context, contest) : context.replays?.has(session);
  const side = results.hasSeats ? `&seat=${seat}` : "";
  return isHeld ? `${link(context, `sessions/${session}`)}#step=${step}${side}` : undefined;
}

/** Says how a game that its entry did not forfeit came out. */
function describeResult(props: ContestProps, { score }: EntryGame, session: Summary): string {
  const game = gameOf(props.context, props.contest) ?? {};
  const result = !props.results.hasSeats ? `Scored ${score}` : score === 0 ? "Lost" : "Drew";
  const ending = session.ending !== null
    ? endingText(game, session.ending)
    : hasCrashed(session)
    ? "the game crashed"
    : "stopped at the limit of steps";
  return escapeControls(`${result} in ${formatCount(session.steps, "step")}: ${ending}`);
}

/** A game in a list. `sameError` is given for a forfeit. */
function GameRow(
  { game, sameError, ...props }: ContestProps & { game: EntryGame; sameError?: number },
): JSX.Element | null {
  const session = summaryOf(props.context.db, game.session);
  if (!session) return null;
  const { error, steps, stopped } = session;
  const opponent = game.opponent === null ? "" : escapeControls(game.opponent);
  const round = `Round ${formatNumber(game.round)}`;
  const result = !sameError
    ? describeResult(props, game, session)
    : escapeControls(error ? `Failed ${errorPlace(error)}` : `Failed (${stopped})`);
  // The viewer shows a failure beside the last picture, which is the one that the bot answered.
  const href = replayLink(props, game, sameError ? steps : 0);
  const label = [round, opponent && `against ${opponent}`, result, "Watch"].filter(Boolean);
  return (
    <li>
      <span class="what">
        <strong>{round}</strong>
        {opponent && (
          <>
            {" against "}
            <bdi>{opponent}</bdi>
          </>
        )}
      </span>
      <span class="result">
        {result}
        {sameError! > 1 && `. It had this error in ${formatCount(sameError!, "game")}.`}
      </span>
      {href
        ? <a class="go" href={href} aria-label={label.join(", ")}>Watch</a>
        : <span class="go result">Not on this site: session {shortId(session.id)}</span>}
      {sameError && error && <Lines text={error.message} />}
      {sameError && error?.trace && (
        <details>
          <summary>The end of the bot's log</summary>
          <Lines text={error.trace} />
        </details>
      )}
    </li>
  );
}

function Lines({ text }: { text: string }): JSX.Element {
  return <pre><samp>{safeLines(text).join("\n")}</samp></pre>;
}

function Opponents({ entry, worst, ...props }: EntryProps & { worst: EntryGame[] }): JSX.Element {
  const { ranking, against } = props.results;
  const rows = against[ranking.indexOf(entry)].flatMap((pair, i) =>
    pair ? { ...pair, rank: ranking[i].rank, name: ranking[i].name } : []
  );
  function worstAgainst({ name }: RankedEntry): ComponentChildren {
    const game = worst.find(({ opponent }) => opponent === name);
    const href = game && replayLink(props, game, 0);
    const label = `Watch its worst game against ${escapeControls(name)}`;
    return href ? <a href={href} aria-label={label}>Watch</a> : "–";
  }
  return (
    <>
      <h2>Against each opponent</h2>
      <p class="hint">
        The points and the forfeits are{" "}
        <bdi>{escapeControls(entry.name)}</bdi>'s own. The dotted line is at 50%.
      </p>
      <ResultsTable
        {...props}
        rows={rows}
        label="Against each opponent"
        who="Opponent"
        // A static site holds too few games to fill this column.
        extra={props.context.visitor && ["Worst game", worstAgainst]}
      />
    </>
  );
}
