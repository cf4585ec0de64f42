import { stringify } from "csv-stringify/sync";

/** One cell of a table. Null is an empty one. */
export type Cell = string | number | null;

/** The byte order mark, which tells a spreadsheet that a file is UTF-8. */
export const BOM = "\ufeff";

/**
 * Formats rows as RFC 4180 CSV. Text that a spreadsheet would run as a formula gets a leading
 * apostrophe.
 */
export function csv(rows: Cell[][]): string {
  return stringify(rows, {
    record_delimiter: "windows",
    escape_formulas: true,
    // Some spreadsheets also split at a semicolon, which would start a new cell inside a name.
    quoted_match: /[;\n\r]/,
  });
}
