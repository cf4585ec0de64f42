// Changes single lines of a script's text, and leaves its comments, layout and line ends as they
// are.

import type { Frame } from "../../games/core/frame.ts";
import { safeLine } from "../screen/escape.ts";
import { type KeptPicture, quoteIfNeeded, REPEAT, withoutComment } from "./script.ts";

/** Maps a line's number to a function that gives the lines to put in its place, without indents. */
export type Edits = Map<number, (line: string) => string[]>;

const BOM = "\ufeff";

export function applyEdits(text: string, edits: Edits): string {
  const bom = text.startsWith(BOM) ? BOM : "";
  // Lines are at the even indexes, each followed by its line end.
  const parts = text.slice(bom.length).split(/(\r\n|\r|\n)/);
  const usualEnd = parts[1] ?? "\n";
  for (const [number, edit] of edits) {
    const index = 2 * (number - 1);
    const [indent] = /^\s*/.exec(parts[index])!;
    const lines = edit(parts[index].slice(indent.length));
    parts[index] = lines.map((line) => indent + line).join(parts[index + 1] ?? usualEnd);
    if (lines.length === 0) parts[index + 1] = "";
  }
  return bom + parts.join("");
}

/** Returns a script with an empty `@picture` before the line `firstAnswer`, and one at its end. */
export function withPictures(text: string, firstAnswer: number | undefined): string {
  const [end = "\n"] = /\r\n|\r|\n/.exec(text) ?? [];
  const closed = `${text}${/[\r\n]$/.test(text) ? "" : end}@picture${end}`;
  if (firstAnswer === undefined) return closed;
  return applyEdits(closed, new Map([[firstAnswer, (line) => ["@picture", line]]]));
}

/** Returns a row of a frame as a script keeps it: without colour, no-break or trailing spaces. */
export function plainRow(row: string): string {
  return safeLine(row, false).replaceAll("\u00a0", " ").trimEnd().normalize();
}

/** Returns the lines that follow `@picture`. The bar keeps a row's leading spaces. */
export function pictureLines(frame: Frame): string[] {
  return frame.map((row) => `| ${plainRow(row)}`.trimEnd());
}

export function setPicture(edits: Edits, { line, rows }: KeptPicture, frame: Frame): void {
  edits.set(line, (directive) => [directive, ...pictureLines(frame)]);
  for (const row of rows) edits.set(row.line, () => []);
}

/** Replaces the value of an `@expect` or `@rules` line. */
export function setValue(edits: Edits, line: number, value: string | number): void {
  edits.set(line, (text) => {
    const [start] = /^@\s*(expect[\s=:]*)?[a-z]+[\s=:]*/i.exec(text)!;
    const rest = text.slice(withoutComment(text).trimEnd().length);
    return [start + quoteIfNeeded(String(value)) + rest];
  });
}

/** Turns the last `times` repeats of an answer's line into a comment. */
export function commentOut(edits: Edits, line: number, times: number): void {
  edits.set(line, (text) => {
    const code = withoutComment(text).trimEnd();
    const repeat = REPEAT.exec(code);
    const played = Number(repeat?.[1] ?? 1) - times;
    if (played === 0) return [`# Not played: ${text}`];
    const answer = code.slice(0, repeat!.index);
    return [`${answer} x${played}${text.slice(code.length)}`, `# Not played: ${answer} x${times}`];
  });
}
