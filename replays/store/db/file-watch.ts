import type { DatabaseSync } from "node:sqlite";
import { StorageError } from "../../session/errors.ts";
import { BUSY_TIMEOUT_MS, statOf } from "./connect.ts";
import { GONE } from "./errors.ts";

/** The polling interval. It is shorter than the time that another command takes to start. */
const PERIOD_MS = 50;

/**
 * Detects when a database that is open for writing is moved, deleted or replaced. Otherwise SQLite
 * would keep writing without an error, and its WAL would be applied to the next file at that path.
 */
export class FileWatch {
  readonly #sqlite: DatabaseSync;
  /** The database, its WAL and the WAL's index. */
  readonly #files: { path: string; inode: number | undefined }[];
  readonly #timer = setInterval(() => this.#check(), PERIOD_MS);
  readonly #gone = Promise.withResolvers<void>();
  #isGone = false;

  constructor(sqlite: DatabaseSync) {
    this.#sqlite = sqlite;
    this.#files = ["", "-wal", "-shm"].map((suffix) => `${sqlite.location()}${suffix}`)
      .map((path) => ({ path, inode: inodeAt(path) }));
    Deno.unrefTimer(this.#timer);
  }

  get gone(): Promise<void> {
    return this.#gone.promise;
  }

  get isGone(): boolean {
    return this.#isGone;
  }

  requireInPlace(): void {
    this.#check(this.#files.slice(0, 2));
    if (this.#isGone) throw new StorageError(GONE);
  }

  /** Stops watching and flushes the WAL. Must be called before the connection closes. */
  stop(): void {
    clearInterval(this.#timer);
    this.#check();
    // SQLite flushes the WAL only when the last connection closes, and not if that one is
    // read-only. A WAL that has lost its name has no later chance, so then readers are waited for.
    if (this.#isGone) {
      ignoreErrors(() => this.#sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`));
    }
    this.#flushWal(this.#isGone ? "FULL" : "PASSIVE");
  }

  /**
   * The WAL counts too. If the file leaves and returns between two checks, another connection may
   * have noticed and removed the WAL.
   */
  #check(files = this.#files): void {
    if (this.#isGone || files.every(({ path, inode }) => inodeAt(path) === inode)) return;
    this.#isGone = true;
    this.#gone.resolve();
    // Remove the WAL and its index from the old path. The connection still has both open, so their
    // contents reach the original file, wherever it has moved to.
    for (const { path, inode } of this.#files.slice(1)) {
      if (inodeAt(path) === inode) ignoreErrors(() => Deno.removeSync(path));
    }
    this.#flushWal("PASSIVE");
  }

  #flushWal(mode: "PASSIVE" | "FULL"): void {
    ignoreErrors(() => this.#sqlite.exec(`PRAGMA wal_checkpoint(${mode})`));
  }
}

function inodeAt(path: string): number | undefined {
  return ignoreErrors(() => statOf(path)?.ino);
}

/**
 * Clean-up errors are ignored: they must not fail a finished command, or be thrown from a timer.
 */
function ignoreErrors<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
