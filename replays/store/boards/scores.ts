// Leaderboard queries for games without seats: league standings and high scores.

import type { League } from "../../../games/core/game.ts";
import { foldName, type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { type Condition, conditionOf, type Filter, IMPORTED } from "../sessions/filter.ts";
import { DECIDED } from "../sessions/seat-rows.ts";
import type { Unranked } from "./ranking.ts";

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
}

const ORDER = "ORDER BY score DESC, started_ms, id";

function boardCondition(db: Database, game: string, query: BoardQuery): Condition {
  const [sql, ...values] = conditionOf(db, { ...query, game, seated: false });
  return [`${sql} AND ending IS NOT NULL${query.all ? "" : " AND unranked IS NULL"}`, ...values];
}

export function standings(
  db: Database,
  game: string,
  league: League,
  query: Omit<BoardQuery, "all" | "best"> = {},
): Standing[] {
  const [condition, ...values] = boardCondition(db, game, query);
  return db.all<Omit<Standing, "rank" | "rules"> & { rules: string }>(
    `WITH counted AS NOT MATERIALIZED (SELECT * FROM sessions WHERE ${condition})
     SELECT name, city, CAST(? AS INTEGER) + points score, battles, wins, best,
       (SELECT id FROM counted WHERE player_key = board.player ${ORDER}) session, rules, imported
     FROM (
       SELECT p.key player, name, city, coalesce(points, 0) points, coalesce(battles, 0) battles,
         coalesce(wins, 0) wins, best, coalesce(reached, since_ms) reached,
         coalesce(rules, '[]') rules, coalesce(imported, 0) imported
       FROM players p LEFT JOIN (
         SELECT player_key, sum(score) points, count(*) battles, sum(ending = ?) wins,
           max(score) best, max(started_ms) FILTER (WHERE score <> 0) reached,
           json_group_array(DISTINCT rules) rules, sum(${IMPORTED}) imported
         FROM counted GROUP BY player_key
       ) ON player_key = p.key
       WHERE ? OR p.key NOT IN (SELECT player FROM imported_players)
       ORDER BY points DESC, reached, p.key LIMIT ?
     ) board ORDER BY points DESC, reached, player`,
    ...values,
    league.bonus,
    league.win,
    Number(query.imported ?? true),
    query.limit ?? -1,
  ).map((row, i) => ({
    rank: i + 1,
    ...row,
    rules: (JSON.parse(row.rules) as number[]).sort((a, b) => a - b),
  }));
}

export function highScores(db: Database, game: string, query: BoardQuery = {}): HighScore[] {
  const [condition, ...values] = boardCondition(db, game, query);
  const { limit = -1 } = query;
  const [keys, ...keyValues]: Condition = query.best
    ? ["SELECT value FROM json_each(?)", JSON.stringify(bestOfEach(db, [condition, ...values]))]
    : [`SELECT key FROM sessions WHERE ${condition} ${ORDER} LIMIT ?`, ...values, limit];
  return db.all<Omit<HighScore, "rank" | "imported"> & { options: string; imported: number }>(
    `SELECT player name, city, score, ending,
       strftime('%Y-%m-%dT%H:%M:%SZ', started_ms / 1000, 'unixepoch') date, id session, origin,
       options, unranked, rules, ${IMPORTED} imported
     FROM sessions WHERE key IN (${keys}) ${ORDER} LIMIT ?`,
    ...keyValues,
    limit,
  ).map((row, i) => ({
    rank: i + 1,
    ...row,
    options: JSON.parse(row.options),
    imported: row.imported === 1,
  }));
}

/** Returns a session's rank among its game's ranked sessions, or undefined if it is not ranked. */
export function rankOf(
  db: Database,
  { id, game }: { id: string; game: string },
): { rank: number; of: number } | undefined {
  const [condition, ...values] = boardCondition(db, game, {});
  return db.get(
    `SELECT rank, "of" FROM (
       SELECT id, row_number() OVER (${ORDER}) rank, count(*) OVER () "of"
       FROM sessions WHERE ${condition}
     ) WHERE id = ?`,
    ...values,
    id,
  );
}

/** Returns the key of each player's best session. Guests are identified by name, ignoring case. */
function bestOfEach(db: Database, [condition, ...values]: Condition): number[] {
  const candidates = db.all<{ key: number; account: string | null; player: string }>(
    `WITH counted AS NOT MATERIALIZED (
       SELECT *, coalesce(player_key, player) who FROM sessions WHERE ${condition})
     SELECT key, player_key account, player FROM counted
     WHERE (who, score) IN (SELECT who, max(score) FROM counted GROUP BY who) ${ORDER}`,
    ...values,
  );
  const best = new Map<string, number>();
  for (const { key, account, player } of candidates) {
    const who = account ?? foldName(player);
    if (!best.has(who)) best.set(who, key);
  }
  return [...best.values()];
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
     WHERE ${condition} AND ${DECIDED} AND unranked IS NOT NULL GROUP BY unranked`,
    ...values,
  );
}
