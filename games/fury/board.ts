// The board of hidden tanks that FURY and the duel share. Cells are numbered from 0 in row order.

import type { Rng } from "../core/rng.ts";
import { cellName } from "./shot.ts";

// A cell's value is its contents (EMPTY, TANK or NUKE), plus SHOT once it has been shot.
export const EMPTY = 0;
export const TANK = 1;
export const NUKE = 2;
export const SHOT = 3;

/** The character for each cell value. The three unshot values look the same until revealed. */
const MARKS = "~~~X!*";
const REVEALED_MARKS = "~TNX!*";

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

/** Returns the board as it appears in a view: a string of marks for each row. */
export function rowsOf(cells: readonly number[], size: number, revealed: boolean): string[] {
  const marks = revealed ? REVEALED_MARKS : MARKS;
  const rows: string[] = [];
  for (let first = 0; first < size * size; first += size) {
    let row = "";
    for (let cell = first; cell < first + size; cell++) row += marks[cells[cell]];
    rows.push(row);
  }
  return rows;
}

/** Returns the names, such as `B4`, of the cells that have not been shot. */
export function unshot(cells: readonly number[], size: number): string[] {
  const names: string[] = [];
  cells.forEach((state, cell) => state < SHOT && names.push(cellName(cell, size)));
  return names;
}

/** Returns the cells that share a side with `cell`. */
export function neighbours(cell: number, size: number): number[] {
  const column = cell % size;
  return [cell - size, column > 0 ? cell - 1 : -1, column < size - 1 ? cell + 1 : -1, cell + size]
    .filter((other) => other >= 0 && other < size * size);
}
