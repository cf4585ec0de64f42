// Lists of sessions, a part at a time.

import { type Player, playerKey } from "../../session/names.ts";
import { SECRET } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { conditionOf, type Filter } from "./filter.ts";
import { isLocked } from "./locks.ts";
import { SEATED } from "./seat-rows.ts";
import { sessionsWhere, type StoredSummary } from "./sessions.ts";
import { CAN_CONTINUE } from "./unfinished.ts";

/** Returns part of the list of matching sessions, the last to be stored first. */
export function storedSessions(
  db: Database,
  filter: Filter,
  offset: number,
  limit: number,
): StoredSummary[] {
  const [sql, ...values] = conditionOf(db, filter);
  return sessionsWhere(db, [
    `key IN (SELECT key FROM sessions WHERE ${sql} ORDER BY key DESC LIMIT ? OFFSET ?)`,
    ...values,
    ...[limit, offset].map((count) => Math.min(count, Number.MAX_SAFE_INTEGER)),
  ]);
}

const IN_CONTEST = "(origin = 'bot' AND key IN (SELECT session FROM entry_games))";

export interface ListQuery extends Filter {
  /** The ids of the games whose sessions are listed. */
  games: readonly string[];
  /** The player who reads the list. Their own rounds of open challenges are included. */
  reader?: Player;
  offset: number;
  limit: number;
}

/**
 * Returns part of the list of matching sessions that anyone may read, the last to begin first. It
 * leaves out the rounds of open challenges. The games of contests would crowd out all others, so
 * they are listed only if the query asks for a challenge or for bots.
 */
export function publicSessions(db: Database, query: ListQuery): StoredSummary[] {
  const [sql, ...values] = conditionOf(db, query);
  // For so few values, comparing with each is quicker than `IN`. The plus keeps the date's index.
  const isOffered = query.games.map(() => "+game = ?").join(" OR ");
  const hasContests = query.challenges || query.origin === "bot";
  // This names only columns of `sessions_started`, so skipping to the offset reads that index
  // alone.
  const keys = `SELECT key FROM sessions
    WHERE ${sql} AND (${isOffered}) ${hasContests ? "" : `AND NOT ${IN_CONTEST}`}
      AND iif(${SECRET}, key IN (SELECT key FROM sessions WHERE player_key = ?), 1)
    ORDER BY started_ms DESC, key DESC LIMIT ? OFFSET ?`;
  return sessionsWhere(db, [
    `key IN (${keys})`,
    ...values,
    ...query.games,
    query.reader ? playerKey(query.reader) : null,
    query.limit,
    query.offset,
  ]).sort((a, b) => b.startedMs - a.startedMs);
}

/**
 * Returns the sessions that are being played, on a server or at a terminal, latest first. A
 * single-player session is included from its first step, unless its challenge keeps it secret.
 */
export function beingPlayed(db: Database, limit: number): StoredSummary[] {
  return sessionsWhere(db, [
    `key IN (SELECT session FROM holds) AND ${CAN_CONTINUE} AND (steps > 0 OR ${SEATED})
     AND NOT ${SECRET}`,
  ]).values().filter(({ id }) => isLocked(db, id)).take(limit).toArray();
}
