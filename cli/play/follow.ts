// Lets the terminal's viewer follow a stored session that another process is playing.

import { KnownError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import type { Playback } from "../../replays/play/playback.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { canContinue, type Log } from "../../replays/session/log.ts";
import { restore } from "../../replays/session/restore.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { summaryOf } from "../../replays/store/sessions/sessions.ts";
import { statusOf } from "../../replays/store/sessions/status.ts";
import { inputsBetween, notesBetween } from "../../replays/store/sessions/watchable.ts";

const POLL_MS = 100;

export class LiveSession {
  /** The new inputs are played in this, which gives their draws. */
  readonly #session: SessionEngine;

  constructor(readonly db: Database, game: Game, stored: Log) {
    this.#session = restore(game, stored);
  }

  /** The log to view. It grows while the session is followed. */
  get log(): Log {
    return this.#session.log;
  }

  /** Feeds `playback` the session's new steps, until the result is disposed of. */
  follow(playback: Playback): Disposable {
    let wasLive = true;
    const timer = setInterval(() => {
      const { steps } = this.log;
      const status = this.#poll();
      if (status === "over") clearInterval(timer);
      if (steps === this.log.steps && wasLive === (status === "playing")) return;
      playback.update(wasLive = status === "playing");
    }, POLL_MS);
    return { [Symbol.dispose]: () => clearInterval(timer) };
  }

  /** Plays the new steps. A session that was deleted, or cannot be read or played, is `over`. */
  #poll(): "playing" | "left" | "over" {
    const { db, log, log: { id, steps } } = this;
    try {
      const stored = summaryOf(db, id);
      if (!stored) return "over";
      const inputs = inputsBetween(db, id, steps, stored.steps);
      const added = notesBetween(db, id, steps, stored.steps);
      const notes = added && [...log.notes ?? [], ...added];
      restore(this.#session.game, { ...log, ...stored, inputs, notes }, this.#session);
      if (!canContinue(stored)) return "over";
      return statusOf(db, stored) === "playing" ? "playing" : "left";
    } catch (error) {
      if (error instanceof KnownError) return "over";
      throw error;
    }
  }
}
