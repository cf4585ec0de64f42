// Finds the board in a frame, so that a phone can show it larger than the text around it.

import type { Frame } from "../../../games/core/frame.ts";
import type { Target } from "../../../games/core/game.ts";
import { toCells } from "../../../replays/screen/cells.ts";
import { safeLine } from "../../../replays/screen/escape.ts";

/** With more rows than this above or below it, a board is not the main part of its frame. */
const MAX_ROWS = { head: 5, foot: 24 };
/** A row is measured no further than this, since a board as wide could not be tapped. */
const MAX_COLUMNS = 200;

/** A frame cut into parts. They are in order from its top, except that `art` lies among `text`. */
export interface FrameParts {
  head: Frame;
  /** The board's upper border and the labels above it. */
  above: Frame;
  /** The rows that hold the targets. */
  cells: Frame;
  below: Frame;
  /** The lines of words under the board. */
  text: Frame;
  /** Any other picture under the board, such as a second board, with its title. */
  art: Frame;
  /** The row of the frame at which `cells` begins. */
  top: number;
  /** The width of the board. */
  columns: number;
}

type RowKind = "blank" | "border" | "words" | "marks";

function kindOf(text: string): RowKind {
  if (text.trim() === "") return "blank";
  if (/^[\s─-╿]+$/.test(text)) return "border";
  return /[\p{Ll}\p{Lo}]{3}/u.test(text) ? "words" : "marks";
}

/** Returns a line without the spaces at its start, which may follow a colour code. */
function unindented(line: string): string {
  const indent = safeLine(line, false).search(/[^ ]|$/);
  return line.replace(" ".repeat(indent), "");
}

/** Rejoins sentences that the game has wrapped, so that the page can wrap them at another width. */
export function rejoined(lines: Frame): Frame {
  const joined: string[] = [];
  for (const line of lines) {
    const [last, next] = [joined.at(-1) ?? "", line].map((text) => safeLine(text, false));
    // A wide gap shows that a line is laid out in columns.
    const runsOn = /.{28}[\p{Ll},']$/u.test(last) && /^ {0,2}\p{L}/u.test(next) &&
      !/ {3}/.test(next);
    joined.push(runsOn ? `${joined.pop()} ${unindented(line)}` : line);
  }
  return joined;
}

/**
 * Cuts a frame around the board that has `targets`. Rows without words that touch a target's row
 * are part of the board, so it stays the same as its targets are used up. Returns undefined if the
 * frame is better shown whole.
 */
export function partsOf(frame: Frame, targets: readonly Target[]): FrameParts | undefined {
  const targetRows = targets.map(({ row }) => row);
  const [first, last] = [Math.min(...targetRows), Math.max(...targetRows)];
  if (targets.length === 0 || last >= frame.length) return;
  const rows = frame.map((line) => [...toCells(line, MAX_COLUMNS, false).chars]);
  const kinds = rows.map((chars) => kindOf(chars.join("")));
  /** Returns the furthest row that can be reached from `row` over rows of the `allowed` kinds. */
  function extend(row: number, step: number, ...allowed: RowKind[]): number {
    while (allowed.includes(kinds[row + step])) row += step;
    return row;
  }
  const top = extend(first, -1, "marks");
  const bottom = extend(last, 1, "marks");
  const start = extend(top, -1, "marks", "border");
  const end = extend(bottom, 1, "marks", "border") + 1;
  if (start > MAX_ROWS.head || frame.length - end > MAX_ROWS.foot) return;

  // A row or two with no word, such as the "40." that ends a wrapped sentence, is not a picture.
  const isDrawing = (row: number): boolean =>
    ["marks", "border"].includes(kinds[row]) &&
    extend(row, 1, "marks", "border") - extend(row, -1, "marks", "border") >= 2;
  const isArt = (row: number): boolean =>
    isDrawing(row) || (kinds[row - 1] === "blank" && isDrawing(row + 1));
  const foot = frame.slice(end);
  return {
    head: frame.slice(0, start),
    above: frame.slice(start, top),
    cells: frame.slice(top, bottom + 1),
    below: frame.slice(bottom + 1, end),
    text: rejoined(foot.filter((_, i) => !isArt(end + i))).map(unindented),
    art: foot.filter((_, i) => isArt(end + i)),
    top,
    columns: Math.max(
      ...rows.slice(start, end).map((chars) => chars.findLastIndex((char) => char !== " ") + 2),
      ...targets.map(({ column, width }) => column + width),
    ),
  };
}
