import { wrapAnsi } from "./deferred.ts";

/**
 * A picture, as lines of text that may hold colour codes (SGR). Any other control character is
 * shown as `�`. 79 columns and 21 lines leave room for a prompt in an 80 × 24 terminal.
 */
export type Frame = readonly string[];

/** The most that fits a terminal of 80 × 24, beside a prompt. */
export const FRAME_COLUMNS = 79, FRAME_LINES = 21;

/** The most columns that a frame for a phone takes. */
export const NARROW_COLUMNS = 40;

/** A colour or a weight of text, or several together. */
export type Ink =
  | "bold"
  | "dim"
  | "inverse"
  | "red"
  | "green"
  | "yellow"
  | "blue"
  | "magenta"
  | "cyan"
  | readonly Ink[];

/** The codes that turn each style on and off. */
const STYLES: Record<Ink & string, [on: string, off: string]> = {
  bold: ["\x1b[1m", "\x1b[22m"],
  dim: ["\x1b[2m", "\x1b[22m"],
  inverse: ["\x1b[7m", "\x1b[27m"],
  red: ["\x1b[31m", "\x1b[39m"],
  green: ["\x1b[32m", "\x1b[39m"],
  yellow: ["\x1b[33m", "\x1b[39m"],
  blue: ["\x1b[34m", "\x1b[39m"],
  magenta: ["\x1b[35m", "\x1b[39m"],
  cyan: ["\x1b[36m", "\x1b[39m"],
};

/**
 * Styles uncoloured text, whatever the terminal is: whoever shows a frame decides whether colour
 * stays.
 *
 * @example
 * ```ts
 * import { ink } from "reprise";
 *
 * console.log(`${ink("red", "Miss.")} ${ink(["bold", "green"], "Hit!")}`);
 * ```
 */
export function ink(style: Ink, text: string): string {
  if (typeof style !== "string") {
    return style.reduceRight<string>((inner, one) => ink(one, inner), text);
  }
  if (!Object.hasOwn(STYLES, style)) {
    throw new TypeError(`the inks are ${Object.keys(STYLES).join(", ")}, not ${style}`);
  }
  const [on, off] = STYLES[style];
  return on + text + off;
}

/** Breaks text into lines of at most `width` columns, at spaces where it can. An indent stays. */
export function wrap(text: string, width = FRAME_COLUMNS): string[] {
  const indent = /^ {0,8}/.exec(text)![0];
  const lines = wrapAnsi.default(text, width - indent.length, { hard: true }).split("\n");
  return lines.map((line) => indent + line);
}
