import process from "node:process";
import { type Frame, ink } from "../../games/core/frame.ts";
import type { Cell } from "../../replays/reports/csv.ts";
import { crop, toCells, widthOf } from "../../replays/screen/cells.ts";
import { escapeControls } from "../../replays/screen/escape.ts";

const GAP = "  ";
/** No column is cut to less than this, which spares short ids and most endings. */
const NARROWEST = 12;

/**
 * Aligned lines under a heading. A heading that starts with `>` marks a right-aligned column. To
 * fit in `columns`, the widest of the other columns are cut.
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
    if (text[widest] > NARROWEST) widths[widest]--;
  }
  return lines.map((row, index) => {
    const line = row.map((whole, i) => {
      const cell = cut(whole, widths[i]);
      const padding = " ".repeat(widths[i] - widthOf(cell));
      return right[i] ? padding + cell : cell + padding;
    }).join(GAP).trimEnd();
    return index === 0 ? ink("bold", line) : line;
  });
}

export function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  return `${[...toCells(text, width - 1, false).chars].join("")}…`;
}

/** A frame for printing: in a terminal it is cropped, as in play, since a wrapped one is garbled. */
export function cropped(frame: Frame): Frame {
  const columns = process.stdout.isTTY && process.stdout.columns;
  return columns
    ? frame.map((line) => widthOf(line) > columns ? crop(line, columns) : line)
    : frame;
}
