// Guesses a layout of hidden tanks that is consistent with a view, for bots that look ahead.

import type { World } from "../core/game.ts";
import type { Rng } from "../core/rng.ts";
import { Battle, hideNuke } from "./battle.ts";
import { EMPTY, neighbours, NUKE, SHOT, TANK } from "./board.ts";
import type { FuryView } from "./view.ts";

type Tank = readonly [first: number, second: number];

const CELL_OF_MARK: Readonly<Record<string, number>> = {
  "~": EMPTY,
  "T": TANK,
  "X": EMPTY + SHOT,
  "!": TANK + SHOT,
  "*": NUKE + SHOT,
};
/** The limit on rejection sampling. A board that can occur in play needs far fewer tries. */
const MAX_TRIES = 100_000;
/** The most placements that one tank can block: its own, and three at each end. */
const MAX_BLOCKED = 7;
const FRACTION_STEPS = 1 << 30;

export function imagine(view: FuryView, { rng }: World): Battle {
  if (view.over) throw new Error("a battle that has ended cannot be imagined");
  const cells = guessCells(view.board, view.tanks, rng);
  if (view.nuke) hideNuke(cells, rng);
  return new Battle(view, cells).restore(view);
}

/** Converts a board's marks to cell values. A cell whose contents are hidden becomes EMPTY. */
export function shownCells(board: readonly string[]): number[] {
  return Array.from(board.join(""), (mark) => CELL_OF_MARK[mark]);
}

/**
 * Returns random cell values for `board`, with `count` tanks in all. Each layout that is consistent
 * with the marks has the same relative probability as under `deploy`.
 */
export function guessCells(board: readonly string[], count: number, rng: Rng): number[] {
  const cells = shownCells(board);
  const size = board.length;
  const placements: Tank[] = [];
  cells.forEach((contents, cell) => {
    if (contents !== EMPTY) return;
    if ((cell + 1) % size > 0 && cells[cell + 1] === EMPTY) placements.push([cell, cell + 1]);
    if (cells[cell + size] === EMPTY) placements.push([cell, cell + size]);
  });
  // A cover is a set of tanks that accounts for every hit. Its weight is the number of ways to add
  // the other tanks, overlaps included. Rejecting the tries that overlap would then leave all
  // layouts equally likely, and `likelihood` also adjusts them to the odds of `deploy`.
  let total = 0;
  const covers = coversOf(cells, size, count).map((tanks) => {
    let ways = 1;
    for (let i = 1; i <= count - tanks.length; i++) ways *= placements.length / i;
    return { tanks, cumulativeWeight: total += ways };
  });
  for (let tries = 0; total > 0 && tries < MAX_TRIES; tries++) {
    const point = total * fraction(rng);
    const tanks = [...covers.find(({ cumulativeWeight }) => point < cumulativeWeight)!.tanks];
    while (tanks.length < count) {
      tanks.push(placements[rng.int("layout", 0, placements.length - 1)]);
    }
    if (fraction(rng) >= likelihood(tanks, size, rng)) continue;
    for (const tank of tanks) {
      for (const cell of tank) if (cells[cell] === EMPTY) cells[cell] = TANK;
    }
    return cells;
  }
  throw new Error(`no layout of ${count} tanks agrees with the board`);
}

/** Returns every way to cover all the hits with at most `count` tanks, each of them on a hit. */
function coversOf(
  cells: readonly number[],
  size: number,
  count: number,
  laid: Tank[] = [],
): Tank[][] {
  const isUncovered = (cell: number): boolean => !laid.some(([a, b]) => a === cell || b === cell);
  const hit = cells.findIndex((contents, cell) => contents === TANK + SHOT && isUncovered(cell));
  if (hit < 0) return [laid];
  if (laid.length === count) return [];
  return neighbours(hit, size)
    .filter((cell) => (cells[cell] === EMPTY || cells[cell] === TANK + SHOT) && isUncovered(cell))
    .flatMap((cell) => coversOf(cells, size, count, [...laid, [hit, cell]]));
}

/**
 * Picks a random order for `tanks`, and returns the chance that `deploy` places them in that order,
 * scaled to at most 1 for rejection sampling. Returns 0 if the tanks overlap. Layouts differ
 * slightly in probability, because a tank in the open blocks more placements than one in a corner.
 */
function likelihood(tanks: readonly Tank[], size: number, rng: Rng): number {
  const remaining = [...tanks];
  const taken: number[] = [];
  let placements = 2 * size * (size - 1);
  let fewest = placements;
  let share = 1;
  while (remaining.length > 0) {
    share *= fewest / placements;
    fewest -= MAX_BLOCKED;
    for (const cell of remaining.splice(rng.int("layout", 0, remaining.length - 1), 1)[0]) {
      if (taken.includes(cell)) return 0;
      taken.push(cell);
      placements -= neighbours(cell, size).filter((other) => !taken.includes(other)).length;
    }
  }
  return share;
}

/** Returns a random number from 0 up to, but not including, 1. */
function fraction(rng: Rng): number {
  return rng.int("layout", 0, FRACTION_STEPS - 1) / FRACTION_STEPS;
}
