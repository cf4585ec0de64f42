// What a server tidies when it starts. None of it costs more as the database grows.

import type { Game } from "../../../games/core/game.ts";
import { RESIGNED } from "../../session/log.ts";
import { unrankIfUnplayed } from "../boards/ranking.ts";
import type { Database } from "../db/database.ts";
import { FORFEITED } from "./seat-rows.ts";
import { loadSession } from "./sessions.ts";

/**
 * Deletes the server's sessions that were started before `ms` and have no step, result or error.
 */
export function deleteUnplayed(db: Database, ms: number): void {
  db.run(
    `DELETE FROM sessions WHERE steps = 0 AND started_ms < ?
       AND NOT EXISTS (SELECT 1 FROM session_errors WHERE session = key) AND (
       EXISTS (SELECT 1 FROM owners WHERE session = key) OR
       EXISTS (SELECT 1 FROM seats WHERE session = key AND owner IS NOT NULL AND score IS NULL))`,
    ms,
  );
}

/**
 * Unranks the stored matches of `game` that were forfeited or resigned before every seat had moved.
 * Only earlier releases stored them as ranked, so each game is checked once.
 */
export function unrankUnplayedMatches(db: Database, game: Game): void {
  if (db.get("SELECT 1 FROM checked_games WHERE game = ?", game.id)) return;
  const sql = `SELECT id FROM sessions WHERE key IN (SELECT session FROM seats) AND +game = ?
    AND rules = ? AND unranked IS NULL AND (ending = '${RESIGNED}' OR ${FORFEITED})`;
  for (const version of [game, ...game.earlier ?? []]) {
    for (const { id } of db.all<{ id: string }>(sql, game.id, version.rules)) {
      const log = loadSession(db, id);
      if (log) unrankIfUnplayed(db, version, log);
    }
  }
  db.run("INSERT OR IGNORE INTO checked_games VALUES (?)", game.id);
}
