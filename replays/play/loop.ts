import type { Ask } from "../../games/core/ask.ts";
import type { SessionEngine } from "../session/engine.ts";
import { MAX_STEPS, STEP_CAP } from "../session/log.ts";
import { unlessAborted } from "./abort.ts";
import { type Driver, Forfeit, type PendingReply } from "./driver.ts";

/**
 * Why play stopped: the game ended, the step cap was reached, or (`left`) the driver had no reply
 * or the signal was aborted.
 */
export type StopReason = "ended" | typeof STEP_CAP | "left";

export interface PlayOptions {
  maxSteps?: number;
  signal?: AbortSignal;
  /** Called before the driver is asked. */
  beforeAsk?: (ask: Ask) => void;
  /** Receives each reply before it is played, and may delay it to show it at a human pace. */
  watch?: (reply: PendingReply) => PendingReply;
}

/**
 * A loop whose replies are all synchronous yields to the event loop this often, so that timers and
 * signal handlers can run.
 */
const YIELD_INTERVAL_MS = 40;
/** Reading the clock costs more than a tick, so it is read only once in this many iterations. */
const CLOCK_CHECK_INTERVAL = 16;

/**
 * The play loop: gets each answer from a driver and plays it, and returns why it stopped. `drivers`
 * is one driver for each seat, or a single driver for all. A step cap or a forfeit is recorded in
 * the log, and a forfeit is also rethrown.
 */
export async function playOn(
  session: SessionEngine,
  drivers: Driver | Driver[],
  { maxSteps = MAX_STEPS, signal, beforeAsk, watch }: PlayOptions = {},
): Promise<StopReason> {
  const { log } = session;
  let lastYield = performance.now();
  let driver: Driver | undefined;
  try {
    for (let iteration = 1; !session.outcome; iteration++) {
      if (log.steps >= maxSteps) {
        session.stop(STEP_CAP);
        return STEP_CAP;
      }
      if (signal?.aborted) return "left";
      const { ask } = session;
      driver = Array.isArray(drivers) ? drivers[ask.seat ?? 0] : drivers;
      const { reactionMs } = driver;
      beforeAsk?.(ask);
      const isAsked = ask.kind !== "reaction" || reactionMs === undefined;
      let reply = isAsked ? driver.reply(ask) : { typed: String(reactionMs) };
      if (watch) reply = watch(reply);
      // Skipping `await` for a synchronous reply makes a built-in bot several times as fast.
      if (reply instanceof Promise) reply = await (signal ? unlessAborted(reply, signal) : reply);
      if (reply === undefined) return "left";
      const refusal = isAsked && driver.play
        ? driver.play(reply.typed)
        : session.answer(reply.typed, reply.ms ?? null);
      if (refusal) driver.refused(refusal);
      if (
        iteration % CLOCK_CHECK_INTERVAL === 0 && performance.now() - lastYield > YIELD_INTERVAL_MS
      ) {
        await new Promise((resolve) => setTimeout(resolve));
        lastYield = performance.now();
      }
    }
    return "ended";
  } catch (error) {
    if (!(error instanceof Forfeit)) throw error;
    session.forfeit(error.reason);
    await driver?.forfeited?.(error);
    throw error;
  }
}
