// Long-running work that shows its progress, and pauses regularly so that a signal can stop it.

import { KnownError } from "../../games/core/errors.ts";
import { unlessAborted } from "../../replays/play/abort.ts";
import type { Work } from "../../replays/session/work.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { Progress } from "../terminal/progress.ts";
import { catchInterrupts, interrupted } from "./interrupt.ts";

const PAUSE_EVERY_MS = 100;
/**
 * How long a job has to stop after an interrupt, before the process exits anyway. The job may be
 * blocked on a pipe.
 */
const GRACE_MS = 3000;

/** Thrown when a job ends early because of an interrupt. */
export class InterruptedError extends KnownError {}

/** Catches signals, so that a job can stop cleanly and report what it has done so far. */
export function enableGracefulStop({ game }: SessionFlags): void {
  // A user's game module may loop forever, so with `--game` a signal still ends the process.
  if (game) return;
  catchInterrupts();
  interrupted.addEventListener("abort", () => {
    const code = typeof interrupted.reason === "number" ? interrupted.reason : 2;
    setTimeout(() => Deno.exit(code), GRACE_MS);
  });
}

/** Runs `work`. Returns true if it finishes, and false if it throws {@link InterruptedError}. */
export async function runUntilStopped(work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (error instanceof InterruptedError) return false;
    throw error;
  }
}

export class LongTask extends Progress {
  /** The number of items finished. */
  done = 0;
  /** Whether to hide the progress bar. */
  silent = false;
  #pauseAt = performance.now() + PAUSE_EVERY_MS;

  /** Whether `pause` would do anything: its interval has passed, or there has been an interrupt. */
  get isDue(): boolean {
    return performance.now() >= this.#pauseAt || interrupted.aborted;
  }

  /**
   * If a pause is due, shows the progress and yields to the event loop so that signal listeners can
   * run. Throws {@link InterruptedError} after an interrupt. `itemFraction` is how much of the
   * current item is done, from 0 to 1.
   */
  async pause(itemFraction = 0): Promise<void> {
    if (!this.isDue) return;
    if (!this.silent) this.show(this.done + itemFraction);
    await new Promise((resolve) => setTimeout(resolve));
    this.#pauseAt = performance.now() + PAUSE_EVERY_MS;
    if (interrupted.aborted) throw new InterruptedError();
  }

  /**
   * Waits for work that another thread does. Throws {@link InterruptedError} after an interrupt.
   */
  async waitFor(work: Promise<void>): Promise<void> {
    const timer = setInterval(() => this.show(this.done), PAUSE_EVERY_MS);
    await unlessAborted(work, interrupted).finally(() => clearInterval(timer));
    await this.pause();
  }

  /** Runs the work for one item to its end, with a chance to pause at each yield. */
  async runItem<Result>(work: Work<Result>): Promise<Result> {
    for (let fraction = 0;;) {
      await this.pause(fraction);
      const { done, value } = work.next();
      if (done) return value;
      fraction = value ?? 0;
    }
  }
}
