import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { messageOf, StorageError } from "../../games/errors.ts";
import { APPLICATION_ID, MIGRATIONS } from "./schema.ts";

const PATIENCE_MS = 30_000;
const FOREIGN = "it is not a reprise database, so it was left as it is";

/** SQLite's messages, and what they mean for the user. Its errors carry no reliable code. */
const CAUSES: [RegExp, string][] = [
  [/not a database/, FOREIGN],
  [/malformed|corrupt|no such (table|column)|too large/, "it is damaged"],
  [/disk is full|No space/, "the disk is full"],
  [/disk I\/O/, "the disk is full or failing"],
  [/readonly|Read-only/, "it is read-only"],
  [/locked|busy/, "another program keeps it busy"],
  [/unable to open|[Pp]ermission denied/, "it cannot be opened; check its path and permissions"],
];

export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** The file as it lies on disk: SQLite takes no lock, reads no WAL and writes nothing. */
function openFrozen(path: string): DatabaseSync {
  return new DatabaseSync(`${pathToFileURL(resolve(path))}?immutable=1`, { readOnly: true });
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

/** A connection to a reprise database. Every failure is a {@link StorageError}. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** Reading creates nothing: a missing file reads as an empty database. */
  constructor(readonly path: string, mode: "read" | "write") {
    this.#sqlite = this.#guard(() => {
      const exists = existsSync(path);
      if (exists) refuseForeign(path);
      if (mode === "read" && !(exists && Deno.statSync(path).size)) return connect(":memory:");
      if (!exists) Deno.mkdirSync(dirname(path), { recursive: true });
      try {
        return connect(path, mode);
      } catch (error) {
        // On read-only media SQLite cannot make the WAL's index, but without a WAL it needs none.
        const frozen = /readonly|unable to open/.test(messageOf(error)) &&
          !existsSync(`${path}-wal`);
        if (mode === "write" || !frozen) throw error;
        const sqlite = openFrozen(path);
        versionOf(sqlite);
        return sqlite;
      }
    });
  }

  all<T>(sql: string, ...values: SQLInputValue[]): T[] {
    return this.#guard(() => this.#prepare(sql).all(...values) as T[]);
  }

  get<T>(sql: string, ...values: SQLInputValue[]): T | undefined {
    return this.all<T>(sql, ...values)[0];
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return this.#guard(() => Number(this.#prepare(sql).run(...values).changes));
  }

  /** Returns the new row's key. */
  insert(sql: string, ...values: SQLInputValue[]): number {
    return this.#guard(() => Number(this.#prepare(sql).run(...values).lastInsertRowid));
  }

  /** Runs `work` on one snapshot, or as one write that happens whole or not at all. */
  transaction<T>(mode: "read" | "write", work: () => T): T {
    this.run(mode === "write" ? "BEGIN IMMEDIATE" : "BEGIN");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      // A full disk has rolled back already.
      if (this.#sqlite.isTransaction) this.run("ROLLBACK");
    }
  }

  /** Runs `work`, which gives up after `ms` if another writer holds the database. */
  impatiently(ms: number, work: () => void): void {
    this.#sqlite.exec(`PRAGMA busy_timeout = ${ms}`);
    try {
      work();
    } finally {
      this.#sqlite.exec(`PRAGMA busy_timeout = ${PATIENCE_MS}`);
    }
  }

  [Symbol.dispose](): void {
    if (this.#sqlite.isOpen) this.#sqlite.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#sqlite.prepare(sql));
    return statement;
  }

  #guard<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      const message = messageOf(cause);
      const reason = CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? message;
      throw new StorageError(`cannot use the database ${this.path}: ${reason}`, { cause });
    }
  }
}

/** Looks before connecting, since a connection would fold another program's WAL into its file. */
function refuseForeign(path: string): void {
  if (Deno.statSync(path).isDirectory) throw new StorageError("it is a folder");
  using sqlite = openFrozen(path);
  try {
    versionOf(sqlite);
  } catch (error) {
    // Without a lock, a file that is being written can look damaged. `connect` will tell.
    if (error instanceof StorageError) throw error;
  }
}

function connect(path: string, mode: "read" | "write" = "write"): DatabaseSync {
  // Deleting a session deletes its rows itself, which spares each insert a look-up.
  const options = { timeout: PATIENCE_MS, enableForeignKeyConstraints: false };
  const sqlite = new DatabaseSync(path === ":memory:" ? path : resolve(path), options);
  try {
    if (versionOf(sqlite) < MIGRATIONS.length) {
      sqlite.exec("BEGIN IMMEDIATE");
      // Another process may have got there first.
      for (const migration of MIGRATIONS.slice(versionOf(sqlite))) sqlite.exec(migration);
      sqlite.exec(`PRAGMA application_id = ${APPLICATION_ID};
        PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
    }
    if (mode === "write") useWal(sqlite);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function useWal(sqlite: DatabaseSync): void {
  // Changing the journal mode ignores the busy timeout.
  for (const deadline = Date.now() + PATIENCE_MS;; sleep(5)) {
    try {
      return sqlite.exec(
        "PRAGMA journal_mode = wal; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000",
      );
    } catch (error) {
      if (!/locked|busy/.test(messageOf(error)) || Date.now() > deadline) throw error;
    }
  }
}
