// Splitting coloured text into terminal cells, and measuring and cropping it.

import { stringWidth } from "../../games/core/deferred.ts";
import { escapeControls, safeLine, SGR } from "./escape.ts";

/** A line as terminal cells. A wide character is followed by an empty cell. */
export interface Cells {
  readonly chars: string | readonly string[];
  /** Each cell's SGR parameters. Absent for plain ASCII, where `chars` is the line itself. */
  readonly styles?: readonly string[];
}

/**
 * Matches text with one cell for each character: ASCII, Latin letters, punctuation, arrows, and the
 * lines and blocks that games draw with.
 */
const NARROW = /^[ -~\xa1-\xac\xae-\u024f\u2010-\u2027\u2190-\u2193\u2500-\u259f]*$/;

export function widthOf(line: string): number {
  const text = safeLine(line, false);
  return NARROW.test(text) ? text.length : stringWidth.default(text);
}

/** Maps each SGR reset code to the style entries that it clears. */
const RESETS: Record<number, string[]> = {
  22: ["1", "2"],
  23: ["3"],
  24: ["4"],
  25: ["5"],
  27: ["7"],
  29: ["9"],
  39: ["fg"],
  49: ["bg"],
};

/**
 * Applies SGR parameters to `style`, which has one entry for each attribute and so stays short
 * however many codes are applied.
 */
export function applySgr(style: Map<string, string>, parameters: string): void {
  const codes = parameters.split(";");
  for (let i = 0; i < codes.length; i++) {
    const code = parseInt(codes[i]) || 0;
    const length = codes[i] === "38" || codes[i] === "48" ? (codes[i + 1] === "5" ? 3 : 5) : 1;
    const whole = codes.slice(i, i + length).join(";").slice(0, 24);
    i += length - 1;
    if (code === 0) style.clear();
    else if (code in RESETS) { for (const slot of RESETS[code]) style.delete(slot); }
    else if ([1, 2, 3, 4, 5, 7, 9].includes(code)) style.set(String(code), String(code));
    else if ((code >= 30 && code <= 38) || (code >= 90 && code <= 97)) style.set("fg", whole);
    else if ((code >= 40 && code <= 48) || (code >= 100 && code <= 107)) style.set("bg", whole);
  }
}

let graphemes: Intl.Segmenter | undefined;

/** Returns the cells of `line` that fit in `columns`. */
export function toCells(line: string, columns: number, colour: boolean): Cells {
  if (!/[^ -~]/.test(line)) return { chars: line.length > columns ? line.slice(0, columns) : line };
  const chars: string[] = [], styles: string[] = [];
  const style = new Map<string, string>();
  for (const [i, part] of line.split(SGR).entries()) {
    if (i % 2) {
      if (colour) applySgr(style, part);
      continue;
    }
    const codes = [...style.values()].join(";");
    const narrow = NARROW.test(part);
    for (
      const piece of narrow
        ? part
        : (graphemes ??= new Intl.Segmenter()).segment(escapeControls(part))
    ) {
      const char = typeof piece === "string" ? piece : piece.segment;
      // A left-to-right mark has no cell of its own, so it joins the character before it.
      if (char === "\u200e" && chars.length) chars[chars.findLastIndex(Boolean)] += char;
      const width = narrow || NARROW.test(char) ? 1 : stringWidth.default(char);
      if (chars.length + width > columns) return { chars, styles };
      for (let cell = 0; cell < width; cell++) {
        chars.push(cell ? "" : char);
        styles.push(codes);
      }
    }
  }
  return { chars, styles };
}

/** Returns as much of `line` as fits in `columns`, keeping its colours. */
export function crop(line: string, columns: number): string {
  let text = "";
  let room = columns;
  for (const [i, part] of line.split(SGR).entries()) {
    if (i % 2) text += `\x1b[${part}m`;
    else {
      text += [...toCells(part, room, false).chars].join("");
      room -= widthOf(part);
      if (room < 0) break;
    }
  }
  return text.includes("\x1b") ? text + styleCode("") : text;
}

/** Returns the escape sequence that resets the terminal's style and then sets `style`. */
export function styleCode(style: string): string {
  return style ? `\x1b[0;${style}m` : "\x1b[m";
}
