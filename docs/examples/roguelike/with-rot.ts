import type { Rng } from "reprise";
import * as ROT from "rot-js";

/**
 * Runs `work` with rot-js's generator seeded by a draw, and a clock that is the same every time.
 */
export function withRot<T>(rng: Rng, label: string, work: () => T): T {
  const { now } = Date;
  let ms = 0;
  ROT.RNG.setSeed(rng.int(label, 1, 2_000_000_000));
  Date.now = () => ms++;
  try {
    return work();
  } finally {
    Date.now = now;
  }
}
