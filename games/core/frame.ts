import { wrapAnsi } from "./deferred.ts";

/**
 * What a game shows on screen, as lines of text that may contain ANSI colour codes (SGR). Any other
 * control character is shown as `�`. A frame of up to 79 columns and 21 lines leaves room for a
 * prompt in an 80 × 24 terminal.
 */
export type Frame = readonly string[];

/** The widest frame that fits an 80 × 24 terminal. */
export const FRAME_COLUMNS = 79;
/** The tallest frame that fits an 80 × 24 terminal together with a prompt. */
export const FRAME_LINES = 21;

/** The maximum width of a narrow frame, which is shown on phones. */
export const NARROW_COLUMNS = 40;

/** A text style for {@link ink}: a colour, an attribute such as bold, or an array of styles. */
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
 * Returns `text`, which should not be coloured already, wrapped in the ANSI codes for `style`. The
 * codes are always added, whatever the terminal supports: the front end that shows a frame decides
 * whether to keep them. Throws a `TypeError` for an unknown style.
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

/**
 * Breaks text into lines of at most `width` columns, at spaces where possible. An indent of up to 8
 * spaces is repeated on every line.
 */
export function wrap(text: string, width = FRAME_COLUMNS): string[] {
  const indent = /^ {0,8}/.exec(text)![0];
  const lines = wrapAnsi.default(text, width - indent.length, { hard: true }).split("\n");
  return lines.map((line) => indent + line);
}
