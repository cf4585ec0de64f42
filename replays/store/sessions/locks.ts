// Session locks, which let only one process at a time append to an unfinished session. A lock is a
// row of the `holds` table, and expires unless it is renewed.

import type { Game } from "../../../games/core/game.ts";
import { StorageError } from "../../session/errors.ts";
import type { Log } from "../../session/log.ts";
import { playerEntries } from "../../session/seats.ts";
import { currentName } from "../club/renames.ts";
import { letOtherWritersIn } from "../db/connect.ts";
import type { Database } from "../db/database.ts";
import { type Hold, type HolderKind, isInForce, newHolder, parseHolder } from "./holders.ts";
import { saveSlice } from "./sessions.ts";

const RENEW_MS = 1500;
const EXPIRY_MS = 5000;
/** How long a write during play waits for another writer, which is too short to notice. */
export const PLAY_BUSY_TIMEOUT_MS = 8;

const WRITE_LOCK = "INSERT OR REPLACE INTO holds SELECT key, ?, ? FROM sessions WHERE id = ?";

/** Returns a session's lock, even if it has expired. */
function lockOn(db: Database, id: string): Hold | undefined {
  const sql =
    "SELECT holder, until_ms untilMs FROM sessions JOIN holds ON session = key WHERE id = ?";
  return db.get(sql, id);
}

/** Whether a session has an unexpired lock whose process is not known to have exited. */
export function isLocked(db: Database, id: string): boolean {
  return lockedBy(db, id) !== undefined;
}

/** Returns the kind of process that is playing a session, or undefined if none is. */
export function lockedBy(db: Database, id: string): HolderKind | undefined {
  const lock = lockOn(db, id);
  return lock && isInForce(lock, EXPIRY_MS) ? parseHolder(lock.holder).kind : undefined;
}

/**
 * The session locks of one terminal game or one server. They are renewed until this is disposed of.
 */
export class SessionLock {
  readonly #timer = setInterval(() => this.#renew(), RENEW_MS);

  constructor(readonly db: Database, readonly holder: string = newHolder("terminal")) {}

  /**
   * Locks a session. Returns false if it is locked by someone else, or does not exist. Load the
   * session only after locking it, or the log may be out of date.
   */
  take(id: string): boolean {
    return this.db.transaction(() =>
      (this.has(id) || !isLocked(this.db, id)) && this.#writeLock(id)
    );
  }

  /**
   * Whether this object owns the lock. An expired lock counts, unless someone else has taken it.
   */
  has(id: string): boolean {
    return lockOn(this.db, id)?.holder === this.holder;
  }

  /**
   * Appends the unsaved steps of `log`. If `isNew`, the first save creates and locks the session.
   * Returns false, without writing more, if someone else has taken the lock, or if the session or
   * its player has been deleted.
   */
  save(game: Game, log: Log, isNew: boolean): boolean {
    for (;; letOtherWritersIn()) {
      const steps = this.db.transaction(() => {
        if (this.has(log.id)) return saveSlice(this.db, game, log).steps;
        if (isNew) return this.#saveNew(game, log);
      });
      if (steps === undefined || steps >= log.steps) return steps !== undefined;
      isNew = false;
    }
  }

  release(id: string): void {
    this.#tryRun(
      "DELETE FROM holds WHERE holder = ? AND session = (SELECT key FROM sessions WHERE id = ?)",
      this.holder,
      id,
    );
  }

  releaseAll(): void {
    this.#tryRun("DELETE FROM holds WHERE holder = ?", this.holder);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.releaseAll();
  }

  /**
   * Stores and locks a new session, and returns the number of steps stored. Its players may have
   * been renamed since they logged in, so their names are updated in `log`. Returns undefined if a
   * player was removed, or if the session already exists.
   */
  #saveNew(game: Game, log: Log): number | undefined {
    if (this.db.get("SELECT 1 FROM sessions WHERE id = ?", log.id)) return;
    for (const named of playerEntries(log)) {
      if (named.city === null) continue;
      const current = currentName(this.db, { name: named.player, city: named.city }, log.startedMs);
      if (!current) return;
      Object.assign(named, { player: current.name, city: current.city });
    }
    const { steps } = saveSlice(this.db, game, log);
    this.#writeLock(log.id);
    return steps;
  }

  #writeLock(id: string): boolean {
    return this.db.run(WRITE_LOCK, this.holder, Date.now() + EXPIRY_MS, id) > 0;
  }

  #renew(): void {
    this.#tryRun(
      "UPDATE holds SET until_ms = ? WHERE holder = ?",
      Date.now() + EXPIRY_MS,
      this.holder,
    );
  }

  /** Runs a statement and ignores storage errors. At worst a lock expires, which loses no data. */
  #tryRun(sql: string, ...values: (string | number)[]): void {
    try {
      this.db.withBusyTimeout(PLAY_BUSY_TIMEOUT_MS, () => this.db.run(sql, ...values));
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
  }
}
