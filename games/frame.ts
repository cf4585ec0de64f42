import { styleText } from "node:util";

/**
 * A picture, as lines of text that may hold colour codes (SGR). Any other control character is
 * shown as `�`. 79 columns and 21 lines leave room for a prompt in an 80 × 24 terminal.
 */
export type Frame = readonly string[];

export type Ink = Parameters<typeof styleText>[0];

/** Colours text whatever the terminal is: whoever shows a frame decides whether colour stays. */
export function ink(style: Ink, text: string): string {
  return styleText(style, text, { validateStream: false });
}

/** Breaks uncoloured text at spaces into lines of at most `width` characters. */
export function wrap(text: string, width = 79): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
