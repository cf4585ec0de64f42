// Divides a batch into units: the games that one set of new processes plays.

import type { Plan, Unit } from "./plan.ts";

/** A block has enough seeds to be worth starting processes for, and few enough to play again. */
const MIN_BLOCK = 25;
const MAX_BLOCK = 1000;
/** Between those sizes there are this many blocks, so that even one lineup can use several jobs. */
const BLOCKS = 8;

/**
 * Returns how many seeds a block has. It depends only on the number of seeds, so a bot that keeps
 * state between games plays the same games whatever the jobs, the parts and the other bots are.
 */
export function blockSize(seeds: number): number {
  return Math.min(Math.max(Math.ceil(seeds / BLOCKS), MIN_BLOCK), MAX_BLOCK);
}

/**
 * Yields every unit of a plan: each lineup on the first block, then each on the second, and so on.
 */
export function* unitsOf(
  { first, last, lineups }: Pick<Plan, "first" | "last" | "lineups">,
  size = blockSize(last - first + 1),
): Generator<Unit> {
  for (let from = first; from <= last; from += size) {
    const count = Math.min(size, last - from + 1);
    for (const lineup of lineups.keys()) yield { lineup, from, count };
  }
}
