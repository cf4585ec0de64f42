// Cells as numbers, which the painter can make and compare many times faster than `Cells`.

import { applySgr, styleCode, toCells } from "./cells.ts";

/**
 * A character and its style. For ASCII, lines and blocks, it is the style's index times `CODES`,
 * plus the character's code. Anything else is the style's index, a space and the text, which is
 * empty for the second half of a wide character.
 */
export type PackedCell = number | string;

const CODES = 0x4000;
/** A space in the default style. */
export const BLANK = 32;
const ESCAPE = 0x1b, BRACKET = 0x5b, ZERO = 0x30, SEMICOLON = 0x3b, LETTER_M = 0x6d;
/** SGR parameters of up to this many characters fit in a small integer, as a fast key. */
const SHORT_PARAMETERS = 8;

/** V8 has many kinds of string, so finding this method on each line is slower than calling it. */
const { charCodeAt } = String.prototype;

interface Style {
  /** The packed cell of this style for the character with code 0. */
  readonly base: number;
  readonly parameters: string;
  readonly escapeCode: string;
  /** Caches the style that each SGR code leads to from this one. */
  readonly after: Map<number | string, Style>;
}

function isSimple(code: number): boolean {
  return code >= 0x20 && code <= 0x7e || code >= 0x2500 && code <= 0x259f;
}

export function isSecondHalf(cell: PackedCell | undefined): boolean {
  return typeof cell === "string" && cell.indexOf(" ") === cell.length - 1;
}

export function textOf(cell: PackedCell): string {
  if (typeof cell === "number") return String.fromCharCode(cell % CODES);
  return cell.slice(cell.indexOf(" ") + 1);
}

/** Turns lines into packed cells. Only the cells of one packer can be compared with each other. */
export class CellPacker {
  /** The number of style changes that are cached. It grows with each new colour that is met. */
  size = 0;
  readonly #styles: Style[] = [];
  readonly #byParameters = new Map<string, Style>();
  readonly #plain = this.#styleWith("");
  readonly #buffer: PackedCell[] = [];

  /** Lines are cut at `columns`. Without `colour`, every cell has the default style. */
  constructor(readonly columns: number, readonly colour: boolean) {}

  /** Returns the escape code that sets the style of `cell`. */
  styleCodeOf(cell: PackedCell): string {
    const index = typeof cell === "number" ? Math.floor(cell / CODES) : parseInt(cell);
    return this.#styles[index].escapeCode;
  }

  pack(line: string): PackedCell[] {
    const cells = this.#buffer, { columns } = this;
    let style = this.#plain, count = 0;
    for (let i = 0, { length } = line; i < length; i++) {
      let code = charCodeAt.call(line, i);
      if (isSimple(code)) {
        if (count === columns) break;
        cells[count++] = style.base + code;
        continue;
      }
      if (code !== ESCAPE || charCodeAt.call(line, i + 1) !== BRACKET) {
        return this.#packAnyText(line);
      }
      const start = i += 2;
      let key = 0;
      while ((code = charCodeAt.call(line, i)) >= ZERO && code <= SEMICOLON) {
        key = key * 13 + code - ZERO + 1 | 0;
        i++;
      }
      if (code !== LETTER_M) return this.#packAnyText(line);
      if (!this.colour) continue;
      const cacheKey = i - start <= SHORT_PARAMETERS ? key : line.slice(start, i);
      style = style.after.get(cacheKey) ?? this.#addChange(style, cacheKey, line.slice(start, i));
    }
    return cells.slice(0, count);
  }

  /** The slow path, for a line with wide or combining characters, or with control characters. */
  #packAnyText(line: string): PackedCell[] {
    const { chars, styles } = toCells(line, this.columns, this.colour);
    return [...chars].map((char, i) => {
      const { base } = this.#styleWith(styles?.[i] ?? "");
      const code = char.charCodeAt(0);
      return char.length === 1 && isSimple(code) ? base + code : `${base / CODES} ${char}`;
    });
  }

  #addChange(from: Style, cacheKey: number | string, parameters: string): Style {
    const attributes = new Map<string, string>();
    applySgr(attributes, from.parameters);
    applySgr(attributes, parameters);
    const to = this.#styleWith([...attributes.values()].join(";"));
    from.after.set(cacheKey, to);
    this.size++;
    return to;
  }

  #styleWith(parameters: string): Style {
    let style = this.#byParameters.get(parameters);
    if (!style) {
      const base = this.#styles.length * CODES;
      style = { base, parameters, escapeCode: styleCode(parameters), after: new Map() };
      this.#styles.push(style);
      this.#byParameters.set(parameters, style);
      this.size++;
    }
    return style;
  }
}
