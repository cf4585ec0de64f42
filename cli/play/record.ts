// Saves a session while it is played, and falls back on a recording file if the database fails.

import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../games/core/errors.ts";
import { ScriptError } from "../../replays/play/script.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { isDecided, type Log, shortId } from "../../replays/session/log.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { Recorder } from "../../replays/store/sessions/recorder.ts";
import { deleteSession } from "../../replays/store/sessions/sessions.ts";
import { catchInterrupts, interrupt } from "../process/interrupt.ts";

const STORAGE_EXIT_CODE = 3;

/**
 * Runs `play`, and saves the session during play and at the end, even after an error. Saves nothing
 * without a `db`. For a session that is already stored, pass its lock as `existingLock`.
 */
export async function playAndRecord(
  db: Database | undefined,
  session: SessionEngine,
  play: (save: () => void) => Promise<unknown>,
  existingLock?: SessionLock,
): Promise<void> {
  catchInterrupts();
  if (!db) return void await play(() => {});
  using newLock = existingLock ? undefined : new SessionLock(db);
  const recorder = new Recorder(
    existingLock ?? newLock!,
    session,
    () => interrupt(STORAGE_EXIT_CODE),
  );
  try {
    await play(() => recorder.save());
  } catch (error) {
    // A malformed script played only part of the intended game, so the session is discarded.
    if (error instanceof ScriptError) recorder.discard();
    else await finish(recorder);
    throw error;
  }
  await finish(recorder);
}

/**
 * Deletes a new session if the player left before making a step, since it would only clutter the
 * lists. Returns whether the session was deleted.
 */
export function dropIfUnplayed(db: Database, log: Log): boolean {
  if (log.steps > (log.parentStep ?? 0) || isDecided(log)) return false;
  deleteSession(db, log.id);
  return true;
}

async function finish(recorder: Recorder): Promise<void> {
  try {
    if (recorder.finish()) return;
  } catch (cause) {
    if (!(cause instanceof StorageError)) throw cause;
    throw await keepInFile(recorder.session.log, cause);
  }
  throw new StorageError(
    `game ${shortId(recorder.session.id)} has been continued elsewhere or deleted, ` +
      "so what was played here since is not saved",
  );
}

/** Writes a log that the database could not take to a file, and returns the error to report. */
export async function keepInFile(log: Log, cause: StorageError): Promise<StorageError> {
  const path = await writeFallbackFile(log);
  const outcome = path
    ? `The session is in ${path} instead; \`reprise import\` adds it to a database.`
    : "No recording file could be written either, so the end of the session is lost.";
  return new StorageError(`${messageOf(cause)}. ${outcome}`, { cause });
}

/**
 * Writes a recording to the current, home or temporary folder, whichever works first. Returns its
 * path, or undefined if all three fail.
 */
async function writeFallbackFile(log: Log): Promise<string | undefined> {
  const { writeRecording } = await import("../../replays/formats/recording.ts");
  const { replaceFile } = await import("../process/files.ts");
  for (const folder of [Deno.cwd, homedir, tmpdir]) {
    try {
      const path = join(folder(), `reprise-${log.game}-${shortId(log.id)}.jsonl`);
      await replaceFile(path, writeRecording(log));
      return path;
    } catch {
      // The next folder may be on another disk.
    }
  }
}
