// Checks and plays the answers that a page sends, which cannot be trusted.

import type { Driver } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided } from "../../../replays/session/log.ts";
import type { Answers } from "../protocol.ts";
import { isRealTime } from "../secrets.ts";
import { DisconnectError } from "./socket.ts";

/** A page's timers may run a little faster than the server's clock. */
const CLOCK_TOLERANCE_MS = 1000;
const CLOCK_TOLERANCE_RATIO = 0.01;

/** Returns whether it is `seat`'s turn. A single-player game always waits for its player. */
export function isTurnOf(session: SessionEngine, seat: number): boolean {
  return !isDecided(session.log) && (!session.log.seats || session.ask.seat === seat);
}

export class PageAnswers {
  /** Whether the page runs the game too, and so needs no frames from the server. */
  readonly runsInPage: boolean;
  /** The total duration of the session's ticks, not counting those inherited from a parent. */
  #ticksMs = 0;

  constructor(readonly session: SessionEngine, canRunInPage: boolean) {
    const { game, log } = session;
    this.runsInPage = canRunInPage && isRealTime(game, log);
    const cursor = new Cursor(game, log).seek(log.parentStep ?? 0);
    for (; !cursor.atEnd; cursor.forward()) {
      const { ask } = cursor.session;
      if (ask.kind === "tick") this.#ticksMs += ask.micros / 1000;
    }
  }

  /**
   * Plays the steps that have not been played yet, for as long as it is `seat`'s turn. Returns the
   * reason if the game refused an answer.
   */
  async play(seat: number, { from, to, inputs }: Answers): Promise<string | undefined> {
    const { session } = this;
    const rows = new Map(inputs.map((row) => [row[0], row]));
    if (from > session.steps) {
      throw new DisconnectError("Some of this game's steps never reached the server.");
    }
    const elapsedMs = Date.now() - session.log.startedMs;
    let refusal: string | undefined;
    const page: Driver = {
      reply: (ask) => {
        if (session.steps >= to || refusal !== undefined || !isTurnOf(session, seat)) return;
        const [, typed, ms] = rows.get(session.steps + 1) ?? [];
        if (ask.kind === "tick") {
          const ticksMs = this.#ticksMs + ask.micros / 1000;
          if (ticksMs > elapsedMs * (1 + CLOCK_TOLERANCE_RATIO) + CLOCK_TOLERANCE_MS) {
            throw new DisconnectError("This game ran ahead of the clock.");
          }
          this.#ticksMs = ticksMs;
          return { typed: typed ?? ask.idle };
        }
        if (typed === undefined) throw new DisconnectError("An answer is missing.");
        return { typed, ms: ms ?? undefined };
      },
      refused: ({ refused }) => void (refusal = refused),
    };
    await playOn(session, page);
    // A page that runs the game never sends an illegal answer, so its run and ours have diverged.
    if (refusal !== undefined && this.runsInPage) {
      throw new DisconnectError("The server could not follow this game.");
    }
    return refusal;
  }
}
