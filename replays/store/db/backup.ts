import { InputError } from "../../../games/core/errors.ts";
import { StorageError } from "../../session/errors.ts";
import { runToEnd } from "../../session/work.ts";
import { statOf } from "./connect.ts";
import { damagedTables } from "./damage.ts";
import { Database } from "./database.ts";
import { DAMAGED, DatabaseError, reasonOf } from "./errors.ts";
import { APPLICATION_ID } from "./schema.ts";

/**
 * Throws if a backup at `path` would overwrite anything except an empty file or an earlier backup.
 * The two kinds of database are told apart by WAL mode: a live database uses it, and a backup does
 * not.
 */
export function requireReplaceable(path: string): void {
  if (statOf(`${path}-wal`)) {
    throw new InputError("a database there is in use, or has left its WAL; choose another file");
  }
  const file = statOf(path);
  if (!file || (file.isFile() && file.size === 0)) return;
  if (file.isFile() && isBackup(path)) return;
  throw new InputError("it is there already, and is not a backup; choose another file");
}

/**
 * Reads SQLite's header. Byte 18 is 1 unless the file is in WAL mode, and the application id starts
 * at byte 68.
 */
function isBackup(path: string): boolean {
  using file = Deno.openSync(path);
  const header = new Uint8Array(72);
  file.readSync(header);
  return header[18] === 1 && new DataView(header.buffer).getUint32(68) === APPLICATION_ID;
}

/**
 * Copies a snapshot of `db` to the new file `path`, and returns the number of sessions in it.
 * Throws if the copy is damaged.
 */
export async function backUp(db: Database, path: string): Promise<number> {
  await db.copyTo(path).catch((cause) => {
    throw new StorageError(`cannot copy the database ${db.path}: ${reasonOf(cause)}`, { cause });
  });
  using copy = new Database(path, "read");
  if (runToEnd(damagedTables(copy)).length) {
    throw new DatabaseError(db.path, new StorageError(DAMAGED));
  }
  return copy.get<{ count: number }>("SELECT count(*) count FROM sessions")!.count;
}
