// Removes what deleted rows have left in a database file, while other programs go on using it.
//
// `secure_delete` zeroes a row where it is, but when SQLite moves rows between pages it may leave
// copies in a page's unused space. No SQL reaches those bytes except VACUUM, which copies the whole
// file and keeps writers out. So they are zeroed in the file itself. That is safe because SQLite
// never looks at them, and because it is done under the write lock with the WAL fully checkpointed,
// when nothing else can write to the file.

import { Buffer } from "node:buffer";
import { closeSync, fdatasyncSync, openSync, readSync } from "node:fs";
import { sleep } from "./connect.ts";
import { Database } from "./database.ts";
import { FreeSpace } from "./free-space.ts";
import { PAUSE_MS, TURN_MS } from "./short-transactions.ts";
import { checkpoint, READER_WAIT_MS, retryUntilTrue, tryToTruncateWal } from "./wal.ts";

/** Zeroing this many pages takes about a second. */
const MANY_PAGES = 10_000;
const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** Records that the file needs a scrub, in the transaction that deletes something. */
export function markScrubDue(db: Database): void {
  db.run("INSERT INTO scrubs_due DEFAULT VALUES");
}

/** Whether a scrub is needed and has not been completed. */
export function isScrubDue(db: Database): boolean {
  return db.get("SELECT 1 FROM scrubs_due") !== undefined;
}

/**
 * Zeroes the unused bytes of the file, and empties its WAL. The file is read once, with no lock,
 * and only pages that need it are written. `onSlow` is called first if there are many of those.
 */
export function scrub(db: Database, onSlow?: () => void): void {
  if (db.path === ":memory:") return;
  const { last } = db.get<{ last: number | null }>("SELECT max(key) last FROM scrubs_due")!;
  retryUntilTrue(db, () => tryToTruncateWal(db));
  {
    using scrubber = new Scrubber(db);
    if (scrubber.scan() >= MANY_PAGES) onSlow?.();
    scrubber.zeroPages();
  }
  retryUntilTrue(db, () => tryToTruncateWal(db));
  db.run("DELETE FROM scrubs_due WHERE key <= ?", last);
}

class Scrubber implements Disposable {
  /**
   * The descriptor of the database file. It is never closed, because closing any descriptor of a
   * file drops every POSIX lock that the process has on it, including SQLite's.
   */
  readonly #file: number;
  readonly #wal: number;
  /**
   * A second connection. It checkpoints during a turn, and holds a read transaction between turns,
   * so that every page that others change meanwhile can still be found in the WAL.
   */
  readonly #reader: Database;
  /** The numbers of the pages that are still to be zeroed. */
  #pages: number[] = [];
  /** How much of the WAL has been added to `#pages`. Its salt changes whenever it starts again. */
  #seen = { salt: "", frames: 0 };

  constructor(readonly db: Database) {
    const path = Deno.realPathSync(db.path);
    this.#file = openSync(path, "r+");
    this.#wal = openSync(`${path}-wal`, "r+");
    this.#reader = new Database(path, "write");
  }

  /** Finds the pages that need zeroing, and returns their number. */
  scan(): number {
    this.#beginReading();
    this.#pages = this.#takeTurn((space) => space).pagesToZero();
    return this.#pages.length;
  }

  zeroPages(): void {
    do {
      this.#takeTurn((space) => {
        const deadline = performance.now() + TURN_MS;
        while (this.#pages.length > 0 && performance.now() < deadline) {
          space.zero(this.#pages.pop()!);
        }
        // A connection would write the old bytes back from its cache. Any commit makes the others
        // drop their caches, and this one is told to.
        const { user_version } = this.db.get<Record<string, number>>("PRAGMA user_version")!;
        this.db.run(`PRAGMA user_version = ${user_version}`);
        this.db.run("PRAGMA shrink_memory");
      });
      fdatasyncSync(this.#file);
      sleep(PAUSE_MS);
    } while (this.#pages.length > 0);
  }

  [Symbol.dispose](): void {
    this.#reader[Symbol.dispose]();
    closeSync(this.#wal);
  }

  /** Runs `work` under the write lock, at a moment when the file itself holds every commit. */
  #takeTurn<T>(work: (space: FreeSpace) => T): T {
    let result!: T;
    retryUntilTrue(this.db, () => {
      // The checkpoint must wait for the disk too, and this leaves it little to wait for.
      fdatasyncSync(this.#wal);
      return this.db.transaction(() => {
        if (!this.#checkpoint()) return false;
        result = work(new FreeSpace(this.#file));
        return true;
      });
    });
    return result;
  }

  /** Copies the whole WAL into the file, or returns false if a reader of older data prevents it. */
  #checkpoint(): boolean {
    this.#reader.run("ROLLBACK");
    try {
      for (const deadline = performance.now() + READER_WAIT_MS;; sleep(2)) {
        const { frames, isComplete } = checkpoint(this.#reader, "PASSIVE");
        // SQLite gives no count while another connection is checkpointing.
        if (frames >= 0) this.#addChangedPages(frames);
        if (isComplete || performance.now() > deadline) return isComplete;
      }
    } finally {
      this.#beginReading();
    }
  }

  #beginReading(): void {
    this.#reader.run("BEGIN");
    this.#reader.get("SELECT 1 FROM sqlite_schema LIMIT 1");
  }

  /** Adds the pages that others have written, since SQLite may have moved old bytes into them. */
  #addChangedPages(frames: number): void {
    const bytes = Buffer.alloc(WAL_HEADER_BYTES);
    readSync(this.#wal, bytes, 0, WAL_HEADER_BYTES, 0);
    const pageSize = bytes.readUint32BE(8);
    const salt = bytes.toString("hex", 16, 24);
    const changed = new Set<number>();
    for (let frame = salt === this.#seen.salt ? this.#seen.frames : 0; frame < frames; frame++) {
      readSync(this.#wal, bytes, 0, 4, WAL_HEADER_BYTES + frame * (FRAME_HEADER_BYTES + pageSize));
      changed.add(bytes.readUint32BE(0));
    }
    for (const page of changed) this.#pages.push(page);
    this.#seen = { salt, frames };
  }
}
