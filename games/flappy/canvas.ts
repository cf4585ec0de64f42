import type { Layout, Placed } from "../core/layout.ts";
import { draw, overlay, type Strip } from "./pixels.ts";

type List = Placed<Strip> | undefined;

/**
 * Lines on which strips are placed, each in front of those before it. No cell is visited to draw a
 * frame: strips that overlap are merged into one, and the texts of the strips are joined. Placing
 * strips from right to left is fastest.
 */
export class Canvas {
  readonly #lines: List[] = [];

  constructor(readonly columns: number, lines: number) {
    for (let y = 0; y < lines; y++) this.#lines.push(undefined);
  }

  /**
   * Places a sprite with its top left corner at column `x` of line `y`. What is behind an opaque
   * sprite is cut away, which is faster than merging the two.
   */
  putSprite(strips: readonly Strip[], x: number, y: number, isOpaque = false): void {
    for (let i = 0; i < strips.length; i++) this.put(strips[i], x, y + i, y + i + 1, isOpaque);
  }

  /** Places a strip at column `x` of each line from `top` to just before `bottom`. */
  put(strip: Strip, x: number, top: number, bottom: number, isOpaque = false): void {
    if (x < 0 || x + strip.width > this.columns) {
      if (x >= this.columns || x + strip.width <= 0) return;
      strip = strip.slice(Math.max(0, -x), Math.min(strip.width, this.columns - x));
      x = Math.max(0, x);
    }
    const lines = this.#lines, end = x + strip.width;
    for (let y = Math.max(0, top); y < bottom && y < lines.length; y++) {
      const next = lines[y];
      lines[y] = next === undefined || next.x >= end
        ? { x, piece: strip, next }
        : insert(next, strip, x, isOpaque);
    }
  }

  /** Returns the lines as text, with their layout in a frame that has `top` rows above them. */
  layOut(top: number): Layout {
    const lines = this.#lines.map((placed) => {
      let text = "";
      for (let column = 0; placed; placed = placed.next) {
        text += placed.piece.indented(placed.x - column);
        column = placed.x + placed.piece.width;
      }
      return text;
    });
    return { columns: this.columns, top, lines, pieces: this.#lines };
  }

  /** Draws line `y` over `cells`. */
  drawOver(cells: number[], y: number): void {
    for (let placed = this.#lines[y]; placed; placed = placed.next) {
      draw(cells, placed.piece, placed.x);
    }
  }
}

/** Returns `list` with `strip` at column `x`. */
function insert(list: List, strip: Strip, x: number, isOpaque: boolean): List {
  const end = x + strip.width;
  if (list === undefined || list.x >= end) return { x, piece: strip, next: list };
  const { piece, x: left } = list;
  if (left + piece.width <= x) {
    list.next = insert(list.next, strip, x, isOpaque);
    return list;
  }
  if (!isOpaque) {
    return insert(list.next, overlay(piece, strip, x - left), Math.min(x, left), false);
  }
  const rest = left + piece.width > end
    ? { x: end, piece: piece.slice(end - left, piece.width), next: list.next }
    : list.next;
  const next = insert(rest, strip, x, true);
  return left < x ? { x: left, piece: piece.slice(0, x - left), next } : next;
}
