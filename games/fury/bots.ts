import { neighbours } from "./board.ts";
import { cellName, rowOf } from "./shot.ts";
import type { FuryView } from "./view.ts";

/** What it takes to aim. */
type Sighting = Pick<FuryView, "board" | "tanks" | "row">;

/**
 * How likely each unshot cell is to hold a tank, up to a common factor. Every way to lay tanks
 * over the hits is tried; the other tanks are taken to lie anywhere, independently of each other.
 */
function density({ board, tanks }: Sighting, sides: number[][]): number[] {
  const marks = [...board.join("")];
  const odds = marks.map(() => 0);
  const guessed: number[] = [];

  function lay(left: number): void {
    const hit = marks.indexOf("!");
    if (hit < 0) return weigh(left);
    if (left === 0) return;
    for (const other of sides[hit]) {
      const mark = marks[other];
      if (mark !== "!" && mark !== "~") continue;
      marks[hit] = marks[other] = "T";
      guessed.push(other);
      lay(left - 1);
      guessed.pop();
      marks[hit] = "!";
      marks[other] = mark;
    }
  }

  function weigh(left: number): void {
    let places = 0;
    const room = marks.map((mark, cell) => {
      let count = 0;
      if (mark === "~") { for (const other of sides[cell]) if (marks[other] === "~") count++; }
      places += count / 2;
      return count;
    });
    let ways = 1;
    for (let i = 1; i <= left; i++) ways *= places / i;
    if (ways === 0) return;
    for (const cell of guessed) odds[cell] += ways;
    if (left > 0) room.forEach((count, cell) => odds[cell] += ways * left * count / places);
  }

  lay(tanks);
  return odds;
}

/** Shoots where a tank is likeliest, within the row if one is already chosen. */
export function best(): (view: Sighting) => string | number {
  let sides: number[][] | undefined;
  return (view) => {
    const size = view.board.length;
    sides ??= Array.from({ length: size * size }, (_, cell) => neighbours(cell, size));
    const odds = density(view, sides);
    let target = 0, most = -1;
    for (let row = 0; row < size; row++) {
      if (view.row !== null && row !== rowOf(view.row)) continue;
      for (let column = 0; column < size; column++) {
        if (view.board[row][column] !== "~") continue;
        const cell = row * size + column;
        if (odds[cell] > most) [target, most] = [cell, odds[cell]];
      }
    }
    return view.row === null ? cellName(target, size) : target % size + 1;
  };
}
