import type { World } from "../core/game.ts";
import type { Rng } from "../core/rng.ts";
import { Battle, hideNuke } from "./battle.ts";
import { EMPTY, neighbours, NUKE, SHOT, TANK } from "./board.ts";
import type { FuryView } from "./view.ts";

type Tank = readonly [first: number, second: number];

const CELLS: Readonly<Record<string, number>> = {
  "~": EMPTY,
  "T": TANK,
  "X": EMPTY + SHOT,
  "!": TANK + SHOT,
  "*": NUKE + SHOT,
};
/** A board that can come about in play needs a tiny part of this many tries. */
const MAX_TRIES = 100_000;
/** The most places that one tank takes away from the next: its own, and three at each end. */
const MOST_BLOCKED = 7;
const FINE = 1 << 30;

export function imagine(view: FuryView, { rng }: World): Battle {
  if (view.over) throw new Error("a battle that has ended cannot be imagined");
  const cells = guessCells(view.board, view.tanks, rng);
  if (view.nuke) hideNuke(cells, rng);
  return new Battle(view, cells).restore(view);
}

/** The cells of a board, as far as its marks show them. */
export function shownCells(board: readonly string[]): number[] {
  return Array.from(board.join(""), (mark) => CELLS[mark]);
}

/**
 * The cells of a board with `count` hidden tanks. Each layout that agrees with the marks comes up
 * as often as `deploy` would have given it.
 */
export function guessCells(board: readonly string[], count: number, rng: Rng): number[] {
  const cells = shownCells(board), size = board.length;
  const places: Tank[] = [];
  cells.forEach((held, cell) => {
    if (held !== EMPTY) return;
    if ((cell + 1) % size > 0 && cells[cell + 1] === EMPTY) places.push([cell, cell + 1]);
    if (cells[cell + size] === EMPTY) places.push([cell, cell + size]);
  });
  // A cover weighs as much as the ways to add the other tanks, overlaps included. Then throwing out
  // each try that has an overlap leaves all layouts equally likely.
  let total = 0;
  const covers = coversOf(cells, size, count).map((tanks) => {
    let ways = 1;
    for (let i = 1; i <= count - tanks.length; i++) ways *= places.length / i;
    return { tanks, upTo: total += ways };
  });
  for (let tries = 0; total > 0 && tries < MAX_TRIES; tries++) {
    const point = total * fraction(rng);
    const tanks = [...covers.find(({ upTo }) => point < upTo)!.tanks];
    while (tanks.length < count) tanks.push(places[rng.int("layout", 0, places.length - 1)]);
    if (fraction(rng) >= likelihood(tanks, size, rng)) continue;
    for (const tank of tanks) {
      for (const cell of tank) if (cells[cell] === EMPTY) cells[cell] = TANK;
    }
    return cells;
  }
  throw new Error(`no layout of ${count} tanks agrees with the board`);
}

/** Every way to lay at most `count` tanks, each on a hit, so that no hit is left out. */
function coversOf(
  cells: readonly number[],
  size: number,
  count: number,
  laid: Tank[] = [],
): Tank[][] {
  const isBare = (cell: number): boolean => !laid.some(([a, b]) => a === cell || b === cell);
  const hit = cells.findIndex((held, cell) => held === TANK + SHOT && isBare(cell));
  if (hit < 0) return [laid];
  if (laid.length === count) return [];
  return neighbours(hit, size)
    .filter((cell) => (cells[cell] === EMPTY || cells[cell] === TANK + SHOT) && isBare(cell))
    .flatMap((cell) => coversOf(cells, size, count, [...laid, [hit, cell]]));
}

/**
 * How likely `deploy` is to lay `tanks`, in an order drawn here, as a share of an upper bound. It
 * is 0 if they overlap. Layouts differ a little, since a tank in the open leaves fewer places to
 * the next than one in a corner does.
 */
function likelihood(tanks: readonly Tank[], size: number, rng: Rng): number {
  const left = [...tanks], taken: number[] = [];
  let places = 2 * size * (size - 1), fewest = places, share = 1;
  while (left.length > 0) {
    share *= fewest / places;
    fewest -= MOST_BLOCKED;
    for (const cell of left.splice(rng.int("layout", 0, left.length - 1), 1)[0]) {
      if (taken.includes(cell)) return 0;
      taken.push(cell);
      places -= neighbours(cell, size).filter((other) => !taken.includes(other)).length;
    }
  }
  return share;
}

/** From 0 up to, but not including, 1. */
function fraction(rng: Rng): number {
  return rng.int("layout", 0, FINE - 1) / FINE;
}
