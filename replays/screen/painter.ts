import type { Frame } from "../../games/frame.ts";
import { type Cells, toCells } from "./cells.ts";

const EMPTY: Cells = { chars: "" };
const DELETE_CHARACTER = "\x1b[P";
/** A patch this short is not worth trying to better. */
const SHORT = 10;

/** Turns each frame into the bytes that change the frame before it into this one. */
export class Painter {
  #lines: Frame = [];
  readonly #rows: Cells[] = [];

  /** The screen must start out blank. Lines are cut at `columns`. */
  constructor(readonly columns: number, readonly colour: boolean) {}

  paint(frame: Frame): string {
    let bytes = "";
    let cursorRow = -2;
    for (let row = 0; row < Math.max(frame.length, this.#lines.length); row++) {
      if (frame[row] === this.#lines[row]) continue;
      const before = this.#rows[row] ?? EMPTY;
      const after = this.#rows[row] = toCells(frame[row] ?? "", this.columns, this.colour);
      const change = patchRow(before, after);
      if (!change) continue;
      bytes += (row === cursorRow + 1 ? "\r\n" : `\x1b[${row + 1}H`) + change;
      cursorRow = row;
    }
    this.#lines = frame.slice();
    return bytes;
  }
}

/** In a scrolling game most rows have moved one cell left, which a terminal does in three bytes. */
function patchRow(before: Cells, after: Cells): string {
  // Terminals disagree on deleting half of a wide character.
  if (before.chars.length < 2 || before.chars[1] === "") return patch(before, 0, after);
  const { chars: a } = before, { chars: b } = after;
  // For plain text, one native comparison finds the commonest case.
  const moved = typeof a === "string" && typeof b === "string" && a.slice(1) === b.slice(0, -1);
  const scrolled = DELETE_CHARACTER + patch(before, 1, after, moved ? b.length - 1 : 0);
  if (scrolled.length <= SHORT) return scrolled;
  const direct = patch(before, 0, after);
  return direct.length <= scrolled.length ? direct : scrolled;
}

/** From the row's start, rewrites the cells of `after` that `before`, moved `shift` left, lacks. */
function patch(before: Cells, shift: number, after: Cells, from = 0): string {
  const { chars, styles } = after;
  const known = before.chars.length - shift;
  let bytes = "", cursor = 0, pen = "";
  for (let column = from; column < chars.length; column++) {
    const char = chars[column], style = styles ? styles[column] : "";
    const same = column < known
      ? char === before.chars[column + shift] &&
        style === (before.styles ? before.styles[column + shift] : "")
      : char === " " && style === "";
    if (same || char === "") continue;
    if (cursor !== column) bytes += `\x1b[${column + 1}G`;
    if (style !== pen) bytes += style ? `\x1b[0;${style}m` : "\x1b[m";
    pen = style;
    bytes += char;
    // After a wide character this is one short, so the next write sets its own column.
    cursor = column + 1;
  }
  if (pen) bytes += "\x1b[m";
  if (known > chars.length) bytes += `\x1b[${chars.length + 1}G\x1b[K`;
  return bytes;
}
