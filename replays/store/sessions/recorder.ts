import { StorageError } from "../../session/errors.ts";
import type { SessionEngine } from "../../session/engine.ts";
import type { SessionLock } from "./locks.ts";
import { deleteSession } from "./sessions.ts";

/** Leaves time for a few retries within the promised quarter of a second. */
const PERIOD_MS = 100;
const RETRY_MS = 25;
/** The longest that a game waits for another writer. */
const PATIENCE_MS = 8;

/**
 * Saves a session while it is played, and holds it meanwhile. Trouble with the database never holds
 * up the game. `onLost` is called if another process takes the session, or it is deleted.
 */
export class Recorder {
  /** Whether it was stored before this recorder began, and is being continued. */
  readonly #continues: boolean;
  #saved: number;
  /** The ids that it may be stored under, the latest last. An undo gives a branch a new one. */
  readonly #ids: string[];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly lock: SessionLock,
    readonly session: SessionEngine,
    readonly onLost: () => void,
  ) {
    this.#continues = lock.has(session.id);
    this.#ids = [session.id];
    this.#saved = this.#continues ? session.steps : -1;
    this.#timer = setTimeout(() => this.save(), PERIOD_MS);
  }

  /** Saves now if it can. The session keeps its whole log, so a later try makes up for a miss. */
  save(): void {
    clearTimeout(this.#timer);
    const { log } = this.session;
    try {
      if (this.#saved < log.steps || log.id !== this.#ids[0]) {
        if (!this.lock.db.withBusyTimeout(PATIENCE_MS, () => this.#write())) return this.onLost();
        this.#saved = log.steps;
      }
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
    this.#timer = setTimeout(() => this.save(), this.#saved < log.steps ? RETRY_MS : PERIOD_MS);
  }

  /** The last save, which waits its turn and throws if it fails. False if the session is lost. */
  finish(): boolean {
    clearTimeout(this.#timer);
    return this.#write();
  }

  /** Takes a new session out again. One that is continued keeps what has been saved. */
  discard(): void {
    clearTimeout(this.#timer);
    if (this.#saved >= 0 && !this.#continues) deleteSession(this.lock.db, this.session.id);
  }

  /** Stored rows never change. After an undo, the old branch goes once the new one is whole. */
  #write(): boolean {
    const { lock, session: { game, log } } = this, ids = this.#ids;
    if (log.id !== ids.at(-1)) {
      ids.push(log.id);
      this.#saved = -1;
    }
    if (!lock.save(game, log, this.#saved < 0)) return false;
    for (; ids.length > 1; ids.shift()) if (lock.has(ids[0])) deleteSession(lock.db, ids[0]);
    return true;
  }
}
