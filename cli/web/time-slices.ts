import { setTimeout as delay } from "node:timers/promises";
import type { Work } from "../../replays/session/work.ts";

const SLICE_MS = 10;

/** Runs `work` to its end, and lets the thread's other tasks run every few milliseconds. */
export async function runInSlices<Result>(work: Work<Result>): Promise<Result> {
  for (let pauseAt = performance.now() + SLICE_MS;;) {
    const { done, value } = work.next();
    if (done) return value;
    if (performance.now() < pauseAt) continue;
    // Under Deno, `setImmediate` would let no socket be read.
    await delay(0);
    pauseAt = performance.now() + SLICE_MS;
  }
}
