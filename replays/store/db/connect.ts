// From a path to a SQLite connection, without harm to a file that cannot or must not be written.

import { type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { StorageError } from "../../session/errors.ts";
import { addStandIns, formatOf, migrate, tolerateCut } from "./migrate.ts";
import { MIGRATIONS } from "./schema.ts";
import { BUSY, DAMAGED, FOREIGN, READ_ONLY, reasonOf } from "./errors.ts";

/** To salvage is to read, even a file that has been cut short. */
export type Mode = "read" | "salvage" | "write";

/** How long a connection waits for another writer. */
export const PATIENCE_MS = 30_000;
/** The pages that gather in the WAL before a commit copies them into the file. */
export const WAL_PAGES = 4000;
/** The largest file that is checked whole before it is written to, which takes about 10 ms. */
const CHECKED_BYTES = 2 ** 20;

export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function statOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

/** Reading creates nothing: a missing or blank file reads as an empty database. */
export function connect(path: string, mode: Mode): DatabaseSync {
  if (path === ":memory:") return prepared(open(path), migrate);
  const file = statOf(path);
  if (file?.isDirectory()) throw new StorageError("it is a folder");
  // SQLite would take a file of one byte for an empty one.
  if (file && (!file.isFile() || file.size === 1)) throw new StorageError(FOREIGN);
  // SQLite keeps its WAL beside the file that a link leads to.
  const real = file ? Deno.realPathSync(resolve(path)) : resolve(path);
  if (mode === "write") return connectWriter(real, file);
  return prepared(file?.size ? openUnchanging(real) : open(":memory:"), (sqlite) => {
    if (mode === "salvage" && isCut(sqlite)) tolerateCut(sqlite);
    addStandIns(sqlite, formatOf(sqlite));
    sqlite.exec("PRAGMA query_only = on");
  });
}

function connectWriter(path: string, file: Stats | undefined): DatabaseSync {
  if (!file) Deno.mkdirSync(dirname(path), { recursive: true });
  else if (statOf(`${path}-wal`)?.size) {
    // Look first, since a writable connection would fold another program's WAL into its file.
    using reader = openUnchanging(path);
    formatOf(reader);
  }
  return prepared(openWritable(path), (sqlite) => {
    const format = formatOf(sqlite);
    if (file && file.size <= CHECKED_BYTES) refuseDamaged(sqlite);
    // The WAL comes first, so that readers can pass over a migration that was cut short.
    useWal(sqlite);
    if (format < MIGRATIONS.length) migrate(sqlite);
  });
}

function prepared(sqlite: DatabaseSync, prepare: (sqlite: DatabaseSync) => void): DatabaseSync {
  try {
    prepare(sqlite);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function open(location: string, readOnly = false): DatabaseSync {
  const options = {
    readOnly,
    timeout: PATIENCE_MS,
    // Triggers delete a session's rows, so each insert can be spared a look-up.
    enableForeignKeyConstraints: false,
    // It guards against SQL from strangers, of which none is run, and would undo `tolerateCut`.
    defensive: false,
  };
  return new DatabaseSync(location, options);
}

/** Throws unless the file can be written. Only a write shows that, so one is begun and undone. */
function openWritable(path: string): DatabaseSync {
  // The system lets root write to any file, but a file is made read-only for a reason.
  const file = statOf(path);
  if (file && !(file.mode & 0o222)) throw new StorageError(READ_ONLY);
  return prepared(open(path), (sqlite) => {
    try {
      sqlite.exec("PRAGMA busy_timeout = 0; BEGIN; PRAGMA user_version = 0");
    } catch (error) {
      if (reasonOf(error) !== BUSY) throw error;
    } finally {
      if (sqlite.isTransaction) sqlite.exec("ROLLBACK");
    }
    sqlite.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`);
  });
}

/** A connection that changes neither the file nor its WAL, and leaves no new WAL beside it. */
function openUnchanging(path: string): DatabaseSync {
  // A writable connection would fold this WAL into the file as it closed.
  if (statOf(`${path}-wal`)?.size) return open(path, true);
  // It would also undo the write that left this journal.
  if (statOf(`${path}-journal`)) return openAsItLies(path);
  try {
    // To lock the file SQLite makes an empty WAL, which only a writable connection clears away.
    return openWritable(path);
  } catch {
    // Reading needs neither the right to write nor room on the disk.
    return openAsItLies(path);
  }
}

/** Takes no locks and makes no files, so it is only for a file that nothing is writing to. */
function openAsItLies(path: string): DatabaseSync {
  try {
    return open(`${pathToFileURL(path)}?immutable=1`, true);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotCapable)) throw error;
  }
  // Deno allows that form of name only with full permissions, so read a copy in memory. Bytes 18
  // and 19 of the header ask for a WAL, which such a copy cannot have.
  const bytes = Deno.readFileSync(path).fill(1, 18, 20);
  return prepared(open(":memory:"), (sqlite) => sqlite.deserialize(bytes));
}

/** SQLite calls such a file damaged before it has read anything. */
function isCut(sqlite: DatabaseSync): boolean {
  try {
    sqlite.exec("PRAGMA user_version");
    return false;
  } catch (error) {
    return reasonOf(error) === DAMAGED;
  }
}

function refuseDamaged(sqlite: DatabaseSync): void {
  if (sqlite.prepare("PRAGMA quick_check(1)").get()!.quick_check !== "ok") {
    throw new StorageError(DAMAGED);
  }
}

function useWal(sqlite: DatabaseSync): void {
  // Changing the journal mode ignores the busy timeout.
  for (const deadline = Date.now() + PATIENCE_MS;; sleep(5)) {
    try {
      return sqlite.exec(`PRAGMA journal_mode = wal; PRAGMA synchronous = NORMAL;
        PRAGMA wal_autocheckpoint = ${WAL_PAGES}`);
    } catch (error) {
      if (reasonOf(error) !== BUSY || Date.now() > deadline) throw error;
    }
  }
}

/** Copies a database to a new file that needs no WAL. */
export async function copy(sqlite: DatabaseSync, path: string): Promise<void> {
  // All pages in one go, since another process's write in between would restart the copy.
  await backup(sqlite, path, { rate: 2 ** 31 - 1 });
  using made = open(path);
  made.exec("PRAGMA journal_mode = delete");
}
