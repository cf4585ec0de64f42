// Draws pixel art as lines of text. A cell is two square pixels, one above the other, by means of
// the half-block characters.

import { FRAME_COLUMNS } from "../core/frame.ts";
import type { Piece } from "../core/layout.ts";

/** The SGR parameters of each colour after 38 or 48, by its number. Colour 0 is transparent. */
const COLOURS = [""];

/** Returns the number of a colour: one of xterm's 256, or its red, green and blue. */
export function colour(...values: number[]): number {
  const parameters = `${values.length === 1 ? 5 : 2};${values.join(";")}`;
  return COLOURS.includes(parameters) ? COLOURS.indexOf(parameters) : COLOURS.push(parameters) - 1;
}

/** A cell as one number, with the colour of its upper pixel in the high byte. */
export function cellOf(upper: number, lower: number): number {
  return upper << 8 | lower;
}

/** A piece of art that is one line tall. */
export class Strip implements Piece {
  readonly width: number;
  #text: string | undefined;
  /** It starts at the usual width, because V8 is slow to index an array that has gaps. */
  readonly #indented: (string | undefined)[] = Array.from({ length: FRAME_COLUMNS });
  readonly #slices = new Map<number, Strip>();

  constructor(readonly cells: readonly number[]) {
    this.width = cells.length;
  }

  /** The strip as text with colour codes. It starts and ends in the default style. */
  get text(): string {
    return this.#text ??= encode(this.cells);
  }

  /** Returns the text after a number of blanks. */
  indented(blanks: number): string {
    return this.#indented[blanks] ??= [" ".repeat(blanks), this.text].join("");
  }

  slice(start: number, end: number): Strip {
    const key = start * (this.width + 1) + end;
    let slice = this.#slices.get(key);
    if (!slice) this.#slices.set(key, slice = new Strip(this.cells.slice(start, end)));
    return slice;
  }
}

/**
 * Caches `overlay`, since the same few overlaps recur. Rolls that touch can make endless new ones.
 */
const overlays = new Map<Strip, Map<Strip, Strip[]>>();
const MAX_OVERLAYS = 5000;
let overlayCount = 0;

/** Returns both strips as one, with `front` drawn over `back`, `offset` cells to the right. */
export function overlay(back: Strip, front: Strip, offset: number): Strip {
  const index = offset + front.width;
  const cached = overlays.get(back)?.get(front)?.[index];
  if (cached) return cached;
  const left = Math.min(0, offset);
  const cells = Array(Math.max(back.width, index) - left).fill(0);
  draw(cells, back, -left);
  draw(cells, front, offset - left);
  if (++overlayCount % MAX_OVERLAYS === 0) overlays.clear();
  const byFront = overlays.get(back) ?? new Map();
  const byIndex = byFront.get(front) ?? [];
  overlays.set(back, byFront.set(front, byIndex));
  return byIndex[index] = new Strip(cells);
}

/** Draws `strip` over `cells`, from column `x`. What falls outside them is left out. */
export function draw(cells: number[], strip: Strip, x: number): void {
  strip.cells.forEach((cell, i) => {
    const behind = cells[x + i];
    if (behind === undefined) return;
    cells[x + i] = (cell & 0xff00 || behind & 0xff00) | (cell & 0xff || behind & 0xff);
  });
}

/** Turns rows of letters, one for each pixel, into strips. Other letters are transparent. */
export function sprite(rows: readonly string[], palette: Record<string, number>): Strip[] {
  return Array.from({ length: Math.ceil(rows.length / 2) }, (_, line) => {
    const [upper, lower = ""] = rows.slice(2 * line);
    const length = Math.max(upper.length, lower.length);
    const cellAt = (x: number): number => cellOf(palette[upper[x]] ?? 0, palette[lower[x]] ?? 0);
    return new Strip(Array.from({ length }, (_, x) => cellAt(x)));
  });
}

function encode(cells: readonly number[]): string {
  const parts: string[] = [];
  let foreground = 0, background = 0;
  for (const cell of cells) {
    const upper = cell >> 8, lower = cell & 0xff;
    // Only a background can be transparent. It also fills any space between a terminal's lines.
    const isLowerInFront = upper === 0 || (lower !== 0 && upper === background);
    const [char, front, back] = upper === lower
      ? [" ", upper && foreground, upper]
      : isLowerInFront
      ? ["▄", lower, upper]
      : ["▀", upper, lower];
    if (back !== background) parts.push(back ? `\x1b[48;${COLOURS[back]}m` : "\x1b[49m");
    if (front !== foreground) parts.push(front ? `\x1b[38;${COLOURS[front]}m` : "\x1b[39m");
    parts.push(char);
    [foreground, background] = [front, back];
  }
  if (foreground || background) parts.push("\x1b[m");
  return parts.join("");
}
