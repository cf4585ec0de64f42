import type { Header } from "../header.ts";
import { type Player, playerKey } from "../names.ts";
import type { Database } from "./database.ts";
import { noteFormer } from "./former.ts";
import { dropUnusedImport } from "./players.ts";
import { deleteSession } from "./sessions.ts";
import { BUSY, DatabaseError } from "./trouble.ts";

/**
 * Deletes a session so that its bytes leave the file too, as does an account that came by import and
 * has no other session. `trouble` says why old bytes may remain, if they may.
 */
export function eraseSession(
  db: Database,
  { id, player: name, city }: Header,
): { accountWent: boolean; trouble?: string } {
  db.all("PRAGMA secure_delete = on");
  deleteSession(db, id);
  const accountWent = city !== null && dropUnusedImport(db, { name, city });
  return { accountWent, trouble: wipe(db) };
}

/**
 * Deletes a player with their sessions, attempts and logins, so that the bytes leave the file too.
 * Only a hash of the name stays, by which an import knows to leave them out.
 */
export function erasePlayer(db: Database, player: Player): { sessions: number; trouble?: string } {
  const key = playerKey(player);
  db.all("PRAGMA secure_delete = on");
  const sessions = db.transaction(() => {
    const ids = db.all<{ id: string }>("SELECT id FROM sessions WHERE player_key = ?", key);
    for (const { id } of ids) deleteSession(db, id);
    db.run("DELETE FROM players WHERE key = ?", key);
    noteFormer(db, key, null);
    return ids.length;
  });
  return { sessions, trouble: wipe(db) };
}

/** Earlier writes leave copies of a row in spare room and in the WAL, so both are made anew. */
function wipe(db: Database): string | undefined {
  try {
    db.run("VACUUM");
    if (db.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")!.busy) return BUSY;
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
    return error.trouble;
  }
}
