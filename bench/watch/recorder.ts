// Stores the games that are played under `--watch`.

import type { Game } from "../../games/core/game.ts";
import { digest } from "../../replays/session/digest.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { StorageError } from "../../replays/session/errors.ts";
import type { Log } from "../../replays/session/log.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { PLAY_BUSY_TIMEOUT_MS, SessionLock } from "../../replays/store/sessions/locks.ts";
import { latestOwned, saveServed } from "../../replays/store/sessions/owners.ts";
import { deleteSession, loadSession } from "../../replays/store/sessions/sessions.ts";
import { answerCount, startsWith } from "./answers.ts";

const PERIOD_MS = 100;

/**
 * Every reload and every step back makes a new session, so each stored one was played by a single
 * version of the code. A session replaces those whose answers it begins with, and is not stored
 * while another has all of its answers and more. So one is left for each line of play, and one for
 * each error that was met in play.
 */
export class WatchRecorder implements Disposable {
  readonly #lock: SessionLock;
  /** It differs from a visitor's own key, so that only `--watch` takes these games up again. */
  readonly #owner: string;
  /** The sessions that may have unsaved steps. The last is the one being played. */
  readonly #sessions: SessionEngine[] = [];
  /** The logs that this recorder has stored, latest last. */
  readonly #stored = new Set<Log>();
  /** How far each log had got when it was last looked at. */
  readonly #progress = new WeakMap<Log, string>();
  readonly #timer = setInterval(() => this.save(), PERIOD_MS);

  /** `author` is any text that identifies who is playing. */
  constructor(readonly db: Database, author: string) {
    this.#lock = new SessionLock(db);
    this.#owner = digest("watch", author);
  }

  /** The log that is being played, or was last. */
  get log(): Log | undefined {
    return this.#sessions.at(-1)?.log;
  }

  /**
   * Returns the author's latest session of `game` under `--watch`, even from an earlier process.
   */
  latest(game: Game): Log | undefined {
    const summary = latestOwned(this.db, this.#owner, game.id);
    return summary && loadSession(this.db, summary.id);
  }

  /** Saves `session` from now on, as it is played. */
  follow(session: SessionEngine): void {
    this.#sessions.push(session);
  }

  /** Tries to save. The logs are in memory, so a failure is retried later. */
  save(): void {
    try {
      if (this.#sessions.some(({ log }) => this.#hasChanged(log))) {
        this.db.withBusyTimeout(PLAY_BUSY_TIMEOUT_MS, () => this.finish());
      }
    } catch (error) {
      if (!(error instanceof StorageError)) throw error;
    }
  }

  /** Saves with the full busy timeout, and throws if that fails. Returns the latest stored log. */
  finish(): Log | undefined {
    for (const { game, log } of this.#sessions) {
      if (this.#hasChanged(log) && this.#isWorthStoring(log)) this.#write(game, log);
      this.#progress.set(log, progressOf(log));
    }
    this.#sessions.splice(0, this.#sessions.length - 1);
    return [...this.#stored].at(-1);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#lock[Symbol.dispose]();
  }

  #hasChanged(log: Log): boolean {
    return this.#progress.get(log) !== progressOf(log);
  }

  #isWorthStoring(log: Log): boolean {
    const count = answerCount(log);
    return count > 0 &&
      ![...this.#stored].some((other) => answerCount(other) > count && startsWith(other, log));
  }

  #write(game: Game, log: Log): void {
    const lock = this.#lock;
    const owner = lock.has(log.id) ? undefined : this.#owner;
    if (saveServed(lock, [{ game, log, owner }]).size > 0) return;
    this.#stored.add(log);
    for (const other of this.#stored) {
      const hasOwnError = other.error && other.error.message !== log.error?.message;
      if (other === log || hasOwnError || !startsWith(log, other)) continue;
      if (lock.has(other.id)) deleteSession(this.db, other.id);
      this.#stored.delete(other);
    }
  }
}

function progressOf({ steps, stopped, error }: Log): string {
  return `${steps} ${stopped} ${error?.source}`;
}
