// Draws frames as SVG elements. What recurs is defined once, and each frame refers to it.

import type { Frame } from "../../games/core/frame.ts";
import { type Cells, toCells } from "../screen/cells.ts";
import { styleOf } from "../screen/colours.ts";

/**
 * The width of a cell in the image's pixels. A cell is twice as tall, so half of it is a square.
 */
export const CELL = 9;
/** A frame is cropped to these limits. */
const MAX_COLUMNS = 200, MAX_ROWS = 100;
/** The characters that are drawn as squares, since most fonts leave gaps between them. */
const BLOCKS = "▀▄█";
const TEXT_COLOUR = "var(--phosphor)";

/** The colour of each half of each cell, or "" where there is none. */
type Squares = string[][];
type Rectangle = { x: number; y: number; width: number; height: number };

/** Escapes text for XML, which also forbids two characters that are not controls. */
export function escapeXml(text: string): string {
  return text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`).replace(
    /[\ufffe\uffff]/g,
    "�",
  );
}

export class SvgFrames {
  /** The size of the largest frame so far. */
  columns = 0;
  rows = 0;
  /** The number of bytes in the definitions and the rules. */
  bytes = 0;
  readonly definitions: string[] = [];
  readonly cssRules: string[] = [];
  readonly #ids = new Map<string, string>();

  /** Returns the elements that draw `frame`. */
  draw(frame: Frame): string {
    const rows = frame.slice(0, MAX_ROWS).map((line) => toCells(line, MAX_COLUMNS, true));
    this.columns = Math.max(this.columns, ...rows.map(({ chars }) => chars.length));
    this.rows = Math.max(this.rows, rows.findLastIndex(({ chars }) => chars.length > 0) + 1);
    const squares = rows.flatMap(squaresOf);
    // A line's main colour goes behind all of it, as that shape seldom changes between frames.
    const behind = squares.map((line) => line.includes("") ? [] : inMainColour(line));
    const inFront = squares.map((line, y) =>
      line.map((fill, x) => fill === behind[y][x] ? "" : fill)
    );
    const background = this.#shapes(behind);
    const shapes = (background && this.#use("g", `>${background}`)) + this.#shapes(inFront);
    return (shapes && `<g class="squares">${shapes}</g>`) +
      rows.map((cells, row) => this.#text(cells, row)).join("");
  }

  /** Returns a path for each colour. A shape that has only moved sideways is not defined again. */
  #shapes(squares: Squares): string {
    return [...rectanglesOf(squares)].map(([fill, rectangles]) => {
      const left = Math.min(...rectangles.map(({ x }) => x));
      const path = rectangles.map(({ x, y, width, height }) =>
        `M${x - left} ${y}h${width}v${height}h-${width}z`
      );
      return this.#use(
        "path",
        ` class="${this.#classFor(`fill:${fill}`)}" d="${path.join("")}">`,
        left,
      );
    }).join("");
  }

  /** Each run of text is given its place and its width, since fonts differ. */
  #text({ chars, styles }: Cells, row: number): string {
    const isInk = (x: number): boolean =>
      chars[x] !== " " && !(chars[x] && BLOCKS.includes(chars[x]));
    let runs = "";
    for (let start = 0, end = 1; start < chars.length; start = end++) {
      if (!isInk(start)) continue;
      const joins = (x: number): boolean =>
        x < chars.length && styles?.[x] === styles?.[start] &&
        (isInk(x) || chars[x] === " " && x + 1 < chars.length && isInk(x + 1) && joins(x + 1));
      while (joins(end)) end++;
      const text = escapeXml([...chars.slice(start, end)].join(""));
      runs += `<text x="${start * CELL}" y="${(2 * row + 1.5) * CELL}" ` +
        `textLength="${(end - start) * CELL}" class="${this.#textClass(styles?.[start] ?? "")}">` +
        `${text}</text>`;
    }
    return runs && this.#use("g", `>${runs}`);
  }

  #textClass(parameters: string): string {
    const { color = TEXT_COLOUR, backgroundColor: _, ...others } = styleOf(parameters);
    const declarations = Object.entries({ fill: color, ...others })
      .map(([name, value]) => `${name.replace(/[A-Z]/, "-$&").toLowerCase()}:${value}`);
    return this.#classFor(declarations.join(";"));
  }

  #classFor(declarations: string): string {
    return this.#idFor(declarations, this.cssRules, (id) => `.${id}{${declarations}}`);
  }

  /** Returns a reference to an element. `rest` is what follows its id, without the end tag. */
  #use(tag: string, rest: string, x = 0): string {
    const id = this.#idFor(rest, this.definitions, (id) => `<${tag} id="${id}"${rest}</${tag}>`);
    return `<use href="#${id}"${x ? ` x="${x}"` : ""}/>`;
  }

  /** Returns the id for `key`. If that is new, adds its definition to `list`. */
  #idFor(key: string, list: string[], define: (id: string) => string): string {
    if (!this.#ids.has(key)) {
      const id = `_${this.#ids.size.toString(36)}`;
      this.#ids.set(key, id);
      list.push(define(id));
      this.bytes += new TextEncoder().encode(list.at(-1)).length;
    }
    return this.#ids.get(key)!;
  }
}

/** Returns the colours of the upper halves of a row's cells, and then of the lower halves. */
function squaresOf({ chars, styles = [] }: Cells): Squares {
  const colours = styles.map(styleOf);
  return ["▀", "▄"].map((half) =>
    colours.map(({ color = TEXT_COLOUR, backgroundColor = "" }, x) =>
      chars[x] === half || chars[x] === "█" ? color : backgroundColor
    )
  );
}

/** Returns a line as long as `line`, all in its commonest colour. */
function inMainColour(line: string[]): string[] {
  const counts = new Map<string, number>();
  for (const fill of line) counts.set(fill, (counts.get(fill) ?? 0) + 1);
  const [main] = [...counts].sort((a, b) => b[1] - a[1]);
  return line.map(() => main[0]);
}

/** Covers the squares of each colour with rectangles. */
function rectanglesOf(squares: Squares): Map<string, Rectangle[]> {
  const byColour = new Map<string, Rectangle[]>();
  /** The latest rectangle with each colour, start and width, which a run below it extends. */
  const latest = new Map<string, Rectangle>();
  squares.forEach((line, y) => {
    for (let x = 0, end = 1; x < line.length; x = end++) {
      const fill = line[x];
      if (!fill) continue;
      while (line[end] === fill) end++;
      const key = `${fill} ${x} ${end}`;
      const above = latest.get(key);
      if (above && above.y + above.height === y) above.height++;
      else {
        latest.set(key, { x, y, width: end - x, height: 1 });
        if (!byColour.has(fill)) byColour.set(fill, []);
        byColour.get(fill)!.push(latest.get(key)!);
      }
    }
  });
  return byColour;
}
