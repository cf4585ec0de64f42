import type { Frame } from "../../games/core/frame.ts";
import { type Cells, styleCode, toCells } from "./cells.ts";

const EMPTY: Cells = { chars: "" };
const DELETE_CHARACTER = "\x1b[P";
/** For a patch of at most this many characters, no shorter alternative is tried. */
const SHORT_PATCH = 10;

/** Diffs each frame against the previous one, and returns the bytes that update the terminal. */
export class Painter {
  #lines: Frame = [];
  readonly #rows: Cells[] = [];

  /** The screen must start out blank. Lines are cut at `columns`. */
  constructor(readonly columns: number, readonly colour: boolean) {}

  paint(frame: Frame): string {
    let bytes = "";
    let cursorRow = -2;
    /** The last row that changed. The next row often has the same change, and can reuse this. */
    let last: { oldLine: string; newLine: string; cells: Cells; change: string } | undefined;
    for (let row = 0; row < Math.max(frame.length, this.#lines.length); row++) {
      const oldLine = this.#lines[row] ?? "", newLine = frame[row] ?? "";
      if (newLine !== last?.newLine || oldLine !== last.oldLine) {
        if (newLine === oldLine) continue;
        const before = this.#rows[row] ?? EMPTY;
        const scroll = scrollPlain(before, newLine);
        const cells = scroll ? { chars: newLine } : toCells(newLine, this.columns, this.colour);
        last = { oldLine, newLine, cells, change: scroll ?? patchRow(before, cells) };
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
 * The fast path for a scrolling game, in which most rows move one cell left, which a terminal can
 * do in three bytes. Returns the bytes for a plain ASCII row that has moved left and otherwise
 * differs only at its two ends. Returns undefined for any other row.
 */
function scrollPlain({ chars: old }: Cells, line: string): string | undefined {
  if (typeof old !== "string" || old.length !== line.length || line.length < 3) return;
  if (old.slice(2) !== line.slice(1, -1)) return;
  const first = line[0], last = line[line.length - 1];
  if (first < " " || first > "~" || last < " " || last > "~") return;
  return DELETE_CHARACTER + (first === old[1] ? "" : first) +
    (last === " " ? "" : `\x1b[${line.length}G${last}`);
}

/** Returns the shorter of two patches for a row: in place, or after scrolling it one cell left. */
function patchRow(before: Cells, after: Cells): string {
  const direct = patch(before, 0, after);
  // Terminals disagree on deleting half of a wide character.
  if (direct.length <= SHORT_PATCH || before.chars.length < 2 || before.chars[1] === "") {
    return direct;
  }
  const scrolled = DELETE_CHARACTER + patch(before, 1, after);
  return direct.length <= scrolled.length ? direct : scrolled;
}

/**
 * Returns the bytes that turn `before`, shifted left by `shift` cells, into `after`. The cursor
 * must be at the start of the row.
 */
function patch(before: Cells, shift: number, after: Cells): string {
  const { chars, styles } = after;
  const oldLength = before.chars.length - shift;
  let bytes = "";
  let cursor = 0;
  let currentStyle = "";
  for (let column = 0; column < chars.length; column++) {
    const char = chars[column], style = styles ? styles[column] : "";
    const same = column < oldLength
      ? char === before.chars[column + shift] &&
        style === (before.styles ? before.styles[column + shift] : "")
      : char === " " && style === "";
    if (same || char === "") continue;
    if (cursor !== column) bytes += `\x1b[${column + 1}G`;
    if (style !== currentStyle) bytes += styleCode(style);
    currentStyle = style;
    bytes += char;
    // After a wide character this is one too small, which makes the next write set its column.
    cursor = column + 1;
  }
  if (currentStyle) bytes += "\x1b[m";
  if (oldLength > chars.length) bytes += `\x1b[${chars.length + 1}G\x1b[K`;
  return bytes;
}
