// The random number generator for a fork that switches to another seed partway through.

import { type Rng, SeededRng } from "../../games/core/rng.ts";

/** A switch to `seed` after `step`. `draws` is the number of draws that were made before it. */
export interface Reseed {
  step: number;
  draws: number;
  seed: number;
}

/**
 * Draws from the original seed, and switches to each of `reseeds` when its draw count is reached.
 */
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

/**
 * Returns the generator to use after a reseed. The step is mixed into the seed, because otherwise a
 * fork that is given the session's own seed would repeat the session's first draws.
 */
function rngOf({ step, seed }: Reseed): Rng {
  const mixer = new SeededRng(seed);
  const [high, low] = [0x1fffff, 0xffffffff].map((max) => mixer.int(`fork ${step}`, 0, max));
  return new SeededRng(high * 4294967296 + low);
}
