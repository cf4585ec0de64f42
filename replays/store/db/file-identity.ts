// Tells whether a database file that went away has come back, and may be opened again.

import { DatabaseSync } from "node:sqlite";
import { statOf } from "./connect.ts";

/**
 * Returns a text that stays the same when the file is moved within its disk, or undefined if there
 * is no file. A new file may be given a deleted one's inode, so the time of creation counts too.
 */
export function fileIdentity(path: string): string | undefined {
  try {
    const file = statOf(path);
    return file && `${file.dev} ${file.ino} ${file.birthtimeMs}`;
  } catch {
    return undefined;
  }
}

/**
 * Whether no connection of any thread or process has the file open. One from before the file went
 * away has a WAL that a new connection cannot see, and the two together would damage the file.
 */
export function isUnused(path: string): boolean {
  try {
    using sqlite = new DatabaseSync(path);
    // In this mode even a read needs the exclusive lock, which any open connection withholds.
    sqlite.exec("PRAGMA locking_mode = exclusive; PRAGMA user_version");
    return true;
  } catch {
    return false;
  }
}
