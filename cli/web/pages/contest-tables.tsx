// The tables of a contest: results with their intervals, the cross table, and a season.

import type { ComponentChildren, JSX } from "preact";
import { formatInterval, formatMean } from "../../../replays/reports/contest.ts";
import { formatNumber } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import type { Challenge } from "../../../replays/store/club/challenges.ts";
import {
  type ContestResults,
  contestSeason,
  type Performance,
  type RankedEntry,
} from "../../../replays/store/contests/results.ts";
import { cachedResults } from "../contest-results.ts";
import { entrantRoute } from "../entrant-route.ts";
import { RankCell } from "./board.tsx";
import { link, type PageContext } from "./layout.tsx";
import { Downloads, EntrantName } from "./lists.tsx";

/** The cross table grows with the square of the entries, so it shows no more than this. */
const MAX_CROSS_ENTRIES = 60;
/** A cross table of up to this many entries fits the page on a laptop. */
const MAX_FITTING_ENTRIES = 30;
/** One of up to this many has room for larger cells. */
const MAX_ROOMY_ENTRIES = 16;

export interface ContestProps {
  context: PageContext;
  contest: Challenge;
  results: ContestResults;
}

function Scrolls(
  { label, kind = "", children }: { label: string; kind?: string; children: ComponentChildren },
): JSX.Element {
  return (
    <div class={`scrolls contest ${kind}`} tabIndex={0} role="region" aria-label={label}>
      {children}
    </div>
  );
}

function winsDrawsLosses({ wins, draws, losses }: Performance): string {
  return [wins, draws, losses].map((count) => formatNumber(count!)).join(" / ");
}

/**
 * Returns the ends of the axis that a table's intervals are drawn on. Points always include 50%.
 */
function axisOf(rows: Performance[], hasSeats: boolean): [number, number] {
  const values = rows.flatMap(({ mean, interval }) => [mean, ...interval ?? []]);
  if (hasSeats) values.push(0.5);
  return [Math.min(...values), Math.max(...values)];
}

/**
 * Draws a mean as a mark on its interval. The numbers are beside it, so a screen reader skips it.
 */
function IntervalPlot(
  { row: { mean, interval }, axis: [low, high], hasSeats }: {
    row: Performance;
    axis: [number, number];
    hasSeats: boolean;
  },
): JSX.Element {
  const x = (value: number): string =>
    `${(high > low ? 100 * (value - low) / (high - low) : 50).toFixed(1)}%`;
  return (
    <svg aria-hidden="true">
      <line class="axis" x2="100%" y1="50%" y2="50%" />
      {hasSeats && <line class="even" x1={x(0.5)} x2={x(0.5)} y2="100%" />}
      {interval && <line class="range" x1={x(interval[0])} x2={x(interval[1])} y1="50%" y2="50%" />}
      <line class="mean" x1={x(mean)} x2={x(mean)} y1="10%" y2="90%" />
    </svg>
  );
}

/** A ranking, or how one entry has done against each of those in `rows`. */
export function ResultsTable(
  { context, contest, results: { hasSeats }, rows, label, who, extra }: ContestProps & {
    rows: RankedEntry[];
    label: string;
    /** The heading of the names. */
    who: string;
    /** The heading and the cells of a last column. */
    extra?: [string, (row: RankedEntry) => ComponentChildren];
  },
): JSX.Element {
  const axis = axisOf(rows, hasSeats);
  return (
    <Scrolls label={label} kind={hasSeats ? "" : "solo"}>
      <table class="board">
        <thead>
          <tr>
            <th class="figure rank">Rank</th>
            <th class="who-played">{who}</th>
            <th class="figure">{hasSeats ? "Points" : "Mean score"}</th>
            <th class="interval">95% interval</th>
            <th class="figure wide">{hasSeats ? "Won / drawn / lost" : "Games"}</th>
            <th class="figure">Forfeits</th>
            {extra && <th class="figure">{extra[0]}</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.name}>
              <RankCell rank={row.rank} />
              <th scope="row" class="who-played">
                <EntrantName context={context} contest={contest} name={row.name} />
              </th>
              <td class="figure score">{formatMean(row.mean, hasSeats)}{hasSeats && "%"}</td>
              <td class="interval">
                <div>
                  <IntervalPlot row={row} axis={axis} hasSeats={hasSeats} />
                  <span>{formatInterval(row, hasSeats) ?? "too few games"}</span>
                </div>
              </td>
              <td class="figure wide">
                {hasSeats ? winsDrawsLosses(row) : formatNumber(row.games)}
              </td>
              <ForfeitsCell count={row.forfeits} />
              {extra && <td class="figure">{extra[1](row)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolls>
  );
}

function ForfeitsCell({ count }: { count: number }): JSX.Element {
  return <td class={count ? "figure failed" : "figure none"}>{formatNumber(count)}</td>;
}

/**
 * Returns the classes of a pair's cell: who is ahead, and how far, if its interval leaves out 50%.
 */
function shadeOf({ mean, interval }: Performance): string | undefined {
  if (!interval || (interval[0] <= 0.5 && interval[1] >= 0.5)) return;
  return `${mean > 0.5 ? "ahead" : "behind"}${Math.abs(mean - 0.5) >= 0.25 ? " far" : ""}`;
}

/** Returns whole percent. Only a clean sweep is shown as 100 or 0. */
function wholePercent(mean: number): number {
  return mean % 1 ? Math.min(99, Math.max(1, Math.round(100 * mean))) : 100 * mean;
}

export function CrossTable({ context, contest, results }: ContestProps): JSX.Element {
  const entries = results.ranking.slice(0, MAX_CROSS_ENTRIES);
  const names = entries.map(({ name }) => escapeControls(name));
  const kind = ["cross"];
  if (names.length <= MAX_FITTING_ENTRIES) kind.push("fits");
  if (names.length <= MAX_ROOMY_ENTRIES) kind.push("few");
  function cell(a: number, b: number): JSX.Element {
    const pair = results.against[a][b];
    if (!pair) return a === b ? <td class="self" /> : <td>–</td>;
    const title = `${names[a]} against ${names[b]}: ${winsDrawsLosses(pair)}`;
    return <td class={shadeOf(pair)} title={title}>{wholePercent(pair.mean)}</td>;
  }
  return (
    <>
      <h2 id="cross-table">Cross table</h2>
      <p class="hint">
        Each number is the percentage of the points that the entry on the left took from the entry
        above. It is in bold where that entry is clearly <b class="ahead">ahead</b> or{" "}
        <b class="behind">behind</b>, which means that the interval leaves out 50%. Among many
        pairs, some will look so by chance.
      </p>
      <Scrolls
        label="Cross table"
        kind={kind.join(" ")}
      >
        <table>
          <thead>
            <tr>
              <td />
              {names.map((name) => (
                <th key={name} scope="col" title={name}>
                  <bdi>{name}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {entries.map(({ rank, name }, a) => (
              <tr key={name}>
                <th scope="row" title={names[a]}>
                  <div>
                    <span class="place">{rank}</span>{" "}
                    <EntrantName context={context} contest={contest} name={name} />
                  </div>
                </th>
                {entries.map((_, b) => cell(a, b))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolls>
      {results.ranking.length > entries.length && (
        <p class="hint">These are the top {entries.length}. The downloads have every pair.</p>
      )}
    </>
  );
}

/** The totals of several contests, oldest first. Renders nothing until one of them has a game. */
export function ContestSeason(
  { context, contests }: { context: PageContext; contests: Challenge[] },
): JSX.Element | null {
  const results = contests.map((contest) => cachedResults(context.db, contest));
  const rows = contestSeason(results);
  const decimals = results.every(({ hasSeats }) => hasSeats) ? 1 : 2;
  function part(name: string, score: number | null, contest: Challenge): ComponentChildren {
    if (score === null) return "–";
    const text = formatNumber(score, decimals);
    return contest.open ? text : <a href={link(context, entrantRoute(contest, name))}>{text}</a>;
  }
  return rows.length === 0 ? null : (
    <>
      <h2 id="bot-season">The bots' season</h2>
      <p class="hint">
        Each contest adds an entry's mean score or, in a game with seats, its percentage of the
        points.
      </p>
      <Scrolls label="The bots' season">
        <table class="board">
          <thead>
            <tr>
              <th class="figure rank">Rank</th>
              <th class="who-played">Entry</th>
              <th class="figure">Total</th>
              {contests.map(({ slug, name }) => (
                <th key={slug} class="figure">
                  <bdi>{escapeControls(name)}</bdi>
                </th>
              ))}
              <th class="figure">Forfeits</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ rank, name, score, scores, forfeits }) => (
              <tr key={name}>
                <RankCell rank={rank} />
                <th scope="row" class="who-played">
                  <bdi class="name">{escapeControls(name)}</bdi>
                </th>
                <td class="figure score">{formatNumber(score, decimals)}</td>
                {contests.map((contest, i) => (
                  <td key={contest.slug} class="figure">{part(name, scores[i], contest)}</td>
                ))}
                <ForfeitsCell count={forfeits} />
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolls>
      <Downloads context={context} route="challenges.bots" />
    </>
  );
}
