// Opens SQLite connections, taking care not to modify a file that cannot or must not be written.

import { type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { StorageError } from "../../session/errors.ts";
import { BUSY, DAMAGED, FOREIGN, READ_ONLY, reasonOf } from "./errors.ts";
import { addMissingTables, formatOf, migrate, tolerateTruncation } from "./migrate.ts";
import { MIGRATIONS } from "./schema.ts";

/** `salvage` is like `read`, but also accepts a truncated file. */
export type Mode = "read" | "salvage" | "write";

/** How long a connection waits for another writer. */
export const BUSY_TIMEOUT_MS = 30_000;
/** The size of the WAL, in pages, at which a commit copies it into the database file. */
export const WAL_CHECKPOINT_PAGES = 4000;
/** Files up to this size are checked for damage when opened for writing. That takes about 10 ms. */
const MAX_CHECKED_BYTES = 2 ** 20;
/** Migrating a file of this size may take a second or more. */
const SLOW_MIGRATION_BYTES = 50 * 2 ** 20;

export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Pauses between two commits of a long write, so that a waiting writer can take the lock. */
export function letOtherWritersIn(): void {
  sleep(3);
}

export function statOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

/**
 * Opens the database at `path`. Write mode creates or migrates it as needed. The other modes create
 * nothing, and treat a missing or empty file as an empty database. `note` is given what the
 * user should know about a migration.
 */
export function connect(path: string, mode: Mode, note?: (message: string) => void): DatabaseSync {
  if (path === ":memory:") return setUpOrClose(open(path), migrate);
  const file = statOf(path);
  if (file?.isDirectory()) throw new StorageError("it is a folder");
  // SQLite would mistake a one-byte file for an empty database.
  if (file && (!file.isFile() || file.size === 1)) throw new StorageError(FOREIGN);
  // Symbolic links are resolved because SQLite keeps the WAL beside the real file.
  const real = file ? Deno.realPathSync(resolve(path)) : resolve(path);
  if (mode === "write") return connectWriter(real, file, note);
  return setUpOrClose(file?.size ? openForReading(real) : open(":memory:"), (sqlite) => {
    if (mode === "salvage" && isTruncated(sqlite)) tolerateTruncation(sqlite);
    addMissingTables(sqlite, formatOf(sqlite));
    sqlite.exec("PRAGMA query_only = on");
  });
}

function connectWriter(
  path: string,
  file: Stats | undefined,
  note?: (message: string) => void,
): DatabaseSync {
  if (!file) Deno.mkdirSync(dirname(path), { recursive: true });
  else if (statOf(`${path}-wal`)?.size) {
    // Check read-only that the database is reprise's. A writable connection would merge another
    // program's WAL into that program's file.
    using reader = openForReading(path);
    formatOf(reader);
  }
  return setUpOrClose(openWritable(path), (sqlite) => {
    const format = formatOf(sqlite);
    if (file && file.size <= MAX_CHECKED_BYTES) refuseDamaged(sqlite);
    // WAL mode is set before migrating, so that readers can ignore an interrupted migration.
    useWal(sqlite);
    sqlite.exec("PRAGMA secure_delete = on");
    if (format === MIGRATIONS.length) return;
    if (file && file.size >= SLOW_MIGRATION_BYTES) {
      note?.(
        `Upgrading ${path} to this release's format. That is done once, and may take a minute.`,
      );
    }
    migrate(sqlite, note);
  });
}

function setUpOrClose(sqlite: DatabaseSync, setUp: (sqlite: DatabaseSync) => void): DatabaseSync {
  try {
    setUp(sqlite);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function open(location: string, readOnly = false): DatabaseSync {
  const options = {
    readOnly,
    timeout: BUSY_TIMEOUT_MS,
    // Triggers delete a session's rows, so inserts can skip the foreign key look-up.
    enableForeignKeyConstraints: false,
    // Defensive mode guards against untrusted SQL, which is never run here, and it would stop
    // `tolerateTruncation` from working.
    defensive: false,
  };
  return new DatabaseSync(location, options);
}

/**
 * Opens a file, and throws if it is not writable. The only way to find out is to start a write,
 * which is then rolled back.
 */
function openWritable(path: string): DatabaseSync {
  // Root can write to any file, so check the permission bits to respect a read-only one.
  const file = statOf(path);
  if (file && !(file.mode & 0o222)) throw new StorageError(READ_ONLY);
  return setUpOrClose(open(path), (sqlite) => {
    try {
      sqlite.exec("PRAGMA busy_timeout = 0; BEGIN; PRAGMA user_version = 0");
    } catch (error) {
      if (reasonOf(error) !== BUSY) throw error;
    } finally {
      if (sqlite.isTransaction) sqlite.exec("ROLLBACK");
    }
    sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  });
}

/** Opens a file without changing it or its WAL, and without leaving a new WAL behind. */
function openForReading(path: string): DatabaseSync {
  // A writable connection would merge this WAL into the file on closing.
  if (statOf(`${path}-wal`)?.size) return open(path, true);
  // A writable connection would roll back the write that left this journal.
  if (statOf(`${path}-journal`)) return openImmutable(path);
  try {
    // SQLite creates an empty WAL to lock the file, and only a writable connection removes it.
    return openWritable(path);
  } catch {
    // Reading must also work without write permission, and on a full disk.
    return openImmutable(path);
  }
}

/**
 * Opens a file without locking it or creating other files. Safe only if nothing is writing to it.
 */
function openImmutable(path: string): DatabaseSync {
  try {
    return open(`${pathToFileURL(path)}?immutable=1`, true);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotCapable)) throw error;
  }
  // Deno allows URI file names only with full permissions, so read an in-memory copy instead.
  // Header bytes 18 and 19 select WAL mode, which an in-memory copy cannot use, so they are reset.
  const bytes = Deno.readFileSync(path).fill(1, 18, 20);
  return setUpOrClose(open(":memory:"), (sqlite) => sqlite.deserialize(bytes));
}

/** Detects a truncated file, which SQLite reports as damaged on the very first statement. */
function isTruncated(sqlite: DatabaseSync): boolean {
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
  for (const deadline = performance.now() + BUSY_TIMEOUT_MS;; sleep(5)) {
    try {
      // A file that had no WAL, such as a backup, gets one only at the next read. `FileWatch` must
      // find it there.
      return sqlite.exec(`PRAGMA journal_mode = wal; PRAGMA synchronous = NORMAL;
        PRAGMA wal_autocheckpoint = ${WAL_CHECKPOINT_PAGES}; PRAGMA user_version`);
    } catch (error) {
      if (reasonOf(error) !== BUSY || performance.now() > deadline) throw error;
    }
  }
}

/** Copies a database to a new file that needs no WAL. */
export async function copy(sqlite: DatabaseSync, path: string): Promise<void> {
  // Copy all pages in one step, because another process's write between steps restarts the copy.
  await backup(sqlite, path, { rate: 2 ** 31 - 1 });
  using target = open(path);
  target.exec("PRAGMA journal_mode = delete");
}
