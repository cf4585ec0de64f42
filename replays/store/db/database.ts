import type {
  DatabaseSync,
  SQLInputValue,
  StatementResultingChanges,
  StatementSync,
} from "node:sqlite";
import { connect, copy, type Mode, PATIENCE_MS, WAL_PAGES } from "./connect.ts";
import { DatabaseError, isQueryBug } from "./errors.ts";
import { FileWatch } from "./file-watch.ts";

/** A connection to a reprise database. Every failure of the file is a {@link DatabaseError}. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #watch: FileWatch | undefined;
  readonly #statements = new Map<string, StatementSync>();

  constructor(readonly path: string, mode: Mode) {
    try {
      this.#sqlite = connect(path, mode);
    } catch (cause) {
      throw new DatabaseError(path, cause);
    }
    if (mode === "write" && path !== ":memory:") this.#watch = new FileWatch(this.#sqlite);
  }

  all<T>(sql: string, ...values: SQLInputValue[]): T[] {
    return this.#guard(() => this.#prepare(sql).all(...values) as T[]);
  }

  get<T>(sql: string, ...values: SQLInputValue[]): T | undefined {
    return this.all<T>(sql, ...values)[0];
  }

  /** Visits a query's rows one by one, so that those before a failure are not lost. */
  each<T>(sql: string, values: SQLInputValue[], visit: (row: T) => void): void {
    this.#guard(() => {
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

  /** Runs `work` as one write that happens whole or not at all, or as part of one that is open. */
  transaction<T>(work: () => T): T {
    if (this.#sqlite.isOpen && this.#sqlite.isTransaction) return work();
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      // A full disk has rolled back already.
      if (this.#sqlite.isTransaction) this.#guard(() => this.#sqlite.exec("ROLLBACK"));
    }
  }

  /**
   * Runs `work`, which gives up after `ms` if another writer holds the database, and leaves it to
   * that writer to copy the WAL into the file.
   */
  withBusyTimeout<T>(ms: number, work: () => T): T {
    const allow = (ms: number, pages: number): void =>
      this.#sqlite.exec(`PRAGMA busy_timeout = ${ms}; PRAGMA wal_autocheckpoint = ${pages}`);
    allow(ms, 1.5 * WAL_PAGES);
    try {
      return work();
    } finally {
      allow(PATIENCE_MS, WAL_PAGES);
    }
  }

  /** The size of the database, with what is still in the WAL. */
  get bytes(): number {
    const [pages, size] = ["page_count", "page_size"]
      .map((name) => this.get<Record<string, number>>(`PRAGMA ${name}`)![name]);
    return pages * size;
  }

  /** Before 3.51.3, two writers could very rarely corrupt SQLite's write-ahead log. */
  get hasWalBug(): boolean {
    const { version } = this.get<{ version: string }>("SELECT sqlite_version() version")!;
    const [, minor, patch] = version.split(".").map(Number);
    return minor < 51 || (minor === 51 && patch < 3);
  }

  /** Copies the database, as it is at one moment, to a new file. */
  copyTo(path: string): Promise<void> {
    return copy(this.#sqlite, path);
  }

  [Symbol.dispose](): void {
    if (!this.#sqlite.isOpen) return;
    this.#watch?.stop();
    this.#sqlite.close();
  }

  #write(sql: string, values: SQLInputValue[]): StatementResultingChanges {
    return this.#guard(() => {
      const result = this.#prepare(sql).run(...values);
      // Whatever was just committed to a file that has gone is not saved.
      if (!this.#sqlite.isTransaction) this.#watch?.requireInPlace();
      return result;
    });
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
      throw isQueryBug(cause) ? cause : new DatabaseError(this.path, cause);
    }
  }
}
