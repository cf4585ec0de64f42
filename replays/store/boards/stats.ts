// Statistics on a game's endings and scores, as plain data for a table or a chart.

import { type Game, hasSeats } from "../../../games/core/game.ts";
import { ABORTED } from "../../session/log.ts";
import { resultOf } from "../../session/seats.ts";
import { OPEN, seedOfChallenge } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { type Condition, conditionOf, type Filter, isFiltered } from "../sessions/filter.ts";
import { DECIDED, FORFEITED } from "../sessions/seat-rows.ts";
import { inSnapshot } from "./cache.ts";
import { countBy, countOf, type Group } from "./tally.ts";

export interface StatsQuery extends Omit<Filter, "game"> {
  /** Count bots' games and branches too. */
  all?: boolean;
  /** The checkpoint field whose distribution goes in `ends`. Defaults to the game's `progress`. */
  by?: string;
  /**
   * Leave out the games of open challenges, because their checkpoints could reveal hidden state.
   */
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
  /** The games that have a step of their own, and no result. */
  unfinished: number;
  /** The finished games that `hideSecret` left out. Present only with that option. */
  secret?: number;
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

/** All that the statistics need to know of a session. */
interface Outcome {
  ending: string | null;
  rules: number;
  score: number;
  /** The field `by` of the last checkpoint. */
  end: number | null;
  /** The seats' scores, with commas between them. */
  seatScores: string | null;
  secret: number;
}

type StatsGame = Pick<Game, "id" | "progress" | "seats">;

const LAST_CHECKPOINT = "FROM checkpoints WHERE session = key ORDER BY step DESC LIMIT 1";

/** Every number comes from one list of groups, so all of them count the same games. */
export function statsOf(db: Database, game: StatsGame, query: StatsQuery = {}): Stats {
  const { fields, by, groups } = inSnapshot(db, () => outcomesOf(db, game, query));
  const shown = groups.filter(({ secret }) => !secret);
  const finished = shown.filter(({ ending }) => ending !== null);
  const tallyOf = (groups: Group<Outcome>[], field: "score" | "end"): Tally =>
    [...Map.groupBy(groups, (group) => group[field])]
      .flatMap(([value, same]) => value === null ? [] : { value, count: countOf(same) })
      .sort((a, b) => a.value - b.value);
  return {
    game: game.id,
    finished: countOf(finished),
    unfinished: countOf(shown) - countOf(finished),
    ...query.hideSecret &&
      { secret: countOf(groups.filter(({ secret, ending }) => secret && ending !== null)) },
    rules: [...new Set(finished.map(({ rules }) => rules))].sort((a, b) => a - b),
    endings: [...Map.groupBy(finished, ({ ending }) => ending!)]
      .map(([ending, same]) => (
        { ending, count: countOf(same), meanScore: meanOf(tallyOf(same, "score")) }
      ))
      .sort((a, b) => b.count - a.count || (a.ending < b.ending ? -1 : 1)),
    scores: spreadOf(tallyOf(finished, "score")),
    fields,
    by,
    ends: spreadOf(tallyOf(finished, "end")),
    ...hasSeats(game) && { seats: resultsOf(finished, game.seats) },
  };
}

function outcomesOf(
  db: Database,
  game: StatsGame,
  { all, by: asked, hideSecret, ...filter }: StatsQuery,
): Pick<Stats, "fields" | "by"> & { groups: Group<Outcome>[] } {
  const seated = hasSeats(game);
  const [filtered, ...values] = conditionOf(db, { ...filter, game: game.id, seated });
  const condition = [
    filtered,
    `(${DECIDED} OR steps > coalesce(parent_step, 0))`,
    // An aborted match has no result to count, and is not waiting for one.
    ...seated ? [`stopped IS NOT '${ABORTED}'`] : [],
    ...all ? [] : ["origin <> 'bot' AND parent IS NULL"],
  ].join(" AND ");
  const [isSecret, open] = secretCondition(db, hideSecret);
  // The `+` makes SQLite read the table backwards, instead of sorting all of the game's sessions.
  const latest = db.get<{ state: string | null }>(
    `SELECT (SELECT state ${LAST_CHECKPOINT}) state FROM sessions
     WHERE +(${condition} AND ${DECIDED} AND NOT ${isSecret}) ORDER BY key DESC LIMIT 1`,
    ...values,
    open,
  );
  const fields = Object.keys(JSON.parse(latest?.state ?? "{}"));
  const wanted = asked ?? game.progress ?? fields.find((field) => field !== "score");
  const by = fields.find((field) => field.toLowerCase() === wanted?.toLowerCase()) ?? null;
  const isUsual = !all && asked === undefined && !isFiltered(filter);
  const groups = countBy<Outcome>(db, {
    ending: seated ? `iif(${FORFEITED}, 'forfeit', ending)` : "ending",
    rules: "rules",
    score: seated ? "(SELECT score FROM seats WHERE session = key AND seat = 0)" : "score",
    end: by === null ? "NULL" : [
      `iif(${DECIDED}, (SELECT state ->> ? ${LAST_CHECKPOINT}), NULL)`,
      `$.${JSON.stringify(by)}`,
    ],
    seatScores: seated
      ? "(SELECT group_concat(quote(score) ORDER BY seat) FROM seats WHERE session = key)"
      : "NULL",
    secret: [isSecret, open],
  }, { where: [condition, ...values], cacheAs: isUsual ? `stats of ${game.id}` : undefined });
  return { fields, by, groups };
}

/**
 * Returns a condition that matches the sessions to hide. It lists the open challenges, so a cache
 * counts again when one opens or closes.
 */
function secretCondition(db: Database, hideSecret = false): Condition {
  const id = "slug || ' ' || opens_ms";
  const sql = `SELECT ${id} id FROM challenges WHERE ${OPEN} ORDER BY 1`;
  const open = hideSecret ? db.all<{ id: string }>(sql).map(({ id }) => id) : [];
  return [seedOfChallenge(`${id} IN (SELECT value FROM json_each(?))`), JSON.stringify(open)];
}

function resultsOf(finished: Group<Outcome>[], seats: number): Stats["seats"] {
  const results = Array.from({ length: seats }, () => ({ wins: 0, draws: 0, losses: 0 }));
  for (const { seatScores, count } of finished) {
    const scores = seatScores!.split(",").map(Number).filter((score) => !Number.isNaN(score));
    for (const seat of scores.slice(0, seats).keys()) {
      results[seat][resultOf(scores, seat)] += count;
    }
  }
  return results;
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
