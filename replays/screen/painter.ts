import type { Frame } from "../../games/core/frame.ts";
import { type Cells, styleCode, toCells } from "./cells.ts";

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
    /** The latest row that changed. The next one often changes in the same way. */
    let last: { was: string; is: string; cells: Cells; change: string } | undefined;
    for (let row = 0; row < Math.max(frame.length, this.#lines.length); row++) {
      const was = this.#lines[row] ?? "", is = frame[row] ?? "";
      if (is !== last?.is || was !== last.was) {
        if (is === was) continue;
        const before = this.#rows[row] ?? EMPTY;
        const scroll = scrollPlain(before, is);
        const cells = scroll ? { chars: is } : toCells(is, this.columns, this.colour);
        last = { was, is, cells, change: scroll ?? patchRow(before, cells) };
      }
      const { cells, change } = last;
      this.#rows[row] = cells;
      if (!change) continue;
      bytes += (row === cursorRow + 1 ? "\r\n" : `\x1b[${row + 1}H`) + change;
      cursorRow = row;
    }
    this.#lines = frame.slice();
    return bytes;
  }
}

/**
 * In a scrolling game most rows have moved one cell left, which a terminal does in three bytes. For
 * a row of plain text that has, and is new only at its two ends, these are the bytes.
 */
function scrollPlain({ chars: old }: Cells, line: string): string | undefined {
  if (typeof old !== "string" || old.length !== line.length || line.length < 3) return;
  if (old.slice(2) !== line.slice(1, -1)) return;
  const first = line[0], last = line[line.length - 1];
  if (first < " " || first > "~" || last < " " || last > "~") return;
  return DELETE_CHARACTER + (first === old[1] ? "" : first) +
    (last === " " ? "" : `\x1b[${line.length}G${last}`);
}

/** The shorter of two ways to change a row: as it stands, or after moving it one cell left. */
function patchRow(before: Cells, after: Cells): string {
  const direct = patch(before, 0, after);
  // Terminals disagree on deleting half of a wide character.
  if (direct.length <= SHORT || before.chars.length < 2 || before.chars[1] === "") return direct;
  const scrolled = DELETE_CHARACTER + patch(before, 1, after);
  return direct.length <= scrolled.length ? direct : scrolled;
}

/** From the row's start, rewrites the cells of `after` that `before`, moved `shift` left, lacks. */
function patch(before: Cells, shift: number, after: Cells): string {
  const { chars, styles } = after;
  const known = before.chars.length - shift;
  let bytes = "", cursor = 0, pen = "";
  for (let column = 0; column < chars.length; column++) {
    const char = chars[column], style = styles ? styles[column] : "";
    const same = column < known
      ? char === before.chars[column + shift] &&
        style === (before.styles ? before.styles[column + shift] : "")
      : char === " " && style === "";
    if (same || char === "") continue;
    if (cursor !== column) bytes += `\x1b[${column + 1}G`;
    if (style !== pen) bytes += styleCode(style);
    pen = style;
    bytes += char;
    // After a wide character this is one short, so the next write sets its own column.
    cursor = column + 1;
  }
  if (pen) bytes += "\x1b[m";
  if (known > chars.length) bytes += `\x1b[${chars.length + 1}G\x1b[K`;
  return bytes;
}
