// The generator of a fork whose draws go on from another seed.

import { type Rng, SeededRng } from "../../games/core/rng.ts";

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
