// Stores a batch's slow games while they are played, so that a kill loses no costly answer.

import type { Game } from "../../../games/core/game.ts";
import { type Log, STEP_CAP } from "../../session/log.ts";
import type { Database } from "../db/database.ts";
import { IMPORTED } from "./filter.ts";
import { deleteSession, saveSession, saveSlice } from "./sessions.ts";

/**
 * A batch's game has the same id in every attempt at it, by this process or another. Steps are only
 * ever appended to the attempt that they belong to, which is known by the time that it started.
 * Another attempt is replaced, unless it has reached the game's end.
 */
export function saveAttempt(db: Database, game: Game, log: Log): void {
  const isPartial = db.transaction(() => {
    const other = db.get<{ ending: string | null }>(
      "SELECT ending FROM sessions WHERE id = ? AND started_ms <> ?",
      log.id,
      log.startedMs,
    );
    if (other && other.ending !== null) return false;
    if (other) deleteSession(db, log.id);
    return saveSlice(db, game, log).steps < log.steps;
  });
  if (isPartial) saveSession(db, game, log);
}

/**
 * Deletes the sessions with these ids, unless every one is stored up to its ending, its step cap or
 * its forfeit.
 */
export function deleteUnlessAllEnded(db: Database, ids: string[]): void {
  const stored = db.all<{ id: string; ended: number }>(
    `SELECT id, ending IS NOT NULL OR stopped = ? OR stopped GLOB 'bot_*' AS ended
     FROM sessions WHERE id IN (SELECT value FROM json_each(?))`,
    STEP_CAP,
    JSON.stringify(ids),
  );
  if (stored.length === ids.length && stored.every(({ ended }) => ended)) return;
  for (const { id } of stored) deleteSession(db, id);
}

export function isImported(db: Database, id: string): boolean {
  return db.get(`SELECT 1 FROM sessions WHERE id = ? AND ${IMPORTED}`, id) !== undefined;
}
