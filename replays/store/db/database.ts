import type {
  DatabaseSync,
  SQLInputValue,
  StatementResultingChanges,
  StatementSync,
} from "node:sqlite";
import { StorageError } from "../../session/errors.ts";
import { BUSY_TIMEOUT_MS, connect, copy, type Mode, WAL_CHECKPOINT_PAGES } from "./connect.ts";
import { DatabaseError, GONE, isQueryBug } from "./errors.ts";
import { FileWatch } from "./file-watch.ts";

/**
 * A connection to a reprise database. Any problem with the file is thrown as a
 * {@link DatabaseError}.
 */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #watch: FileWatch | undefined;
  readonly #statements = new Map<string, StatementSync>();
  #busyTimeoutMs = BUSY_TIMEOUT_MS;
  #checkpointPages = WAL_CHECKPOINT_PAGES;

  constructor(readonly path: string, mode: Mode, note?: (message: string) => void) {
    try {
      this.#sqlite = connect(path, mode, note);
    } catch (cause) {
      throw new DatabaseError(path, cause);
    }
    if (mode === "write" && path !== ":memory:") this.#watch = new FileWatch(this.#sqlite);
  }

  all<T>(sql: string, ...values: SQLInputValue[]): T[] {
    return this.#wrapErrors(() => this.#prepare(sql).all(...values) as T[]);
  }

  get<T>(sql: string, ...values: SQLInputValue[]): T | undefined {
    return this.all<T>(sql, ...values)[0];
  }

  /** Visits a query's rows one by one, so that those before a failure are not lost. */
  each<T>(sql: string, values: SQLInputValue[], visit: (row: T) => void): void {
    this.#wrapErrors(() => {
      for (const row of this.#prepare(sql).iterate(...values)) visit(row as T);
    });
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#write(sql, values).changes);
  }

  /** Returns the new row's key. */
  insert(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#write(sql, values).lastInsertRowid);
  }

  /** Runs `work` in a write transaction. If a transaction is already open, `work` joins it. */
  transaction<T>(work: () => T): T {
    if (this.#sqlite.isOpen && this.#sqlite.isTransaction) return work();
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      // After some errors, such as a full disk, SQLite has already rolled back.
      if (this.#sqlite.isTransaction) this.#wrapErrors(() => this.#sqlite.exec("ROLLBACK"));
    }
  }

  /**
   * Runs `work` with a busy timeout of `ms`, so that it throws if another writer keeps the database
   * locked for longer. The WAL's size limit is raised meanwhile, so that the slow job of copying
   * the WAL into the file falls to the other writer.
   */
  withBusyTimeout<T>(ms: number, work: () => T): T {
    this.#configure(ms, 1.5 * this.#checkpointPages);
    try {
      return work();
    } finally {
      this.#configure(this.#busyTimeoutMs, this.#checkpointPages);
    }
  }

  /**
   * Suits the connection to a thread that must never stall. From now on it waits at most `ms` for
   * another writer, and leaves every checkpoint of the WAL to other connections.
   */
  avoidBlocking(ms: number): void {
    this.#configure(this.#busyTimeoutMs = ms, this.#checkpointPages = 0);
  }

  /** Resolves if the file is moved, deleted or replaced. Only a writing connection notices. */
  get gone(): Promise<void> {
    return this.#watch?.gone ?? new Promise(() => {});
  }

  /** A number that changes whenever another connection commits. */
  get dataVersion(): number {
    return this.get<{ data_version: number }>("PRAGMA data_version")!.data_version;
  }

  /** The size of the database, including pages that are still in the WAL. */
  get bytes(): number {
    const [pages, size] = ["page_count", "page_size"]
      .map((name) => this.get<Record<string, number>>(`PRAGMA ${name}`)![name]);
    return pages * size;
  }

  /** Whether SQLite is older than 3.51.3, where two writers can very rarely corrupt the WAL. */
  get hasWalBug(): boolean {
    const { version } = this.get<{ version: string }>("SELECT sqlite_version() version")!;
    return version.localeCompare("3.51.3", "en", { numeric: true }) < 0;
  }

  /** Copies a snapshot of the database to a new file. */
  copyTo(path: string): Promise<void> {
    return copy(this.#sqlite, path);
  }

  [Symbol.dispose](): void {
    if (!this.#sqlite.isOpen) return;
    this.#watch?.stop();
    this.#sqlite.close();
  }

  #configure(busyTimeoutMs: number, checkpointPages: number): void {
    this.#wrapErrors(() =>
      this.#sqlite.exec(
        `PRAGMA busy_timeout = ${busyTimeoutMs}; PRAGMA wal_autocheckpoint = ${checkpointPages}`,
      )
    );
  }

  #write(sql: string, values: SQLInputValue[]): StatementResultingChanges {
    return this.#wrapErrors(() => {
      // Another program may be using the file in its new place, with a WAL of its own.
      if (this.#watch?.isGone) throw new StorageError(GONE);
      const result = this.#prepare(sql).run(...values);
      // A commit to a file that has been moved or deleted must not be reported as saved.
      if (!this.#sqlite.isTransaction) this.#watch?.requireInPlace();
      return result;
    });
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#sqlite.prepare(sql));
    return statement;
  }

  #wrapErrors<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw isQueryBug(cause) ? cause : new DatabaseError(this.path, cause);
    }
  }
}
