// Stores a batch's slow games while they are played, so that a kill loses no costly answer.

import type { Game } from "../../../games/core/game.ts";
import type { Log } from "../../session/log.ts";
import type { Database } from "../db/database.ts";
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
