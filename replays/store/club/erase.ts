// Deletes sessions and players so that they cannot be recovered from the database file.

import type { Header } from "../../session/header.ts";
import { type Player, playerKey } from "../../session/names.ts";
import { registeredPlayers } from "../../session/seats.ts";
import type { Database } from "../db/database.ts";
import { BUSY, DatabaseError } from "../db/errors.ts";
import { isKeptForOpponents, keyOf, removeFromMatch } from "../sessions/seat-rows.ts";
import { deleteSession, latestSessions, type StoredSummary } from "../sessions/sessions.ts";
import { deleteUnusedImportedPlayer } from "./players.ts";
import { recordRename } from "./renames.ts";

/**
 * Deletes a session and purges its bytes from the file. Also deletes any of its players' accounts
 * that an import created and that has no other session. `whyBytesRemain` is set if the purge
 * failed.
 */
export function eraseSession(
  db: Database,
  header: Header,
): { accounts: { player: Player; deleted: boolean }[]; whyBytesRemain?: string } {
  db.all("PRAGMA secure_delete = on");
  deleteSession(db, header.id);
  const accounts = registeredPlayers(header)
    .map((player) => ({ player, deleted: deleteUnusedImportedPlayer(db, player) }));
  return { accounts, whyBytesRemain: purgeDeletedBytes(db) };
}

/** Splits a player's sessions into those deleted with the player and those kept for opponents. */
export function sessionsToErase(
  db: Database,
  player: Player,
): { deleted: StoredSummary[]; kept: StoredSummary[] } {
  const key = playerKey(player);
  const { deleted = [], kept = [] } = Object.groupBy(latestSessions(db, { player }), (session) => {
    const seats = session.seats?.filter((seat) => keyOf(seat) !== key);
    return isKeptForOpponents({ ...session, seats }) ? "kept" : "deleted";
  });
  return { deleted, kept };
}

/**
 * Deletes a player with their sessions, attempts and logins, and purges the bytes from the file.
 * Only a hash of the name remains, so that later imports can skip the player. Matches that are kept
 * for an opponent are anonymised. `whyBytesRemain` is the reason if the purge failed.
 */
export function erasePlayer(
  db: Database,
  player: Player,
): { sessions: number; kept: number; whyBytesRemain?: string } {
  const key = playerKey(player);
  db.all("PRAGMA secure_delete = on");
  const counts = db.transaction(() => {
    const { deleted, kept } = sessionsToErase(db, player);
    for (const { id } of deleted) deleteSession(db, id);
    for (const { id } of kept) removeFromMatch(db, id, key);
    db.run("DELETE FROM players WHERE key = ?", key);
    recordRename(db, key, null);
    return { sessions: deleted.length, kept: kept.length };
  });
  return { ...counts, whyBytesRemain: purgeDeletedBytes(db) };
}

/**
 * Rebuilds the file and truncates the WAL, because earlier writes leave copies of rows in free
 * space and in the WAL. Returns the reason if that fails.
 */
function purgeDeletedBytes(db: Database): string | undefined {
  try {
    db.run("VACUUM");
    if (db.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")!.busy) return BUSY;
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
    return error.reason;
  }
}
