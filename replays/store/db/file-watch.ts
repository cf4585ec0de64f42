import type { DatabaseSync } from "node:sqlite";
import { StorageError } from "../../session/errors.ts";
import { statOf } from "./connect.ts";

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
  #gone = false;

  constructor(sqlite: DatabaseSync) {
    this.#sqlite = sqlite;
    this.#files = ["", "-wal", "-shm"].map((suffix) => `${sqlite.location()}${suffix}`)
      .map((path) => ({ path, inode: inodeAt(path) }));
    Deno.unrefTimer(this.#timer);
  }

  requireInPlace(): void {
    this.#check();
    if (this.#gone) throw new StorageError("it was moved or deleted, or replaced by another file");
  }

  /** Stops watching and flushes the WAL. Must be called before the connection closes. */
  stop(): void {
    clearInterval(this.#timer);
    this.#check();
    // SQLite flushes the WAL only when the last connection closes, and not if that one is
    // read-only.
    this.#flushWal();
  }

  #check(): void {
    const [file, ...walFiles] = this.#files;
    if (this.#gone || inodeAt(file.path) === file.inode) return;
    this.#gone = true;
    // Remove the WAL and its index from the old path. The connection still has both open, so their
    // contents reach the original file, wherever it has moved to.
    for (const { path, inode } of walFiles) {
      if (inodeAt(path) === inode) ignoreErrors(() => Deno.removeSync(path));
    }
    this.#flushWal();
  }

  #flushWal(): void {
    ignoreErrors(() => this.#sqlite.exec("PRAGMA wal_checkpoint(PASSIVE)"));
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
