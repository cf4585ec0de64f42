// Checks and plays the answers that a page sends, which cannot be trusted.

import { setTimeout as delay } from "node:timers/promises";
import type { Driver } from "../../../replays/play/driver.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { drawAll } from "../../../replays/session/crash.ts";
import type { SessionEngine } from "../../../replays/session/engine.ts";
import { isDecided } from "../../../replays/session/log.ts";
import { stateDigest } from "../client/state-digest.ts";
import { type Answers, PAGE_FAILED } from "../protocol.ts";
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

/** Thrown when a page's copy of a game is not in the state that the server's is in. */
export class DivergenceError extends DisconnectError {
  constructor() {
    super("This browser does not play the game as the server does.");
  }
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
   * reason if the game refused an answer. Throws a `DivergenceError` if the page runs the game too,
   * and its copy differs.
   */
  async play(seat: number, { from, to, inputs, digest }: Answers): Promise<string | undefined> {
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
        if (typed !== undefined) return { typed, ms: ms ?? undefined };
        if (!this.runsInPage) throw new DisconnectError("An answer is missing.");
      },
      refused: ({ refused }) => void (refusal = refused),
    };
    await playOn(session, page);
    // This comes before anything is drawn, since a crash stores all the steps so far.
    await this.#keepPace();
    if (this.runsInPage) this.#compare(to, digest);
    return refusal;
  }

  /** Throws unless the server's copy has reached the page's step `to`, and is in the same state. */
  #compare(to: number, digest: string | undefined): void {
    const { session } = this;
    if (digest === PAGE_FAILED) drawAll(session);
    const isComparable = digest !== undefined && session.steps === to;
    if (
      session.steps < to || digest === PAGE_FAILED ||
      (isComparable && digest !== stateDigest(session))
    ) throw new DivergenceError();
  }

  /**
   * Waits until there has been time for the ticks that were played, or throws if that is far off.
   */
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
