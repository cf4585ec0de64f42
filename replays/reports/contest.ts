// A contest's results as a board and in words, for `scores`, the server and static sites.

import type { Challenge } from "../store/club/challenges.ts";
import {
  type ContestResults,
  contestSeason,
  type Performance,
  type RankedEntry,
  type SeasonEntry,
} from "../store/contests/results.ts";
import type { Board } from "./board.ts";
import type { Cell } from "./csv.ts";
import { formatCount, formatNumber } from "./numbers.ts";

/** An entry's row in the CSV or the JSON of one contest. */
export interface ContestRow extends RankedEntry {
  /** The ends of `interval`, which a spreadsheet needs in columns of their own. */
  low: number | null;
  high: number | null;
  /** In a game with seats, how it has done against each entry that it has met. */
  against?: (Performance & { name: string })[];
  /** In a game with seats, its mean points against each entry, in the order of the ranking. */
  scores?: (number | null)[];
}

/** Returns one contest's board. For a game with seats, the cross table makes the last columns. */
export function contestBoard({ hasSeats, ranking, against }: ContestResults): Board<ContestRow> {
  const rows = ranking.map((entry, a) => ({
    ...entry,
    low: entry.interval?.[0] ?? null,
    high: entry.interval?.[1] ?? null,
    ...hasSeats && {
      against: against[a].flatMap((pair, b) => pair ? { name: ranking[b].name, ...pair } : []),
      scores: against[a].map((pair) => pair?.mean ?? null),
    },
  }));
  const results = hasSeats ? ["wins", "draws", "losses"] : [];
  return {
    rows,
    columns: ["rank", "name", "mean", "low", "high", "games", ...results, "forfeits"],
    parts: hasSeats ? ranking.map(({ name }) => `Against ${name}`) : [],
  };
}

/**
 * Returns the board of a season, with a column for each contest. `results` are theirs, in order.
 */
export function contestSeasonBoard(
  contests: readonly Challenge[],
  results: readonly ContestResults[],
): Board<SeasonEntry> {
  return {
    rows: contestSeason(results),
    columns: ["rank", "name", "score", "forfeits"],
    parts: contests.map(({ name }) => name),
  };
}

/** Formats a mean, or an end of its interval: points in percent, or else a score. */
export function formatMean(value: number, hasSeats: boolean): string {
  return hasSeats ? formatNumber(100 * value, 1) : formatNumber(value, 2);
}

export function formatInterval({ interval }: Performance, hasSeats: boolean): string | null {
  return interval?.map((end) => formatMean(end, hasSeats)).join(" to ") ?? null;
}

/**
 * Returns the ranking for the command line's `table`. If it is `brief`, it has no counts of wins,
 * draws and losses.
 */
export function rankingCells(
  { hasSeats, ranking }: Pick<ContestResults, "hasSeats" | "ranking">,
  { brief = false } = {},
): { headings: string[]; rows: Cell[][] } {
  const hasResults = hasSeats && !brief;
  const counts = [...hasResults ? [">Won", ">Drawn", ">Lost"] : [">Games"], ">Forfeits"];
  return {
    headings: [">Rank", "Bot", hasSeats ? ">Points" : ">Mean", "95% interval", ...counts],
    rows: ranking.map((entry) => [
      entry.rank,
      entry.name,
      formatMean(entry.mean, hasSeats) + (hasSeats ? "%" : ""),
      formatInterval(entry, hasSeats),
      ...[
        ...hasResults ? [entry.wins!, entry.draws!, entry.losses!] : [entry.games],
        entry.forfeits,
      ]
        .map((count) => formatNumber(count)),
    ]),
  };
}

/** Returns a sentence that says what an incomplete table lacks, or undefined if it is complete. */
export function describeIncomplete(
  { name }: Challenge,
  { hasSeats, games, missing, waiting }: ContestResults,
): string | undefined {
  if (hasSeats && games + missing === 0 && waiting.length === 1) {
    return `${name} has no games yet, because ${waiting[0]} has nobody to play.`;
  }
  if (missing === 0) return;
  const none = games && waiting.length ? ` No game yet: ${waiting.join(", ")}.` : "";
  return `The table of ${name} is incomplete: it has ${formatNumber(games)} of ` +
    `${formatCount(games + missing, "game")}.${none}`;
}
