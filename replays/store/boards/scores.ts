// Leaderboard queries for games without seats: league standings and high scores.

import type { League } from "../../../games/core/game.ts";
import { foldName, type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import {
  type Condition,
  conditionOf,
  type Filter,
  IMPORTED,
  isFiltered,
} from "../sessions/filter.ts";
import { DECIDED } from "../sessions/seat-rows.ts";
import { inSnapshot, isCached } from "./cache.ts";
import type { Unranked } from "./ranking.ts";
import { countBy, countOf } from "./tally.ts";

/** A registered player's line on a league's leaderboard. */
export interface Standing {
  /** 1 for the leader. A tie goes to whoever reached the total first. */
  rank: number;
  /** The player's name. */
  name: string;
  /** The player's city. */
  city: string;
  /** The points for registering plus those of every ranked battle. */
  score: number;
  /** Ranked battles played. */
  battles: number;
  /** Ranked battles won. */
  wins: number;
  /** The best battle's score, or null before the first. */
  best: number | null;
  /** The best battle's session id, or null before the first. */
  session: string | null;
  /** The versions of the rules that the battles were played under. */
  rules: number[];
  /** How many of the battles were imported. */
  imported: number;
}

/** A finished session's line on a list of best sessions. */
export interface HighScore {
  /** 1 for the best. A tie goes to the earlier session. */
  rank: number;
  /** Who played. */
  name: string;
  /** A registered player's city, or null. */
  city: string | null;
  /** The score. */
  score: number;
  /** How the game ended. */
  ending: string;
  /** When it was played, as an ISO 8601 time in UTC. */
  date: string;
  /** The session's id. */
  session: string;
  /** `live`, `script`, `bot` or `library`. */
  origin: string;
  /** The game's options. */
  options: unknown;
  /** Why the session is not ranked, or null if it is. */
  unranked: string | null;
  /** The version of the rules that it was played under. */
  rules: number;
  /** Whether an import created or extended the session. */
  imported: boolean;
}

/** Which of a game's finished sessions a board counts, and how it lists them. */
export interface BoardQuery extends Omit<Filter, "game"> {
  /** Include unranked sessions. */
  all?: boolean;
  /** List only each player's best session. */
  best?: boolean;
  limit?: number;
  /** The number of rows to skip in a list of sessions. */
  offset?: number;
}

export const ORDER = "ORDER BY score DESC, started_ms, id";

export function boardCondition(db: Database, game: string, query: BoardQuery): Condition {
  const [sql, ...values] = conditionOf(db, { ...query, game, seated: false });
  return [`${sql} AND ending IS NOT NULL${query.all ? "" : " AND unranked IS NULL"}`, ...values];
}

/** What one player's ranked battles add up to. */
interface Totals extends Pick<Standing, "battles" | "wins" | "best" | "session" | "imported"> {
  player: string | null;
  points: number | null;
  /** When the last battle that scored began. */
  reachedMs: number | null;
  /** The versions of the rules, as JSON. */
  rules: string;
}

/** Returns the totals of each player who has a session that meets the condition. */
function totalsWhere(db: Database, league: League, [condition, ...values]: Condition): Totals[] {
  return db.all(
    `WITH counted AS NOT MATERIALIZED (SELECT * FROM sessions WHERE ${condition})
     SELECT *, (SELECT id FROM counted WHERE player_key = totals.player ${ORDER}) session FROM (
       SELECT player_key player, sum(score) points, count(*) battles, sum(ending = ?) wins,
         max(score) best, max(started_ms) FILTER (WHERE score <> 0) reachedMs,
         json_group_array(DISTINCT rules) rules, sum(${IMPORTED}) imported
       FROM counted GROUP BY player_key
     ) totals`,
    ...values,
    league.win,
  );
}

/** The totals of each player's group in a cached tally. A group is replaced when it changes. */
const cachedTotals = new WeakMap<object, Totals[]>();

function totalsOf(db: Database, game: string, league: League, filter: Filter): Totals[] {
  const where = boardCondition(db, game, filter);
  const cacheAs = isFiltered(filter) ? undefined : `totals of ${game}, won by ${league.win}`;
  if (!isCached(db, { cacheAs })) return totalsWhere(db, league, where);
  const [condition, ...values] = where;
  const groups = countBy<Pick<Totals, "player">>(db, { player: "player_key" }, { where, cacheAs });
  return groups.flatMap((group) => {
    const totals = cachedTotals.get(group) ??
      totalsWhere(db, league, [`${condition} AND player_key = ?`, ...values, group.player]);
    cachedTotals.set(group, totals);
    return totals;
  });
}

export function standings(
  db: Database,
  game: string,
  league: League,
  { limit = -1, ...filter }: Omit<BoardQuery, "all" | "best" | "offset"> = {},
): Standing[] {
  const [totals, players] = inSnapshot(db, () => [
    totalsOf(db, game, league, filter),
    db.all<Player & { key: string; sinceMs: number }>(
      `SELECT key, name, city, since_ms sinceMs FROM players
       WHERE ? OR key NOT IN (SELECT player FROM imported_players) ORDER BY key`,
      Number(filter.imported ?? true),
    ),
  ]);
  const byPlayer = new Map(totals.map((own) => [own.player, own]));
  return players.map(({ key, name, city, sinceMs }) => {
    const own = byPlayer.get(key);
    return { name, city, own, points: own?.points ?? 0, reachedMs: own?.reachedMs ?? sinceMs };
  }).sort((a, b) => b.points - a.points || a.reachedMs - b.reachedMs)
    .slice(0, limit < 0 ? undefined : limit)
    .map(({ name, city, own, points }, i) => ({
      rank: i + 1,
      name,
      city,
      score: Math.trunc(league.bonus) + points,
      battles: own?.battles ?? 0,
      wins: own?.wins ?? 0,
      best: own?.best ?? null,
      session: own?.session ?? null,
      rules: (JSON.parse(own?.rules ?? "[]") as number[]).sort((a, b) => a - b),
      imported: own?.imported ?? 0,
    }));
}

export function highScores(db: Database, game: string, query: BoardQuery = {}): HighScore[] {
  const { all = false, best, limit = -1, offset = 0 } = query;
  const where = boardCondition(db, game, query);
  const keys = best
    ? bestOfEach(db, where, all)
    : all && limit >= 0
    ? bestPerValue(db, "unranked", where, offset + limit)
    : undefined;
  const chosen: Condition = keys
    ? ["key IN (SELECT value FROM json_each(?))", JSON.stringify(keys)]
    : where;
  return highScoresWhere(db, chosen, { limit, offset });
}

/** Returns the finished sessions that meet a condition, best first. */
export function highScoresWhere(
  db: Database,
  [condition, ...values]: Condition,
  { limit = -1, offset = 0 } = {},
): HighScore[] {
  const rows = db.all<Omit<HighScore, "rank" | "imported"> & { options: string; imported: number }>(
    `SELECT player name, city, score, ending,
       strftime('%Y-%m-%dT%H:%M:%SZ', started_ms / 1000, 'unixepoch') date, id session, origin,
       options, unranked, rules, ${IMPORTED} imported
     FROM sessions WHERE ${condition} ${ORDER} LIMIT ? OFFSET ?`,
    ...values,
    limit,
    offset,
  );
  // Most sessions have the same options, so each text is parsed once and its value is shared.
  const parsed = new Map<string, unknown>();
  return rows.map((row, i) => {
    if (!parsed.has(row.options)) parsed.set(row.options, JSON.parse(row.options));
    // The fields are listed because a spread of the row is several times slower.
    const { name, city, score, ending, date, session, origin, unranked, rules } = row;
    return {
      rank: offset + i + 1,
      name,
      city,
      score,
      ending,
      date,
      session,
      origin,
      options: parsed.get(row.options),
      unranked,
      rules,
      imported: row.imported === 1,
    };
  });
}

/**
 * Returns the keys of the best `limit` sessions for each value of `column`, null included. This is
 * a loose index scan: it jumps from one value to the next, and does not read the sessions between.
 */
function bestPerValue(
  db: Database,
  column: "unranked" | "player_key",
  [condition, ...values]: Condition,
  limit: number,
): number[] {
  return db.all<{ key: number }>(
    `WITH RECURSIVE counted AS NOT MATERIALIZED (SELECT * FROM sessions WHERE ${condition}),
       found (value) AS (
         SELECT min(${column}) FROM counted
         UNION ALL SELECT (SELECT min(${column}) FROM counted WHERE ${column} > value)
         FROM found WHERE value IS NOT NULL)
     SELECT s.key FROM found CROSS JOIN sessions s
       ON s.key IN (SELECT key FROM counted WHERE ${column} IS value ${ORDER} LIMIT ?)`,
    ...values,
    limit,
  ).map(({ key }) => key);
}

/** Returns the key of each player's best session. Guests are identified by name, ignoring case. */
function bestOfEach(db: Database, where: Condition, all: boolean): number[] {
  const [condition, ...values] = where;
  // Only registered players' ranked sessions can be found by an index. The rest are all read.
  const indexed = all ? [] : bestPerValue(db, "player_key", where, 1);
  const candidates = db.all<{ key: number; account: string | null; player: string }>(
    `WITH counted AS MATERIALIZED (
       SELECT key, id, started_ms, score, player, player_key, coalesce(player_key, player) who
       FROM sessions WHERE ${all ? `+(${condition})` : `${condition} AND player_key IS NULL`})
     SELECT key, player_key account, player FROM counted
     WHERE (who, score) IN (SELECT who, max(score) FROM counted GROUP BY who) ${ORDER}`,
    ...values,
  );
  const best = new Map<string, number>();
  for (const { key, account, player } of candidates) {
    const who = account ?? foldName(player);
    if (!best.has(who)) best.set(who, key);
  }
  return [...indexed, ...best.values()];
}

/** Counts a game's ranked sessions by their score. */
export function rankedScores(db: Database, game: string): { score: number; count: number }[] {
  const source = { where: boardCondition(db, game, {}), cacheAs: `scores of ${game}` };
  return countBy<{ score: number }>(db, { score: "score" }, source);
}

/** Returns a session's rank among its game's ranked sessions, or undefined if it is not ranked. */
export function rankOf(
  db: Database,
  { id, game }: { id: string; game: string },
): { rank: number; of: number } | undefined {
  const [condition, ...values] = boardCondition(db, game, {});
  return inSnapshot(db, () => {
    // Ties are counted from the far end, as few games began after one that has just ended.
    const own = db.get<{ score: number; laterTies: number }>(
      `SELECT score, (SELECT count(*) FROM sessions WHERE ${condition} AND score = own.score
         AND started_ms >= own.started_ms AND (started_ms > own.started_ms OR id > own.id)) laterTies
       FROM sessions own WHERE id = ? AND ${condition}`,
      ...values,
      id,
      ...values,
    );
    if (!own) return;
    const scores = rankedScores(db, game);
    const asGood = countOf(scores.filter(({ score }) => score >= own.score));
    return { rank: asGood - own.laterTies, of: countOf(scores) };
  });
}

/** Returns a player's best ranked session in each game. */
export function personalBests(db: Database, player: Player): (HighScore & { game: string })[] {
  return db.all<{ game: string }>(
    "SELECT DISTINCT game FROM sessions WHERE player_key = ? ORDER BY +game",
    playerKey(player),
  ).flatMap(({ game }) =>
    highScores(db, game, { player, limit: 1 }).map((row) => ({ ...row, game }))
  );
}

/** Counts the finished sessions that are not ranked, grouped by reason. */
export function countUnranked(
  db: Database,
  game: string,
  filter: Filter,
): { reason: Unranked; count: number }[] {
  const [condition, ...values] = filter.seated
    ? conditionOf(db, { ...filter, game })
    : boardCondition(db, game, { ...filter, all: true });
  return db.all(
    `SELECT unranked reason, count(*) count FROM sessions
     WHERE ${condition} ${filter.seated ? `AND ${DECIDED}` : ""} AND unranked IS NOT NULL
     GROUP BY unranked`,
    ...values,
  );
}
