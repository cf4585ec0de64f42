// Renders a board of tanks, for FURY and the duel.

import { type Ink, ink } from "../core/frame.ts";
import type { Target } from "../core/game.ts";
import { rowLetter } from "./shot.ts";

const MARKS: Record<string, { style: Ink; meaning: string }> = {
  "~": { style: "dim", meaning: "not shot" },
  "!": { style: "green", meaning: "hit" },
  "X": { style: "red", meaning: "miss" },
  "T": { style: "yellow", meaning: "tank" },
  "*": { style: "magenta", meaning: "nuke" },
  "N": { style: "magenta", meaning: "unfound nuke" },
};

export function heading(title: string): string[] {
  return [` ${ink("green", "═══╡")} ${ink(["bold", "green"], title)} ${ink("green", "╞═══")}`, ""];
}

export function gridWidth(size: number): number {
  return 3 * size + 7;
}

/** Renders a board with its border and labels. An arrow marks `selectedRow`, a row letter. */
export function grid(board: readonly string[], selectedRow: string | null = null): string[] {
  const edge = "─".repeat(3 * board.length + 2);
  const side = ink("green", "│");
  return [
    `    ${ink("cyan", board.map((_, i) => String(i + 1).padStart(3)).join(""))}   `,
    `   ${ink("green", `┌${edge}┐`)}`,
    ...board.map((row, i) => {
      const letter = rowLetter(i);
      const label = ink("cyan", `${letter === selectedRow ? ">" : " "}${letter}`);
      const cells = Array.from(row, (mark) => ink(MARKS[mark].style, mark)).join("  ");
      return `${label} ${side}  ${cells}  ${side}`;
    }),
    `   ${ink("green", `└${edge}┘`)}`,
  ];
}

/** Returns a cell's position in a frame whose grid starts at the line `top`. */
export function cellPosition(cell: number, size: number, top: number): Omit<Target, "input"> {
  // Skip the column numbers and the top border above the cells, and the row letter to their left.
  return { row: top + 2 + Math.floor(cell / size), column: 5 + 3 * (cell % size), width: 3 };
}

export function legend(board: readonly string[]): string {
  return Object.entries(MARKS)
    .filter(([mark]) => "~!X".includes(mark) || board.some((row) => row.includes(mark)))
    .map(([mark, { style, meaning }]) => `${ink(style, mark)} ${meaning}`)
    .join("   ");
}
