/** Matches an SGR (colour or style) escape sequence, and captures its parameters. */
export const SGR = /\x1b\[([\d;:]*)m/g;
const CONTROL = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/gu;

/** Makes text safe to print to a terminal, by replacing each control character with `�`. */
export function escapeControls(text: string): string {
  return text.replace(CONTROL, "�");
}

/**
 * Like {@link escapeControls}, except for colour codes. With `colour` they are kept, and the style
 * is reset at the end of the line. Without it they are removed.
 */
export function safeLine(line: string, colour: boolean): string {
  const parts = line.split(SGR);
  const text = parts.map((part, i) =>
    i % 2 ? (colour ? `\x1b[${part}m` : "") : escapeControls(part)
  );
  return text.join("") + (colour && parts.length > 1 ? "\x1b[m" : "");
}
