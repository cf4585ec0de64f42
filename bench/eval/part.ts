// Which games of a batch `eval --part K/N` plays.

import type { Plan } from "./plan.ts";

/** Share `number` of `count`, from 1. */
export interface Part {
  number: number;
  count: number;
}

/**
 * Returns the first and last of a part's open seeds, on which it plays every lineup. The first is
 * above the last if there are too few seeds for the part to get one.
 */
export function seedsOfPart(first: number, last: number, part: Part): [number, number] {
  const start = (index: number): number =>
    first + Number(BigInt(last - first + 1) * BigInt(index) / BigInt(part.count));
  return [start(part.number - 1), start(part.number) - 1];
}

/**
 * Returns a test of whether a part plays one lineup on one block of secret seeds. Both are indexes
 * from 0. The lineups are taken in the order of their bots' names, so the order of `--bot` does not
 * matter, and each block starts one further on, so that no part gets all of a slow bot's games.
 */
export function unitsOfPart(
  { bots, lineups }: Pick<Plan, "bots" | "lineups">,
  part: Part = { number: 1, count: 1 },
): (lineup: number, block: number) => boolean {
  const names = lineups.map((lineup) => JSON.stringify(lineup.map((bot) => bots[bot].name)));
  const places = new Map(names.toSorted().map((name, place) => [name, place]));
  return (lineup, block) => {
    const place = (places.get(names[lineup])! + block) % names.length;
    return (block * names.length + place) % part.count === part.number - 1;
  };
}
