// Checks and plays the answers that a page sends, which cannot be trusted.

import { setTimeout as delay } from "node:timers/promises";
import type { Driver } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided } from "../../../replays/session/log.ts";
import type { Answers } from "../protocol.ts";
import { isRealTime } from "../secrets.ts";
import { DisconnectError } from "./socket.ts";

/** A page's timers may run a little faster than the server's clock. */
const CLOCK_TOLERANCE_MS = 1000;
const CLOCK_TOLERANCE_RATIO = 0.01;
/**
 * Ticks that come up to this much too early wait for the clock, and any earlier are refused. A page
 * pauses when it is not heard, so even after the clock has been set back it is never this early.
 */
const MAX_EARLY_MS = 5000;

/** Returns whether it is `seat`'s turn. A single-player game always waits for its player. */
export function isTurnOf(session: SessionEngine, seat: number): boolean {
  return !isDecided(session.log) && (!session.log.seats || session.ask.seat === seat);
}

export class PageAnswers {
  /** Whether the page runs the game too, and so needs no frames from the server. */
  readonly runsInPage: boolean;
  /** The total duration of the session's ticks, not counting those inherited from a parent. */
  #ticksMs: number;
  /** When the session began, by `performance.now()`, which setting the clock does not move. */
  readonly #startedAt: number;

  constructor(readonly session: SessionEngine, canRunInPage: boolean, ticksMs = 0) {
    const { game, log } = session;
    this.runsInPage = canRunInPage && isRealTime(game, log);
    this.#ticksMs = ticksMs;
    // The stored ticks prove that their time has passed, even if the clock has been set back since.
    this.#startedAt = performance.now() - Math.max(Date.now() - log.startedMs, this.#neededMs);
  }

  /** The least time in which the session's ticks can have been played. */
  get #neededMs(): number {
    return (this.#ticksMs - CLOCK_TOLERANCE_MS) / (1 + CLOCK_TOLERANCE_RATIO);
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
    // A batch that failed half-way would close the match for everyone, and restart its clock.
    if (session.log.seats && to > from + 1) {
      throw new DisconnectError("A match takes one answer at a time.");
    }
    let refusal: string | undefined;
    const page: Driver = {
      reply: (ask) => {
        if (session.steps >= to || refusal !== undefined || !isTurnOf(session, seat)) return;
        const [, typed, ms] = rows.get(session.steps + 1) ?? [];
        if (ask.kind === "tick") {
          this.#ticksMs += ask.micros / 1000;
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
    await this.#keepPace();
    return refusal;
  }

  /** Waits until there has been time for the ticks that were played, or throws if that is far off. */
  async #keepPace(): Promise<void> {
    // Only the wall clock runs while a machine sleeps, so the longer of the two times counts.
    const elapsedMs = Math.max(
      performance.now() - this.#startedAt,
      Date.now() - this.session.log.startedMs,
    );
    const earlyMs = this.#neededMs - elapsedMs;
    if (earlyMs > MAX_EARLY_MS) throw new DisconnectError("This game ran ahead of the clock.");
    if (earlyMs > 0) await delay(earlyMs);
  }
}
