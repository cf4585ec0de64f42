import type { Ask } from "../../games/core/ask.ts";
import type { SessionEngine } from "../session/engine.ts";
import { MAX_STEPS, STEP_CAP } from "../session/log.ts";
import { unlessAborted } from "./abort.ts";
import { type Driver, Forfeit, type Pending } from "./driver.ts";

/** The game has ended, or is at the step cap, or its driver had no reply or was interrupted. */
export type Stop = "ended" | typeof STEP_CAP | "left";

export interface PlayOptions {
  maxSteps?: number;
  signal?: AbortSignal;
  /** Called before the driver is asked. */
  beforeAsk?: (ask: Ask) => void;
  /** Sees each reply before it is played, and may hold it back to show it at a human pace. */
  watch?: (reply: Pending) => Pending;
}

/** The longest that timers and signals wait for a loop that never has to. */
const BUSY_MS = 40;
/** Reading the clock costs more than a tick, so it is read once in this many turns. */
const CLOCK_TURNS = 16;

/**
 * The play loop: asks for each answer until there is a reason to stop. `drivers` is one for each
 * seat, or one for all. A step cap or a forfeit is noted in the log, and a forfeit is thrown too.
 */
export async function playOn(
  session: SessionEngine,
  drivers: Driver | Driver[],
  { maxSteps = MAX_STEPS, signal, beforeAsk, watch }: PlayOptions = {},
): Promise<Stop> {
  const { log } = session;
  let rested = performance.now();
  try {
    for (let turn = 1; !session.outcome; turn++) {
      if (log.steps >= maxSteps) {
        session.stop(STEP_CAP);
        return STEP_CAP;
      }
      if (signal?.aborted) return "left";
      const { ask } = session;
      const driver = Array.isArray(drivers) ? drivers[ask.seat ?? 0] : drivers;
      const { reactionMs } = driver;
      beforeAsk?.(ask);
      let reply = ask.kind === "reaction" && reactionMs !== undefined
        ? { typed: String(reactionMs) }
        : driver.reply(ask);
      if (watch) reply = watch(reply);
      // Awaiting only what needs it keeps a built-in bot's loop several times as fast.
      if (reply instanceof Promise) reply = await (signal ? unlessAborted(reply, signal) : reply);
      if (reply === undefined) return "left";
      const refusal = session.answer(reply.typed, reply.ms ?? null);
      if (refusal) driver.refused(refusal);
      if (turn % CLOCK_TURNS === 0 && performance.now() - rested > BUSY_MS) {
        await new Promise((resolve) => setTimeout(resolve));
        rested = performance.now();
      }
    }
    return "ended";
  } catch (error) {
    if (error instanceof Forfeit) session.forfeit(error.reason);
    throw error;
  }
}
