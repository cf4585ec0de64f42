// Deletes sessions and players so that they cannot be recovered from the database file. The work is
// done in short transactions. If it is interrupted, what is left is valid, and a second run ends
// it.

import type { Header } from "../../session/header.ts";
import { ABORTED } from "../../session/log.ts";
import { type Player, playerKey } from "../../session/names.ts";
import { registeredPlayers } from "../../session/seats.ts";
import type { Work } from "../../session/work.ts";
import type { Database } from "../db/database.ts";
import { isQueryBug, reasonOf } from "../db/errors.ts";
import { markScrubDue, scrub } from "../db/scrub.ts";
import { inShortTransactions } from "../db/short-transactions.ts";
import { ROW_TABLES } from "../sessions/rows.ts";
import { isKeptForOpponents, keyOf, removeFromMatch } from "../sessions/seat-rows.ts";
import {
  deleteSession,
  latestSessions,
  sessionsWhere,
  type StoredSummary,
} from "../sessions/sessions.ts";
import { deleteUnusedImportedPlayer } from "./players.ts";
import { recordRename } from "./renames.ts";

/** The tables that may have a row for each step of a session. */
const STEP_TABLES = [...ROW_TABLES, "step_notes"];
/** The most rows that are deleted from each table at once. */
const SLICE_ROWS = 2000;

/**
 * Deletes a session and scrubs its bytes from the file. Also deletes any of its players' accounts
 * that an import created and that has no other session. `onSlow` is called before a scrub that will
 * take a while, and `whyBytesRemain` is set if the scrub failed.
 */
export function eraseSession(
  db: Database,
  header: Header,
  onSlow?: () => void,
): { accounts: { player: Player; deleted: boolean }[]; whyBytesRemain?: string } {
  function* work(): Work<{ player: Player; deleted: boolean }[]> {
    yield* deleteInSlices(db, header.id);
    markScrubDue(db);
    return registeredPlayers(header)
      .map((player) => ({ player, deleted: deleteUnusedImportedPlayer(db, player) }));
  }
  return { accounts: inShortTransactions(db, work()), whyBytesRemain: tryToScrub(db, onSlow) };
}

/** Returns the number of sessions that would be deleted with a player. */
export function countSessionsToErase(db: Database, player: Player): number {
  const key = playerKey(player);
  return latestSessions(db, { player }).filter((session) => !isKept(session, key)).length;
}

/** Whether a session is kept when the player with this key is removed. */
function isKept({ seats, scores }: StoredSummary, key: string): boolean {
  return isKeptForOpponents({ scores, seats: seats?.filter((seat) => keyOf(seat) !== key) });
}

/**
 * Deletes a player with their sessions, attempts and logins, and scrubs the bytes from the file.
 * Only a hash of the name remains, so that later imports can skip the player. Matches that are kept
 * for an opponent are anonymised. `onSlow` and `whyBytesRemain` are as in {@link eraseSession}.
 */
export function erasePlayer(
  db: Database,
  player: Player,
  onSlow?: () => void,
): { sessions: number; kept: number; whyBytesRemain?: string } {
  const counts = inShortTransactions(db, deletePlayer(db, player));
  return { ...counts, whyBytesRemain: tryToScrub(db, onSlow) };
}

/** The account goes last, so that an interrupted removal can be asked for again. */
function* deletePlayer(db: Database, player: Player): Work<{ sessions: number; kept: number }> {
  const key = playerKey(player);
  const counts = { sessions: 0, kept: 0 };
  // The player may start or finish a game meanwhile, so each session is looked up in its turn.
  for (let session; (session = anySessionOf(db, key));) {
    if (isKept(session, key)) {
      removeFromMatch(db, session.id, key);
      counts.kept++;
    } else {
      yield* deleteInSlices(db, session.id);
      counts.sessions++;
    }
    yield;
  }
  db.run("DELETE FROM players WHERE key = ?", key);
  recordRename(db, key, null);
  markScrubDue(db);
  return counts;
}

function anySessionOf(db: Database, key: string): StoredSummary | undefined {
  return sessionsWhere(db, [
    `key = (SELECT key FROM sessions WHERE player_key = ?
       UNION ALL SELECT session FROM seats JOIN sessions ON key = session
       WHERE seats.player_key = ?)`,
    key,
    key,
  ])[0];
}

/** Deletes a session. A long one is first shortened from its end, a slice at a time. */
function* deleteInSlices(db: Database, id: string): Work<void> {
  while (deleteLastSlice(db, id)) yield;
  deleteSession(db, id);
}

/**
 * Deletes the last steps of a session, or returns false if it is short enough to delete whole. What
 * is left is an aborted game, which verifies, has no score and cannot be continued.
 */
function deleteLastSlice(db: Database, id: string): boolean {
  const key = db.get<{ key: number }>("SELECT key FROM sessions WHERE id = ?", id)?.key;
  if (key === undefined) return false;
  const firstStep = Math.max(...STEP_TABLES.map((table) =>
    db.get<{ step: number }>(
      `SELECT step FROM ${table} WHERE session = ? ORDER BY step DESC LIMIT 1 OFFSET ${SLICE_ROWS}`,
      key,
    )?.step ?? 0
  ));
  if (firstStep === 0) return false;
  for (const table of STEP_TABLES) {
    db.run(`DELETE FROM ${table} WHERE session = ? AND step >= ?`, key, firstStep);
  }
  // Without its lock, a process that is playing the session cannot store the steps again.
  for (const table of ["holds", "session_errors"]) {
    db.run(`DELETE FROM ${table} WHERE session = ?`, key);
  }
  db.run("UPDATE seats SET score = NULL WHERE session = ?", key);
  db.run(
    "UPDATE sessions SET steps = ?, ending = NULL, score = NULL, stopped = ? WHERE key = ?",
    firstStep - 1,
    ABORTED,
    key,
  );
  return true;
}

/** Returns the reason if the scrub fails. The rows are gone by then, so that is no error. */
export function tryToScrub(db: Database, onSlow?: () => void): string | undefined {
  try {
    scrub(db, onSlow);
  } catch (error) {
    if (isQueryBug(error)) throw error;
    return reasonOf(error);
  }
}
