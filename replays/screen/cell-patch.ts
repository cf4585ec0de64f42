// The bytes that change one row of a terminal, found by comparing its cells.

import { styleCode } from "./cells.ts";
import { BLANK, type CellPacker, isSecondHalf, type PackedCell, textOf } from "./packed-cells.ts";

export type Row = readonly PackedCell[];

const PLAIN = styleCode("");
/** Deletes the character at the cursor, which moves the rest of its row one cell left. */
export const DELETE_CHARACTER = "\x1b[P";
/** A row is scrolled only if that saves writing more cells than this. */
const SCROLL_COST = 1;

const COLUMN_CODES: string[] = [];

export function moveTo(column: number): string {
  return COLUMN_CODES[column] ??= `\x1b[${column + 1}G`;
}

/** Returns the bytes that turn `before` into `after`. The cursor must be at the row's start. */
export function patchRow(packer: CellPacker, before: Row, after: Row): string {
  let first = 0;
  while (first < after.length && after[first] === before[first]) first++;
  let bytes = "", cursor = 0;
  if (isBetterScrolled(before, after, first)) {
    // Deleting any one of several equal cells has the same result, and column 0 needs no move.
    cursor = first;
    while (cursor > 0 && before[cursor - 1] === before[cursor]) cursor--;
    bytes = (cursor ? moveTo(cursor) : "") + DELETE_CHARACTER;
    before = before.slice(1);
  }
  bytes += writeCells(packer, before, after, first, cursor);
  return before.length > after.length ? `${bytes}${moveTo(after.length)}\x1b[K` : bytes;
}

/**
 * Returns the bytes that write each cell of `after`, from column `first` on, that differs from
 * `before`. `cursor` is the cursor's column, if that is known.
 */
export function writeCells(
  packer: CellPacker,
  before: Row,
  after: Row,
  first: number,
  cursor = -1,
): string {
  let bytes = "", style = PLAIN;
  for (let column = first; column < after.length; column++) {
    const cell = after[column];
    if (cell === (column < before.length ? before[column] : BLANK) || isSecondHalf(cell)) continue;
    if (cursor !== column) bytes += moveTo(column);
    const wanted = packer.styleCodeOf(cell);
    if (wanted !== style) bytes += style = wanted;
    bytes += textOf(cell);
    // After a wide character this is one too small, which makes the next write set its column.
    cursor = column + 1;
  }
  return style === PLAIN ? bytes : bytes + PLAIN;
}

/** Whether fewer cells must be written if those from column `first` on are moved one cell left. */
function isBetterScrolled(before: Row, after: Row, first: number): boolean {
  // Terminals disagree on deleting half of a wide character.
  if (first >= before.length || typeof before[first] !== "number") return false;
  const end = Math.min(after.length, before.length - 1);
  let saved = 0;
  for (let column = first; column < end; column++) {
    const cell = after[column];
    if (cell !== before[column]) saved++;
    if (cell !== before[column + 1]) saved--;
  }
  return saved > SCROLL_COST;
}
