import type { League } from "../../games/game.ts";
import type { Database } from "./database.ts";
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
}

const RANKED = "game = ?1 AND ending IS NOT NULL AND unranked IS NULL";

/** Every query here is answered from the index `sessions_board` until the limit has applied. */
export function standings(db: Database, game: string, league: League, limit = -1): Standing[] {
  return db.all<Omit<Standing, "rank">>(
    `SELECT name, city, CAST(?2 AS INTEGER) + points score, battles, wins, best,
       (SELECT id FROM sessions WHERE ${RANKED} AND player_key = board.key
        ORDER BY score DESC, started_ms, id) session
     FROM (
       SELECT p.key, name, p.city, coalesce(sum(score), 0) points, count(score) battles,
         count(*) FILTER (WHERE ending = ?3) wins, max(score) best,
         coalesce(max(started_ms) FILTER (WHERE score <> 0), since_ms) reached
       FROM players p LEFT JOIN sessions ON ${RANKED} AND player_key = p.key
       GROUP BY p.key ORDER BY points DESC, reached, p.key LIMIT ?4
     ) board ORDER BY points DESC, reached, key`,
    ...[game, league.bonus, league.win, limit],
  ).map((row, i) => ({ rank: i + 1, ...row }));
}

export function highScores(db: Database, game: string, all: boolean, limit = -1): HighScore[] {
  const order = "ORDER BY score DESC, started_ms, id";
  return db.all<Omit<HighScore, "rank"> & { options: string }>(
    `SELECT player name, city, score, ending,
       strftime('%Y-%m-%dT%H:%M:%SZ', started_ms / 1000, 'unixepoch') date, id session, origin,
       options, unranked
     FROM sessions WHERE key IN (
       SELECT key FROM sessions WHERE ${all ? "game = ?1 AND ending IS NOT NULL" : RANKED}
       ${order} LIMIT ?2
     ) ${order}`,
    game,
    limit,
  ).map((row, i) => ({ rank: i + 1, ...row, options: JSON.parse(row.options) }));
}

/** How many finished sessions are not ranked, for each reason. */
export function leftOut(db: Database, game: string): { reason: Unranked; count: number }[] {
  return db.all(
    `SELECT unranked reason, count(*) count FROM sessions
     WHERE game = ? AND ending IS NOT NULL AND unranked IS NOT NULL GROUP BY unranked`,
    game,
  );
}
