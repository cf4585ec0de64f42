import type { SessionEngine } from "../../session/engine.ts";
import { StorageError } from "../../session/errors.ts";
import { PLAY_BUSY_TIMEOUT_MS, type SessionLock } from "./locks.ts";
import { deleteSession } from "./sessions.ts";

/** The time between saves. It leaves room for retries within the 250 ms that a crash may lose. */
const PERIOD_MS = 100;
const RETRY_MS = 25;

/**
 * Saves a session while it is played, under its lock. A save that fails during play is retried
 * later, and only `finish` throws a storage error.
 * `onLost` is called if another process takes the lock, or the session is deleted.
 */
export class Recorder {
  /** Whether the session was already stored when this recorder was created. */
  readonly #isContinued: boolean;
  /** The number of steps saved so far, or -1 if the session has not been stored. */
  #savedSteps: number;
  /** The ids that the session may be stored under, latest last. An undo gives a branch a new id. */
  readonly #ids: string[];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly lock: SessionLock,
    readonly session: SessionEngine,
    readonly onLost: () => void,
  ) {
    this.#isContinued = lock.has(session.id);
    this.#ids = [session.id];
    this.#savedSteps = this.#isContinued ? session.steps : -1;
    this.#timer = setTimeout(() => this.save(), PERIOD_MS);
  }

  /**
   * Tries to save, and schedules the next save. The log is in memory, so a failure can be retried.
   */
  save(): void {
    clearTimeout(this.#timer);
    const { log } = this.session;
    try {
      if (this.#savedSteps < log.steps || log.id !== this.#ids[0]) {
        if (!this.lock.db.withBusyTimeout(PLAY_BUSY_TIMEOUT_MS, () => this.#write())) {
          return this.onLost();
        }
        this.#savedSteps = log.steps;
      }
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
    this.#timer = setTimeout(
      () => this.save(),
      this.#savedSteps < log.steps ? RETRY_MS : PERIOD_MS,
    );
  }

  /**
   * Makes the final save, with the full busy timeout, and throws if it fails. Returns false if the
   * session was deleted or its lock was lost.
   */
  finish(): boolean {
    clearTimeout(this.#timer);
    return this.#write();
  }

  /**
   * Stops saving, and deletes the session if it is new. A continued session keeps its saved steps.
   */
  discard(): void {
    clearTimeout(this.#timer);
    if (this.#savedSteps >= 0 && !this.#isContinued) deleteSession(this.lock.db, this.session.id);
  }

  /**
   * Writes the unsaved steps. Stored rows never change, so after an undo the branch is saved in
   * full under its new id, and only then is the old one deleted.
   */
  #write(): boolean {
    const { lock, session: { game, log } } = this;
    const ids = this.#ids;
    if (log.id !== ids.at(-1)) {
      ids.push(log.id);
      this.#savedSteps = -1;
    }
    if (!lock.save(game, log, this.#savedSteps < 0)) return false;
    for (; ids.length > 1; ids.shift()) if (lock.has(ids[0])) deleteSession(lock.db, ids[0]);
    return true;
  }
}
