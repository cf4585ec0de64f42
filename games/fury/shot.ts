// Parses and formats shots, such as `B4`.

import type { Refusal } from "../core/ask.ts";
import { quote } from "../core/errors.ts";

/** Returns the letter of a zero-based row. */
export function rowLetter(row: number): string {
  return String.fromCharCode(65 + row);
}

/** Returns the zero-based row of a canonical shot or a row letter. */
export function rowOf(shot: string): number {
  return shot.charCodeAt(0) - 65;
}

/** Returns a cell's name, such as `B4`. Cells are numbered from 0 in row order. */
export function cellName(cell: number, size: number): string {
  return rowLetter(Math.floor(cell / size)) + (cell % size + 1);
}

// This works on text because `Number` would turn a long column into "1e+21", which does not parse.
function withoutLeadingZeros(digits: string): string {
  return digits.replace(/^0+(?=\d)/, "");
}

/** Parses a shot, such as `B4`, `b, 4` or `4b`, or a row letter alone. It may be off the board. */
export function parseShot(typed: string): string | Refusal {
  // A fast path for bots and replays, whose shots are canonical. Full parsing costs more than a
  // step.
  if (/^[A-Z][1-9]\d*$/.test(typed)) return typed;
  const text = typed.normalize("NFKC");
  if (/^[a-z]$/i.test(text)) return text.toUpperCase();
  const parts = /^(?<row>[a-z]) *(?:, *)?(?<column>\d+)$/i.exec(text)?.groups ??
    /^(?<column>\d+) *(?:, *)?(?<row>[a-z])$/i.exec(text)?.groups;
  if (parts) return parts.row.toUpperCase() + withoutLeadingZeros(parts.column);
  if (/^\d+$/.test(text)) return { refused: "A shot needs a row letter too, such as B4." };
  // Some Cyrillic and Greek letters look the same as the Latin row letters.
  const foreign = /(?!\p{sc=Latin})\p{L}/u.exec(text)?.[0];
  return {
    refused: "A shot is one row letter and one column number, such as B4" +
      `${typed && `, not ${quote(typed)}`}.` +
      (foreign ? ` ${quote(foreign)} is not a Latin letter: switch the keyboard layout.` : ""),
  };
}

/** Parses the column number that follows a row letter. It may be off the board. */
export function parseColumn(typed: string): string | Refusal {
  const text = typed.normalize("NFKC");
  if (/^\d+$/.test(text)) return withoutLeadingZeros(text);
  return { refused: `A column is a number, such as 4${typed && `, not ${quote(typed)}`}.` };
}
