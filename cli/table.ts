import { ink } from "../games/frame.ts";
import { widthOf } from "../replays/screen/cells.ts";
import { inert } from "../replays/screen/text.ts";

export type Cell = string | number | null;

/** Aligned lines under a heading. A heading that starts with `>` marks a right-aligned column. */
export function table(headings: string[], rows: Cell[][]): string[] {
  const lines = [headings.map((heading) => heading.replace(/^>/, "")), ...rows]
    .map((row) => row.map((cell) => inert(String(cell ?? "-"))));
  const widths = headings.map((_, i) =>
    lines.reduce((most, row) => Math.max(most, widthOf(row[i])), 0)
  );
  return lines.map((row, index) => {
    const line = row.map((cell, i) => {
      const padding = " ".repeat(widths[i] - widthOf(cell));
      return headings[i].startsWith(">") ? padding + cell : cell + padding;
    }).join("  ").trimEnd();
    return index === 0 ? ink("bold", line) : line;
  });
}
