import type { DatabaseSync } from "node:sqlite";
import { StorageError } from "../../session/errors.ts";
import { statOf } from "./connect.ts";

/** Less than another command takes to start. */
const PERIOD_MS = 50;

/**
 * Notices when a database that is open for writing is moved, deleted or replaced. SQLite would go on
 * writing and report nothing, and would leave its WAL to be applied to the next file at that path.
 */
export class FileWatch {
  readonly #sqlite: DatabaseSync;
  /** The database, its WAL and the WAL's index. */
  readonly #files: { path: string; inode: number | undefined }[];
  readonly #timer = setInterval(() => this.#look(), PERIOD_MS);
  #gone = false;

  constructor(sqlite: DatabaseSync) {
    this.#sqlite = sqlite;
    this.#files = ["", "-wal", "-shm"].map((end) => `${sqlite.location()}${end}`)
      .map((path) => ({ path, inode: inodeAt(path) }));
    Deno.unrefTimer(this.#timer);
  }

  requireInPlace(): void {
    this.#look();
    if (this.#gone) throw new StorageError("it was moved or deleted, or replaced by another file");
  }

  /** Call it before the connection closes. */
  stop(): void {
    clearInterval(this.#timer);
    this.#look();
    // Closing does this only for the last connection, and a read-only one cannot.
    this.#emptyWal();
  }

  #look(): void {
    const [file, ...beside] = this.#files;
    if (this.#gone || inodeAt(file.path) === file.inode) return;
    this.#gone = true;
    // The connection keeps both open, so the old file still gets what is in them, wherever it is.
    for (const { path, inode } of beside) {
      if (inodeAt(path) === inode) attempt(() => Deno.removeSync(path));
    }
    this.#emptyWal();
  }

  #emptyWal(): void {
    attempt(() => this.#sqlite.exec("PRAGMA wal_checkpoint(PASSIVE)"));
  }
}

function inodeAt(path: string): number | undefined {
  return attempt(() => statOf(path)?.ino);
}

/** Tidying up must not fail a command whose work is done, nor throw from a timer. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
