import process from "node:process";
import { type Frame, ink } from "../../games/core/frame.ts";
import type { Cell } from "../../replays/reports/csv.ts";
import { crop, toCells, widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";

const GAP = "  ";
/** Columns are not truncated below this width, which fits short ids and most endings. */
const MIN_COLUMN_WIDTH = 12;

/**
 * Formats a table as aligned lines, the headings first. A heading that starts with `>` marks a
 * right-aligned column. The widest left-aligned columns are truncated to fit in `columns`.
 */
export function table(headings: string[], rows: Cell[][], columns = Infinity): string[] {
  const right = headings.map((heading) => heading.startsWith(">"));
  const lines = [headings.map((heading) => heading.replace(/^>/, "")), ...rows]
    .map((row) => row.map((cell) => escapeControls(String(cell ?? "-"))));
  const widths = headings.map((_, i) =>
    lines.reduce((most, row) => Math.max(most, widthOf(row[i])), 0)
  );
  let excess = widths.reduce((sum, width) => sum + GAP.length + width) - columns;
  for (; excess > 0; excess--) {
    const text = widths.map((width, i) => right[i] ? 0 : width);
    const widest = text.lastIndexOf(Math.max(...text));
    if (text[widest] > MIN_COLUMN_WIDTH) widths[widest]--;
  }
  return lines.map((row, index) => {
    const line = row.map((whole, i) => {
      const cell = truncate(whole, widths[i]);
      const padding = " ".repeat(widths[i] - widthOf(cell));
      return right[i] ? padding + cell : cell + padding;
    }).join(GAP).trimEnd();
    return index === 0 ? ink("bold", line) : line;
  });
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
  const columns = process.stdout.isTTY && process.stdout.columns;
  return columns
    ? frame.map((line) => widthOf(line) > columns ? crop(line, columns) : line)
    : frame;
}
