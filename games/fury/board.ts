// A board of hidden tanks, as FURY and the duel both have it. Cells are numbered in row order.

import type { Rng } from "../core/rng.ts";
import { cellName } from "./shot.ts";

// A cell is what it holds, plus SHOT once it has been shot.
export const EMPTY = 0, TANK = 1, NUKE = 2, SHOT = 3;
/** Each cell's mark. The three unshot kinds look alike until they are revealed. */
const MARKS = "~~~X!*", REVEALED = "~TNX!*";

export function emptyBoard(size: number): number[] {
  return new Array<number>(size * size).fill(EMPTY);
}

/** Adds `tanks` tanks to `cells` at random. */
export function deploy(cells: number[], size: number, tanks: number, rng: Rng): void {
  for (let placed = 0; placed < tanks;) {
    const down = rng.int("direction", 0, 1);
    const row = rng.int("row", 0, size - 1 - down);
    const first = row * size + rng.int("column", 0, size - 2 + down);
    const second = first + (down ? size : 1);
    if (cells[first] === TANK || cells[second] === TANK) continue;
    cells[first] = cells[second] = TANK;
    placed++;
  }
}

/** The board as a view has it: a string of marks for each row. */
export function rowsOf(cells: readonly number[], size: number, revealed: boolean): string[] {
  const marks = revealed ? REVEALED : MARKS;
  const rows: string[] = [];
  for (let first = 0; first < size * size; first += size) {
    let row = "";
    for (let cell = first; cell < first + size; cell++) row += marks[cells[cell]];
    rows.push(row);
  }
  return rows;
}

/** The names of the cells that have not been shot. */
export function unshot(cells: readonly number[], size: number): string[] {
  const names: string[] = [];
  cells.forEach((state, cell) => state < SHOT && names.push(cellName(cell, size)));
  return names;
}

/** The cells that share a side with `cell`. */
export function neighbours(cell: number, size: number): number[] {
  const column = cell % size;
  return [cell - size, column > 0 ? cell - 1 : -1, column < size - 1 ? cell + 1 : -1, cell + size]
    .filter((other) => other >= 0 && other < size * size);
}
