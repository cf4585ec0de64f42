/** A colour code, with its parameters as the group. */
export const SGR = /\x1b\[([\d;:]*)m/g;
const CONTROL = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/gu;

/** Text that can do nothing to a terminal: each control character is shown as `�`. */
export function escapeControls(text: string): string {
  return text.replace(CONTROL, "�");
}

/** As {@link escapeControls}, but colour codes are kept and closed at the end, or dropped. */
export function safeLine(line: string, colour: boolean): string {
  const parts = line.split(SGR);
  const text = parts.map((part, i) =>
    i % 2 ? (colour ? `\x1b[${part}m` : "") : escapeControls(part)
  );
  return text.join("") + (colour && parts.length > 1 ? "\x1b[m" : "");
}
