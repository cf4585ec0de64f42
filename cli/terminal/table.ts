import process from "node:process";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { Cell } from "../../replays/reports/csv.ts";
import { isolate } from "../../replays/screen/bidi.ts";
import { crop, toCells, widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";

const GAP = "  ";
/** Columns are not narrowed below this width, which fits short ids and most endings. */
const MIN_COLUMN_WIDTH = 12;
/** If that is not enough, the column with the longest text is narrowed to this. */
const MIN_LONGEST_WIDTH = 8;
/** Matches a date or a number, which is never cut. */
const FIGURES = /^[\d :.-]*$/;

/** Returns the terminal's width, or Infinity if standard output is not a terminal. */
export function terminalColumns(): number {
  return process.stdout.isTTY && process.stdout.columns || Infinity;
}

/**
 * Formats a table as aligned lines, the headings first. A heading that starts with `>` marks a
 * right-aligned column. The widest left-aligned columns are truncated to fit in `columns`.
 */
export function table(headings: string[], rows: Cell[][], columns = Infinity): string[] {
  return layOut(headings, rows, columns, (text, width) => [truncate(text, width)]);
}

/** Like {@link table}, but text that is too wide for its column goes on in the lines below. */
export function wrappedTable(
  headings: string[],
  rows: Cell[][],
  columns = terminalColumns(),
): string[] {
  return layOut(
    headings,
    rows,
    columns,
    (text, width) => widthOf(text) > width ? wrap(text, width) : [text],
  );
}

/** `fit` turns a cell's text into lines of at most `width` columns. */
function layOut(
  headings: string[],
  rows: Cell[][],
  columns: number,
  fit: (text: string, width: number) => readonly string[],
): string[] {
  const right = headings.map((heading) => heading.startsWith(">"));
  const texts = [headings.map((heading) => heading.replace(/^>/, "")), ...rows]
    .map((row) => row.map((cell) => escapeControls(String(cell ?? "-"))));
  const widths = columnWidths(texts, right, columns);
  return texts.flatMap((row, index) => {
    const cells = row.map((text, i) => fit(text, widths[i]));
    const height = Math.max(...cells.map(({ length }) => length));
    return Array.from({ length: height }, (_, y) => {
      const line = cells.map((lines, i) => {
        const text = lines[y] ?? "";
        const padding = " ".repeat(Math.max(0, widths[i] - widthOf(text)));
        return right[i] ? padding + isolate(text) : isolate(text) + padding;
      }).join(GAP).trimEnd();
      return index === 0 ? ink("bold", line) : line;
    });
  });
}

function columnWidths(texts: string[][], right: boolean[], columns: number): number[] {
  const widths = right.map((_, i) =>
    texts.reduce((most, row) => Math.max(most, widthOf(row[i])), 0)
  );
  let excess = widths.reduce((sum, width) => sum + GAP.length + width) - columns;
  if (excess <= 0) return widths;
  const isText = right.map((isRight, i) =>
    !isRight && texts.slice(1).some((row) => !FIGURES.test(row[i]))
  );
  const widest = (): number => {
    const textWidths = widths.map((width, i) => isText[i] ? width : 0);
    return textWidths.lastIndexOf(Math.max(...textWidths));
  };
  const longest = widest();
  if (!isText[longest]) return widths;
  for (; excess > 0 && widths[widest()] > MIN_COLUMN_WIDTH; excess--) widths[widest()]--;
  for (; excess > 0 && widths[longest] > MIN_LONGEST_WIDTH; excess--) widths[longest]--;
  return widths;
}

export function truncate(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  return `${[...toCells(text, width - 1, false).chars].join("")}…`;
}

/**
 * Crops a frame to the terminal's width, as during play, since wrapping would garble it. Returns
 * the frame unchanged if standard output is not a terminal.
 */
export function cropToTerminal(frame: Frame): Frame {
  const columns = terminalColumns();
  return frame.map((line) => widthOf(line) > columns ? crop(line, columns) : line);
}
