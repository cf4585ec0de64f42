// The page of a contest, which is a challenge whose entrants are bots.

import type { JSX } from "preact";
import { describeIncomplete } from "../../../replays/reports/contest.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Challenge } from "../../../replays/store/club/challenges.ts";
import { cachedResults } from "../contest-results.ts";
import { ChallengeHeading, gameOf } from "./challenges.tsx";
import { type ContestProps, CrossTable, ResultsTable } from "./contest-tables.tsx";
import { type Content, type PageContext, Refusal } from "./layout.tsx";
import { Downloads, EntrantName, sessionsLink } from "./lists.tsx";

/** A longer ranking pushes the cross table out of sight. */
const ROWS_IN_VIEW = 8;

export function contestPage(context: PageContext, contest: Challenge): Content {
  const results = cachedResults(context.db, contest);
  const { hasSeats, ranking, games } = results;
  const props = { context, contest, results };
  const incomplete = describeIncomplete(contest, results);
  return {
    title: escapeControls(contest.name),
    body: (
      <>
        <ChallengeHeading context={context} challenge={contest} />
        <Refusal context={context} />
        <p>
          {games === 0
            ? "This is a contest of bots."
            : `${formatCount(ranking.length, "bot")} played ${formatCount(games, "game")}.`}{" "}
          {contest.open
            ? "The replays, notes and errors are secret until the contest closes."
            : games > 0 && "Choose a name to see that entry's worst games and forfeits."}
          {hasSeats && ranking.length > ROWS_IN_VIEW && (
            <>
              {" "}
              <a href="#cross-table">Go to the cross table</a>.
            </>
          )}
        </p>
        {incomplete && <p class="news">{escapeControls(incomplete)}</p>}
        {games === 0
          ? (
            <div class="empty">
              <p class="big">No games {contest.open ? "have been played yet" : "were played"}.</p>
            </div>
          )
          : <Ranking {...props} />}
        <LeftOut {...props} />
        {hasSeats && games > 0 && <CrossTable {...props} />}
        {games > 0 && <Downloads context={context} route={`challenges/${contest.slug}`} />}
        {games > 0 && !contest.open && context.visitor && gameOf(context, contest) && (
          <p class="hint">
            <a href={sessionsLink(context, { challenge: contest.slug })}>List its games</a>
          </p>
        )}
      </>
    ),
  };
}

function Ranking(props: ContestProps): JSX.Element {
  const { hasSeats, ranking } = props.results;
  return (
    <>
      <ResultsTable {...props} rows={ranking} label="Ranking" who="Entry" />
      <p class="hint">
        {hasSeats
          ? "A win is one point and a draw is half. A bot that fails forfeits the game, and loses it."
          : "A bot that fails forfeits the game, and scores 0 at most."}{" "}
        The bar is the range in which an entry's result would probably lie after very many rounds.
        Where two bars overlap, their order may be luck.{hasSeats && " The dotted line is at 50%."}
      </p>
    </>
  );
}

function LeftOut({ context, contest, results: { leftOut } }: ContestProps): JSX.Element | null {
  return leftOut.length === 0 ? null : (
    <section class="panel left-out">
      <h2>Left out</h2>
      <p class="hint">These could not make a move in their trial, so they played no games.</p>
      <ul>
        {leftOut.map(({ name, error }) => (
          <li key={name}>
            <EntrantName context={context} contest={contest} name={name} />
            {error && <samp>{escapeControls(error.split("\n")[0])}</samp>}
          </li>
        ))}
      </ul>
    </section>
  );
}
