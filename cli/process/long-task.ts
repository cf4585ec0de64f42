// Long work that shows its progress, and that a signal can stop between two pieces.

import { KnownError } from "../../games/core/errors.ts";
import type { Work } from "../../replays/session/work.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { Progress } from "../terminal/progress.ts";
import { catchInterrupts, interrupted } from "./interrupt.ts";

const PAUSE_EVERY_MS = 100;
/** How long a job has to stop by itself. It may be waiting on a pipe that never answers. */
const GRACE_MS = 3000;

/** A job ended early, because of an interrupt. */
export class Stopped extends KnownError {}

/** Lets a job end in good order on a signal, with a word on what it has done. */
export function stopGently({ game }: SessionFlags): void {
  // A game of the user's own may never give control back, so there a signal ends the process.
  if (game) return;
  catchInterrupts();
  interrupted.addEventListener("abort", () => {
    const code = typeof interrupted.reason === "number" ? interrupted.reason : 2;
    setTimeout(() => Deno.exit(code), GRACE_MS);
  });
}

/** Returns whether `work` reached its end. */
export async function completes(work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (error instanceof Stopped) return false;
    throw error;
  }
}

export class LongTask extends Progress {
  /** The items that are finished. */
  done = 0;
  /** Whether to show nothing. */
  silent = false;
  #pauseAt = performance.now() + PAUSE_EVERY_MS;

  /** Whether a pause would do anything. */
  get isDue(): boolean {
    return performance.now() >= this.#pauseAt || interrupted.aborted;
  }

  /** Now and then it shows the progress and lets signals in. Throws {@link Stopped} after one. */
  async pause(shareOfNext = 0): Promise<void> {
    if (!this.isDue) return;
    if (!this.silent) this.show(this.done + shareOfNext);
    await new Promise((resolve) => setTimeout(resolve));
    this.#pauseAt = performance.now() + PAUSE_EVERY_MS;
    if (interrupted.aborted) throw new Stopped();
  }

  /** Does the work on one item. */
  async perform<Result>(work: Work<Result>): Promise<Result> {
    for (let share = 0;;) {
      await this.pause(share);
      const { done, value } = work.next();
      if (done) return value;
      share = value ?? 0;
    }
  }
}
