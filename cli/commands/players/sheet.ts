// Splits a CSV or tab-separated file, as a spreadsheet saves it, into rows of cells.

import { CsvError, parse } from "csv-parse/sync";
import { InputError } from "../../../games/core/errors.ts";

export interface Row {
  /** The line of the file on which the row begins, counted from 1. */
  line: number;
  cells: string[];
}

/** Matches the start of a cell that a spreadsheet would run as a formula, after any apostrophes. */
const FORMULA = /^'*[=+\-@＝＋－＠]/;

/**
 * Prepares text for `csv`, so that {@link readSheet} gives it back. `csv` puts an apostrophe before
 * a formula, so text that already looks like that needs one more.
 */
export function protectApostrophe(text: string): string {
  return isEscaped(text) ? `'${text}` : text;
}

function isEscaped(cell: string): boolean {
  return cell.startsWith("'") && FORMULA.test(cell);
}

/** Returns the rows that are not blank. Errors begin with `file` and the line. */
export function readSheet(file: string, lines: string[]): Row[] {
  // Excel may name the separator in a first line.
  const named = /^"?sep=(.)/i.exec(lines[0] ?? "")?.[1];
  const delimiter = named ?? commonestSeparator(lines);
  const text = (named ? lines.with(0, "") : lines).join("\n")
    // Spaces after a closing quote would make the quotes part of the cell.
    .replace(/" +(?=(.?))/g, (spaces, next) => !next || next === delimiter ? '"' : spaces);
  const rows: Row[] = [];
  let line = 1;
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record(record, { lines: lastLine }): undefined {
        const cells = record.map((cell) => cell.trim())
          .map((cell) => isEscaped(cell) ? cell.slice(1) : cell);
        if (cells.some(Boolean)) rows.push({ line, cells });
        line = lastLine + 1;
      },
    });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    throw new InputError(`${file}:${line}: a quotation mark is not closed`, { cause });
  }
  return rows;
}

function commonestSeparator(lines: string[]): string {
  const unquoted = lines.map((line) => line.replace(/"[^"]*"/g, ""));
  const count = (separator: string): number =>
    unquoted.filter((line) => line.includes(separator)).length;
  return ["\t", ";", ","].sort((a, b) => count(b) - count(a))[0];
}

/** Returns a column's cell in each row, with "" where a row is too short. */
export function columnOf(rows: Row[], column: number): string[] {
  return rows.map(({ cells }) => cells[column] ?? "");
}

/** Returns the indexes of the columns that have text in any of `rows`. */
export function filledColumns(rows: Row[]): number[] {
  const filled = new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, i) => cell ? [i] : [])));
  return [...filled].sort((a, b) => a - b);
}

/** Whether more than half of `items` pass `test`. */
export function most<T>(items: T[], test: (item: T) => unknown): boolean {
  return 2 * items.filter(test).length > items.length;
}
