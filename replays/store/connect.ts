// From a path to a SQLite connection, without harm to a file that cannot or must not be written.

import { type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../games/errors.ts";
import { StorageError } from "../errors.ts";
import { APPLICATION_ID, MIGRATIONS } from "./schema.ts";

export type Mode = "read" | "write";

/** How long a connection waits for another writer. */
export const PATIENCE_MS = 30_000;
/** The pages that gather in the WAL before a commit copies them into the file. */
export const WAL_PAGES = 4000;
/** The largest file that is checked whole before it is written to, which takes about 10 ms. */
const CHECKED_BYTES = 2 ** 20;

const FOREIGN = "it is not a reprise database, so it was left as it is";
const DAMAGED = "it is damaged";
const READ_ONLY = "it is read-only";
const BUSY = /locked|busy/;

/** SQLite's and the system's messages, and what they mean. The errors carry no reliable code. */
const CAUSES: [RegExp, string][] = [
  [/not a database/, FOREIGN],
  [/malformed|corrupt|no such (table|column)|too large|unsupported file format/, DAMAGED],
  [/disk is full|No space/, "the disk is full"],
  [/disk I\/O/, "the disk is full or failing"],
  [/readonly|Read-only/, READ_ONLY],
  [BUSY, "another program keeps it busy"],
  [/unable to open|denied|not a directory/i, "it cannot be opened; check its path and permissions"],
];

/** What went wrong with a database, in the user's terms. */
export function troubleOf(error: unknown): string {
  const message = messageOf(error);
  return CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? message;
}

export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function statOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

/** Reading creates nothing: a missing or blank file reads as an empty database. */
export function connect(path: string, mode: Mode): DatabaseSync {
  if (path === ":memory:") return empty();
  const file = statOf(path);
  if (file?.isDirectory()) throw new StorageError("it is a folder");
  // SQLite would take a file of one byte for an empty one.
  if (file && (!file.isFile() || file.size === 1)) throw new StorageError(FOREIGN);
  const version = file?.size ? peekVersion(path) : 0;
  if (version === 0 && mode === "read") return empty();
  if (!file) Deno.mkdirSync(dirname(path), { recursive: true });
  try {
    // The system lets root write to any file, but a file is made read-only for a reason.
    if (file && !(file.mode & 0o222)) throw new StorageError(READ_ONLY);
    return openWritable(resolve(path), (sqlite) => {
      refuseUnwritable(sqlite);
      if (mode === "write" && file && file.size <= CHECKED_BYTES) refuseDamaged(sqlite);
      migrate(sqlite);
      if (mode === "write") useWal(sqlite);
    });
  } catch (error) {
    if (mode === "write") throw error;
    // Reading needs neither the right to write nor room on the disk.
    return prepared(openReadOnly(path), versionOf);
  }
}

function empty(): DatabaseSync {
  return openWritable(":memory:", migrate);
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

function openWritable(location: string, prepare: (sqlite: DatabaseSync) => void): DatabaseSync {
  // A trigger deletes a session's rows, so each insert can be spared a look-up.
  return prepared(new DatabaseSync(location, { enableForeignKeyConstraints: false }), prepare);
}

/**
 * Changes neither the file nor its WAL. Where there is no WAL it takes the file as it lies, without
 * locks, since SQLite would otherwise make a WAL and an index of it, and leave them behind.
 */
function openReadOnly(path: string): DatabaseSync {
  const real = Deno.realPathSync(path);
  const location = statOf(`${real}-wal`)?.size ? real : `${pathToFileURL(real)}?immutable=1`;
  return new DatabaseSync(location, { readOnly: true, timeout: PATIENCE_MS });
}

/** The schema version, which is 0 for an empty file. Throws unless this release can use it. */
function versionOf(sqlite: DatabaseSync): number {
  const { owner, version, tables } = sqlite.prepare(`
    SELECT application_id owner, user_version version, (SELECT count(*) FROM sqlite_schema) tables
    FROM pragma_application_id, pragma_user_version`).get() as Record<string, number>;
  if (owner === APPLICATION_ID ? version < 1 : owner || version || tables) {
    throw new StorageError(FOREIGN);
  }
  if (version > MIGRATIONS.length) {
    throw new StorageError(
      `it is from a newer reprise (format ${version}; this one reads up to ${MIGRATIONS.length}), ` +
        "so it was left as it is",
    );
  }
  return version;
}

/** Looks first, since a writable connection would fold another program's WAL into its file. */
function peekVersion(path: string): number | undefined {
  try {
    using sqlite = openReadOnly(path);
    return versionOf(sqlite);
  } catch (error) {
    // Without a lock, a file that is being written can look damaged. A real connection will tell.
    if (error instanceof StorageError) throw error;
  }
}

/** Only a write shows whether SQLite may write, so this begins one and takes it back. */
function refuseUnwritable(sqlite: DatabaseSync): void {
  try {
    sqlite.exec("BEGIN; PRAGMA user_version = 0");
  } catch (error) {
    if (!BUSY.test(messageOf(error))) throw error;
  } finally {
    if (sqlite.isTransaction) sqlite.exec("ROLLBACK");
  }
  sqlite.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`);
}

function refuseDamaged(sqlite: DatabaseSync): void {
  if (sqlite.prepare("PRAGMA quick_check(1)").get()!.quick_check !== "ok") {
    throw new StorageError(DAMAGED);
  }
}

function migrate(sqlite: DatabaseSync): void {
  if (versionOf(sqlite) === MIGRATIONS.length) return;
  sqlite.exec("BEGIN IMMEDIATE");
  // Another process may have got there first.
  for (const migration of MIGRATIONS.slice(versionOf(sqlite))) sqlite.exec(migration);
  sqlite.exec(`PRAGMA application_id = ${APPLICATION_ID};
    PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
}

function useWal(sqlite: DatabaseSync): void {
  // Changing the journal mode ignores the busy timeout.
  for (const deadline = Date.now() + PATIENCE_MS;; sleep(5)) {
    try {
      return sqlite.exec(`PRAGMA journal_mode = wal; PRAGMA synchronous = NORMAL;
        PRAGMA wal_autocheckpoint = ${WAL_PAGES}`);
    } catch (error) {
      if (!BUSY.test(messageOf(error)) || Date.now() > deadline) throw error;
    }
  }
}
