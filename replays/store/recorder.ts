import { StorageError } from "../errors.ts";
import type { Session } from "../session.ts";
import type { Database } from "./database.ts";
import { deleteSession, saveSession } from "./sessions.ts";

/** Leaves time for a few retries within the promised quarter of a second. */
const PERIOD_MS = 100;
const RETRY_MS = 25;
/** The longest that a game waits for another writer. */
const PATIENCE_MS = 8;

/** Saves a session while it is played. Trouble with the database never holds up the game. */
export class Recorder {
  #saved = -1;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly db: Database, readonly session: Session) {
    this.#timer = setTimeout(() => this.save(), PERIOD_MS);
  }

  /** Saves now if it can. The session keeps its whole log, so a later try makes up for a miss. */
  save(): void {
    clearTimeout(this.#timer);
    const { game, log } = this.session;
    try {
      if (this.#saved < log.steps) {
        this.db.impatiently(PATIENCE_MS, () => saveSession(this.db, game, log));
        this.#saved = log.steps;
      }
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
    this.#timer = setTimeout(() => this.save(), this.#saved < log.steps ? RETRY_MS : PERIOD_MS);
  }

  /** The last save, which waits its turn and throws if it fails. */
  finish(): void {
    clearTimeout(this.#timer);
    saveSession(this.db, this.session.game, this.session.log);
  }

  discard(): void {
    clearTimeout(this.#timer);
    if (this.#saved >= 0) deleteSession(this.db, this.session.log.id);
  }
}
