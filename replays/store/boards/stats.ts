// How a game's sessions end, as plain data for a table or a chart.

import { type Game, hasSeats } from "../../../games/core/game.ts";
import { resultOf } from "../../session/seats.ts";
import { SECRET } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { type Condition, conditionOf, type Filter } from "../sessions/filter.ts";
import { FORFEITED, SEATS_JSON, seatsIn } from "../sessions/seat-rows.ts";

export interface StatsQuery extends Omit<Filter, "game"> {
  /** Count bots' games and branches too. */
  all?: boolean;
  /** The checkpoint field to spread the games by. The default is the game's `progress`. */
  by?: string;
  /** Keep the checkpoints of open challenges out of `ends`, since they may give a secret away. */
  hideSecret?: boolean;
}

/** How some numbers spread. Each bin runs from `from` up to, but not including, `to`. */
export interface Spread {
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
  /** The commonest first. */
  endings: { ending: string; count: number; meanScore: number }[];
  /** Null if no game has finished. With seats these scores, and the endings', are seat 0's. */
  scores: Spread | null;
  /** The fields of the game's checkpoints. */
  fields: string[];
  by: string | null;
  /** The field `by` at the games' last checkpoints. Null if none has it. */
  ends: Spread | null;
  /** How each seat has fared, in a game with seats. A forfeit has the ending `forfeit` there. */
  seats?: { wins: number; draws: number; losses: number }[];
}

type Tally = { value: number; count: number }[];

const MOST_BINS = 12;

export function statsOf(
  db: Database,
  game: Pick<Game, "id" | "progress" | "seats">,
  query: StatsQuery = {},
): Stats {
  const seated = hasSeats(game);
  const [filter, ...values] = conditionOf(db, { ...query, game: game.id, seated });
  const chosen = query.all ? filter : `${filter} AND origin <> 'bot' AND parent IS NULL`;
  const [ending, score] = seated
    ? [
      `iif(${FORFEITED}, 'forfeit', ending)`,
      "(SELECT score FROM seats WHERE session = key AND seat = 0)",
    ]
    : ["ending", "score"];
  const groups = db.all<{ ending: string | null; rules: number; value: number; count: number }>(
    `SELECT ${ending} ending, rules, ${score} value, count(*) count FROM sessions WHERE ${chosen}
     GROUP BY 3, 1, 2 ORDER BY 3`,
    ...values,
  );
  const finished = groups.filter(({ ending }) => ending !== null);
  const last = `FROM sessions CROSS JOIN checkpoints ON session = key AND step = steps
    WHERE ${chosen} AND +ending IS NOT NULL ${query.hideSecret ? `AND NOT ${SECRET}` : ""}`;
  const latest = db.get<{ state: string }>(
    `SELECT state ${last} ORDER BY key DESC LIMIT 1`,
    ...values,
  );
  const fields = Object.keys(JSON.parse(latest?.state ?? "{}"));
  const wanted = query.by ?? game.progress ?? fields.find((field) => field !== "score");
  const by = fields.find((field) => field.toLowerCase() === wanted?.toLowerCase()) ?? null;
  const ends = by === null ? [] : db.all<Tally[number]>(
    `SELECT state ->> ? value, count(*) count ${last}
     GROUP BY value HAVING value IS NOT NULL ORDER BY value`,
    ...[`$.${JSON.stringify(by)}`, ...values],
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
    ...seated && { seats: resultsOf(db, game.seats, [chosen, ...values]) },
  };
}

function resultsOf(db: Database, seats: number, [chosen, ...values]: Condition): Stats["seats"] {
  const results = Array.from({ length: seats }, () => ({ wins: 0, draws: 0, losses: 0 }));
  const sql = `SELECT ${SEATS_JSON} json, count(*) count FROM sessions WHERE ${chosen} GROUP BY 1`;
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

/** `tally` is in rising order. */
function spreadOf(tally: Tally): Spread | null {
  if (tally.length === 0) return null;
  const min = tally[0].value, max = tally.at(-1)!.value, middle = (countOf(tally) - 1) / 2;
  const nth = (n: number): number => tally.find(({ count }) => (n -= count) < 0)!.value;
  const median = (nth(Math.floor(middle)) + nth(Math.ceil(middle))) / 2;

  const least = (max / MOST_BINS - min / MOST_BINS) || 1;
  const isWhole = tally.every(({ value }) => Number.isInteger(value));
  const width = roundAbove(isWhole ? Math.max(1, least) : least);
  // Twelve digits drop the error of a binary fraction, as in 3 × 0.1.
  const tidy = (value: number): number => isWhole ? value : Number(value.toPrecision(12));
  const place = (value: number): number => Math.floor(tidy(value / width));
  const first = place(min);
  const bins = Array.from({ length: place(max) - first + 1 }, (_, i) => ({
    from: tidy((first + i) * width),
    to: tidy((first + i + 1) * width),
    count: 0,
  }));
  for (const { value, count } of tally) bins[place(value) - first].count += count;
  return { min, median, mean: meanOf(tally), max, bins };
}

/** The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`. */
function roundAbove(least: number): number {
  const exponent = Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${exponent}`)).find((n) => n >= least)!;
}
