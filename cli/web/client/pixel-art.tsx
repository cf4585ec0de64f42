// Draws rows of coloured half blocks on a canvas. As text they would take hundreds of elements,
// which a phone is too slow to lay out at every tick.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Cells } from "../../../replays/screen/cells.ts";
import { styleOf } from "../../../replays/screen/colours.ts";

/** Neighbouring cells that look the same, with the CSS colours of their two halves. */
interface PixelRun {
  column: number;
  width: number;
  upper: string;
  lower: string;
}

export type PixelRow = PixelRun[];

/** Returns undefined unless every cell is a space or a half block, in colours of its own. */
export function pixelRowOf({ chars, styles }: Cells): PixelRow | undefined {
  if (!styles?.length) return;
  const runs: PixelRow = [];
  for (let column = 0; column < chars.length; column++) {
    const char = chars[column];
    if (char === chars[column - 1] && styles[column] === styles[column - 1]) {
      runs.at(-1)!.width++;
      continue;
    }
    if (char !== " " && char !== "▀" && char !== "▄") return;
    const { color, backgroundColor, opacity } = styleOf(styles[column]);
    const upper = char === "▀" ? color : backgroundColor;
    const lower = char === "▄" ? color : backgroundColor;
    // A canvas cannot read the page's CSS variables.
    if (opacity || [upper, lower].some((colour) => !colour || colour.startsWith("var"))) return;
    runs.push({ column, width: 1, upper, lower });
  }
  return runs;
}

/** The canvas has one pixel for each half of a cell, and screen.css stretches it. */
export function PixelArt({ rows }: { rows: PixelRow[] }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const columns = Math.max(...rows.map((runs) => runs.at(-1)!.column + runs.at(-1)!.width));
  useLayoutEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    context.clearRect(0, 0, columns, 2 * rows.length);
    for (const [row, runs] of rows.entries()) {
      for (const { column, width, upper, lower } of runs) {
        context.fillStyle = upper;
        context.fillRect(column, 2 * row, width, 1);
        context.fillStyle = lower;
        context.fillRect(column, 2 * row + 1, width, 1);
      }
    }
  });
  return (
    <canvas
      ref={canvas}
      class="pixel-art"
      width={columns}
      height={2 * rows.length}
      style={{ "--width": columns, "--height": rows.length }}
    />
  );
}
