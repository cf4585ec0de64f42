// Which games of a batch `eval --part K/N` plays.

import type { Plan, Unit } from "./plan.ts";
import { unitsOf } from "./units.ts";

/** Share `number` of `count`, from 1. */
export interface Part {
  number: number;
  count: number;
}

/**
 * Returns the first and last of a batch's seeds that a part plays, with every lineup. The first
 * is above the last if there are too few seeds for the part to get one.
 */
export function seedsOfPart(first: number, last: number, part: Part): [number, number] {
  const start = (index: number): number =>
    first + Number(BigInt(last - first + 1) * BigInt(index) / BigInt(part.count));
  return [start(part.number - 1), start(part.number) - 1];
}

/**
 * Returns a part's units of a contest. The lineups are dealt in the order of their bots' names, so
 * the order of `--bot` does not matter, and each block starts one further on, so that no part gets
 * all of a slow bot's games.
 */
export function unitsOfPart(plan: Plan, part: Part): Iterable<Unit> {
  const { bots, lineups } = plan;
  const names = lineups.map((lineup) => JSON.stringify(lineup.map((bot) => bots[bot].player)));
  const places = new Map(names.toSorted().map((name, place) => [name, place]));
  return unitsOf(plan).filter(({ lineup }, index) => {
    const block = Math.floor(index / names.length);
    const place = (places.get(names[lineup])! + block) % names.length;
    return (block * names.length + place) % part.count === part.number - 1;
  });
}
