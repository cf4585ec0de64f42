// Copies of a session, whose draws may go on from another seed.

import { InputError } from "../games/errors.ts";
import { readSeed, type Rng, SeededRng } from "../games/rng.ts";
import { branch } from "./cursor.ts";
import type { Seat } from "./header.ts";
import { handOver, requireWhole } from "./library.ts";
import { indexAfter, type Log } from "./log.ts";
import type { Session } from "./session.ts";

/** After `step`, by which the game had made `draws` draws, they come from `seed`. */
export interface Reseed {
  step: number;
  draws: number;
  seed: number;
}

/** Draws from one seed, and then from each of `reseeds` in its turn. */
export class ForkedRng implements Rng {
  #rng: Rng;
  #draws = 0;
  #next = 0;

  constructor(seed: number, readonly reseeds: readonly Reseed[]) {
    this.#rng = new SeededRng(seed);
  }

  int(label: string, min: number, max: number): number {
    while (this.reseeds[this.#next]?.draws === this.#draws) {
      this.#rng = rngOf(this.reseeds[this.#next++]);
    }
    this.#draws++;
    return this.#rng.int(label, min, max);
  }
}

/** The step is mixed in, or a fork with the game's own seed would draw its beginning again. */
function rngOf({ step, seed }: Reseed): Rng {
  const mixer = new SeededRng(seed);
  const [high, low] = [0x1fffff, 0xffffffff].map((max) => mixer.int(`fork ${step}`, 0, max));
  return new SeededRng(high * 4294967296 + low);
}

export function forkOf<View>(
  { game, log, reseeds: earlier }: Session<View>,
  { at: step = log.steps, seed }: { at?: number; seed?: number },
): Session<View> {
  requireWhole("at", step);
  if (step > log.steps) {
    throw new InputError(`at is ${step}, and the session has ${log.steps} steps`);
  }
  const reseeds = earlier.filter((reseed) => reseed.step <= step);
  if (seed !== undefined) {
    reseeds.push({ step, draws: indexAfter(log.draws, step), seed: readSeed(seed) });
  }
  // A program plays on, so nothing counts for the account of whoever played before.
  const guest = ({ player }: Seat): Seat => ({ origin: "library", player, city: null });
  const who = { ...guest(log), seats: log.seats?.map(guest) };
  return handOver(branch(game, log, step, who, reseeds) as Session<View>);
}

/** A stored session is one seed and its inputs, which would not give a reseeded fork again. */
export function storableLog({ log, reseeds }: Session): Log {
  if (reseeds.length === 0) return log;
  throw new InputError(
    `a fork with a seed of its own (after step ${reseeds[0].step}) cannot be saved or recorded, ` +
      "since a stored session has one seed; a fork without a seed can",
  );
}
