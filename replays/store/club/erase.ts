import type { Header } from "../../session/header.ts";
import { type Player, playerKey } from "../../session/names.ts";
import { registeredIn } from "../../session/seats.ts";
import type { Database } from "../db/database.ts";
import { recordRename } from "./renames.ts";
import { dropUnusedImport } from "./players.ts";
import { isKeptForOpponents, keyOf, removeFromMatch } from "../sessions/seat-rows.ts";
import { deleteSession, latestSessions, type Listed } from "../sessions/sessions.ts";
import { BUSY, DatabaseError } from "../db/errors.ts";

/**
 * Deletes a session so that its bytes leave the file too, as does each account that came by import
 * and has no other session. `trouble` says why old bytes may remain, if they may.
 */
export function eraseSession(
  db: Database,
  header: Header,
): { accounts: { player: Player; went: boolean }[]; whyBytesRemain?: string } {
  db.all("PRAGMA secure_delete = on");
  deleteSession(db, header.id);
  const accounts = registeredIn(header)
    .map((player) => ({ player, went: dropUnusedImport(db, player) }));
  return { accounts, whyBytesRemain: wipe(db) };
}

/** A player's sessions: those that removing the player deletes, and those that opponents keep. */
export function sessionsToErase(
  db: Database,
  player: Player,
): { deleted: Listed[]; kept: Listed[] } {
  const key = playerKey(player);
  const { deleted = [], kept = [] } = Object.groupBy(latestSessions(db, { player }), (session) => {
    const seats = session.seats?.filter((seat) => keyOf(seat) !== key);
    return isKeptForOpponents({ ...session, seats }) ? "kept" : "deleted";
  });
  return { deleted, kept };
}

/**
 * Deletes a player with their sessions, attempts and logins, so that the bytes leave the file too.
 * Only a hash of the name stays, by which an import knows to leave them out. A match that an
 * opponent keeps loses the name.
 */
export function erasePlayer(
  db: Database,
  player: Player,
): { sessions: number; kept: number; trouble?: string } {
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
  return { ...counts, trouble: wipe(db) };
}

/** Earlier writes leave copies of a row in spare room and in the WAL, so both are made anew. */
function wipe(db: Database): string | undefined {
  try {
    db.run("VACUUM");
    if (db.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")!.busy) return BUSY;
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
    return error.reason;
  }
}
