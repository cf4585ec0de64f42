// Statistics on a game's endings and scores, as plain data for a table or a chart.

import { type Game, hasSeats } from "../../../games/core/game.ts";
import { ABORTED } from "../../session/log.ts";
import { resultOf } from "../../session/seats.ts";
import { SECRET } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { type Condition, conditionOf, type Filter } from "../sessions/filter.ts";
import { FORFEITED, SEATS_JSON, seatsIn } from "../sessions/seat-rows.ts";

export interface StatsQuery extends Omit<Filter, "game"> {
  /** Count bots' games and branches too. */
  all?: boolean;
  /** The checkpoint field whose distribution goes in `ends`. Defaults to the game's `progress`. */
  by?: string;
  /** Exclude open challenges from `ends`, because their checkpoints could reveal hidden state. */
  hideSecret?: boolean;
}

/** A distribution, with its histogram. Each bin includes `from` and excludes `to`. */
export interface Distribution {
  min: number;
  median: number;
  mean: number;
  max: number;
  bins: { from: number; to: number; count: number }[];
}

export interface Stats {
  game: string;
  finished: number;
  unfinished: number;
  /** The versions of the rules that the finished games were played under. */
  rules: number[];
  /** The endings, most common first. */
  endings: { ending: string; count: number; meanScore: number }[];
  /**
   * The distribution of scores, or null if no session has finished. In a game with seats, this and
   * `meanScore` use seat 0's scores.
   */
  scores: Distribution | null;
  /** The fields of the game's checkpoints. */
  fields: string[];
  by: string | null;
  /** The distribution of the field `by` over the final checkpoints, or null if none has it. */
  ends: Distribution | null;
  /** Each seat's results, only for a game with seats. There, `endings` also includes `forfeit`. */
  seats?: { wins: number; draws: number; losses: number }[];
}

type Tally = { value: number; count: number }[];

const MAX_BINS = 12;

export function statsOf(
  db: Database,
  game: Pick<Game, "id" | "progress" | "seats">,
  query: StatsQuery = {},
): Stats {
  const seated = hasSeats(game);
  const [filter, ...values] = conditionOf(db, { ...query, game: game.id, seated });
  // An aborted match has no result to count, and is not waiting for one.
  const played = seated ? `${filter} AND stopped IS NOT '${ABORTED}'` : filter;
  const condition = query.all ? played : `${played} AND origin <> 'bot' AND parent IS NULL`;
  const [ending, score] = seated
    ? [
      `iif(${FORFEITED}, 'forfeit', ending)`,
      "(SELECT score FROM seats WHERE session = key AND seat = 0)",
    ]
    : ["ending", "score"];
  const groups = db.all<{ ending: string | null; rules: number; value: number; count: number }>(
    `SELECT ${ending} ending, rules, ${score} value, count(*) count FROM sessions WHERE ${condition}
     GROUP BY 3, 1, 2 ORDER BY 3`,
    ...values,
  );
  const finished = groups.filter(({ ending }) => ending !== null);
  const fromLastCheckpoints =
    `FROM sessions CROSS JOIN checkpoints ON session = key AND step = steps
    WHERE ${condition} AND +ending IS NOT NULL ${query.hideSecret ? `AND NOT ${SECRET}` : ""}`;
  const latest = db.get<{ state: string }>(
    `SELECT state ${fromLastCheckpoints} ORDER BY key DESC LIMIT 1`,
    ...values,
  );
  const fields = Object.keys(JSON.parse(latest?.state ?? "{}"));
  const wanted = query.by ?? game.progress ?? fields.find((field) => field !== "score");
  const by = fields.find((field) => field.toLowerCase() === wanted?.toLowerCase()) ?? null;
  const ends = by === null ? [] : db.all<Tally[number]>(
    `SELECT state ->> ? value, count(*) count ${fromLastCheckpoints}
     GROUP BY value HAVING value IS NOT NULL ORDER BY value`,
    `$.${JSON.stringify(by)}`,
    ...values,
  );
  return {
    game: game.id,
    finished: countOf(finished),
    unfinished: countOf(groups) - countOf(finished),
    rules: [...new Set(finished.map(({ rules }) => rules))].sort((a, b) => a - b),
    endings: [...Map.groupBy(finished, ({ ending }) => ending!)]
      .map(([ending, tally]) => ({ ending, count: countOf(tally), meanScore: meanOf(tally) }))
      .sort((a, b) => b.count - a.count),
    scores: spreadOf(finished),
    fields,
    by,
    ends: spreadOf(ends),
    ...seated && { seats: resultsOf(db, game.seats, [condition, ...values]) },
  };
}

function resultsOf(db: Database, seats: number, [condition, ...values]: Condition): Stats["seats"] {
  const results = Array.from({ length: seats }, () => ({ wins: 0, draws: 0, losses: 0 }));
  const sql =
    `SELECT ${SEATS_JSON} json, count(*) count FROM sessions WHERE ${condition} GROUP BY 1`;
  for (const { json, count } of db.all<{ json: string; count: number }>(sql, ...values)) {
    const { scores = [] } = seatsIn(json);
    for (const seat of scores.slice(0, seats).keys()) {
      results[seat][resultOf(scores, seat)] += count;
    }
  }
  return results;
}

function countOf(tally: Tally): number {
  return tally.reduce((sum, { count }) => sum + count, 0);
}

function meanOf(tally: Tally): number {
  return tally.reduce((sum, { value, count }) => sum + value * count, 0) / countOf(tally);
}

/** `tally` must be sorted by ascending value. */
function spreadOf(tally: Tally): Distribution | null {
  if (tally.length === 0) return null;
  const min = tally[0].value;
  const max = tally.at(-1)!.value;
  const middle = (countOf(tally) - 1) / 2;
  const nth = (n: number): number => tally.find(({ count }) => (n -= count) < 0)!.value;
  const median = (nth(Math.floor(middle)) + nth(Math.ceil(middle))) / 2;

  const minWidth = (max / MAX_BINS - min / MAX_BINS) || 1;
  const isWhole = tally.every(({ value }) => Number.isInteger(value));
  const width = niceCeiling(isWhole ? Math.max(1, minWidth) : minWidth);
  // Rounding to twelve digits removes floating-point error, as in 3 × 0.1.
  const trim = (value: number): number => isWhole ? value : Number(value.toPrecision(12));
  const binOf = (value: number): number => Math.floor(trim(value / width));
  const first = binOf(min);
  const bins = Array.from({ length: binOf(max) - first + 1 }, (_, i) => ({
    from: trim((first + i) * width),
    to: trim((first + i + 1) * width),
    count: 0,
  }));
  for (const { value, count } of tally) bins[binOf(value) - first].count += count;
  return { min, median, mean: meanOf(tally), max, bins };
}

/** Returns the smallest number that is at least `least` and is 1, 2 or 5 times a power of ten. */
function niceCeiling(least: number): number {
  const exponent = Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${exponent}`)).find((n) => n >= least)!;
}
