import type { Refusal } from "../core/ask.ts";
import { quote } from "../core/errors.ts";

/** The letter of a zero-based row. */
export function rowLetter(row: number): string {
  return String.fromCharCode(65 + row);
}

/** The zero-based row of a canonical shot or a row letter. */
export function rowOf(shot: string): number {
  return shot.charCodeAt(0) - 65;
}

/** The canonical shot at a cell, where cells are numbered from 0 in row order. */
export function cellName(cell: number, size: number): string {
  return rowLetter(Math.floor(cell / size)) + (cell % size + 1);
}

// Digits stay text, as a long number would come back as "1e+21" and no longer parse to itself.
function withoutZeros(digits: string): string {
  return digits.replace(/^0+(?=\d)/, "");
}

/** Reads `B4` in any of its spellings, or a row letter alone. It need not be on the board. */
export function parseShot(typed: string): string | Refusal {
  // Bots and replays give canonical shots, and reading one would cost more than firing it.
  if (/^[A-Z][1-9]\d*$/.test(typed)) return typed;
  const text = typed.normalize("NFKC");
  if (/^[a-z]$/i.test(text)) return text.toUpperCase();
  const parts = /^(?<row>[a-z]) *(?:, *)?(?<column>\d+)$/i.exec(text)?.groups ??
    /^(?<column>\d+) *(?:, *)?(?<row>[a-z])$/i.exec(text)?.groups;
  if (parts) return parts.row.toUpperCase() + withoutZeros(parts.column);
  if (/^\d+$/.test(text)) return { refused: "A shot needs a row letter too, such as B4." };
  // Cyrillic and Greek have letters that look just like a row's.
  const foreign = /(?!\p{sc=Latin})\p{L}/u.exec(text)?.[0];
  return {
    refused: "A shot is one row letter and one column number, such as B4" +
      `${typed && `, not ${quote(typed)}`}.` +
      (foreign ? ` ${quote(foreign)} is not a Latin letter: switch the keyboard layout.` : ""),
  };
}

/** Reads the column that follows a row letter. It need not be on the board. */
export function parseColumn(typed: string): string | Refusal {
  const text = typed.normalize("NFKC");
  if (/^\d+$/.test(text)) return withoutZeros(text);
  return { refused: `A column is a number, such as 4${typed && `, not ${quote(typed)}`}.` };
}
