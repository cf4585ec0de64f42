// The grid that every level is laid on. A cell is one number, counted along the rows.

export type Cell = number;

export const WIDTH = 56;
export const HEIGHT = 17;

/** What a step in each direction adds to a cell. Every level has a wall round it, so none wraps. */
export const STEPS: Record<string, number> = { west: -1, north: -WIDTH, south: WIDTH, east: 1 };
const OFFSETS = Object.values(STEPS);

export const cellAt = (x: number, y: number): Cell => y * WIDTH + x;
export const xOf = (cell: Cell): number => cell % WIDTH;
export const yOf = (cell: Cell): number => Math.floor(cell / WIDTH);

export function distance(a: Cell, b: Cell): number {
  return Math.abs(xOf(a) - xOf(b)) + Math.abs(yOf(a) - yOf(b));
}

export function neighbours(cell: Cell): Cell[] {
  return OFFSETS.map((step) => cell + step);
}

/** Yields each cell that can be reached from `start`, nearest first, with the first step to it. */
export function* reachable(start: Cell, isOpen: (cell: Cell) => boolean): Generator<[Cell, Cell]> {
  const firstSteps = new Map([[start, start]]);
  for (const [cell, first] of firstSteps) {
    for (const step of OFFSETS) {
      const next = cell + step;
      if (firstSteps.has(next) || !isOpen(next)) continue;
      firstSteps.set(next, cell === start ? next : first);
      yield [next, firstSteps.get(next)!];
    }
  }
}

/** Returns the first step from `start` towards the nearest goal, if one can be reached. */
export function stepTowards(
  start: Cell,
  isOpen: (cell: Cell) => boolean,
  isGoal: (cell: Cell) => boolean,
): Cell | undefined {
  for (const [cell, first] of reachable(start, isOpen)) if (isGoal(cell)) return first;
}
