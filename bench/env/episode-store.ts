import type { Game } from "../../games/core/game.ts";
import { StorageError } from "../../replays/session/errors.ts";
import type { Log } from "../../replays/session/log.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { PLAY_BUSY_TIMEOUT_MS, SessionLock } from "../../replays/store/sessions/locks.ts";
import { SessionWriter } from "../../replays/store/sessions/sessions.ts";

/**
 * Stores the episodes of `env --record`. A quick episode is written once, together with any others
 * that end in the same step. A slow one is written as it goes, under its session's lock.
 */
export class EpisodeStore {
  readonly #writer: SessionWriter;
  readonly #lock: SessionLock;
  /** The running episodes that are partly stored. */
  readonly #begun = new WeakSet<Log>();

  constructor(readonly db: Database, readonly game: Game) {
    this.#writer = new SessionWriter(db, game);
    this.#lock = new SessionLock(db);
  }

  /** Stores episodes that are over. One that was deleted while it ran stays deleted. */
  store(logs: Log[]): void {
    for (const log of logs) {
      if (this.#begun.has(log)) {
        this.#lock.save(this.game, log, false);
        this.#lock.release(log.id);
      } else this.#writer.add(log);
    }
    this.#writer.flush();
  }

  /** Stores running episodes as far as they go. What cannot be written waits for the next save. */
  storeSoFar(logs: Log[]): void {
    try {
      this.db.withBusyTimeout(10 * PLAY_BUSY_TIMEOUT_MS, () => {
        for (const log of logs) {
          this.#lock.save(this.game, log, !this.#begun.has(log));
          this.#begun.add(log);
        }
      });
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
  }

  [Symbol.dispose](): void {
    this.#lock[Symbol.dispose]();
  }
}
