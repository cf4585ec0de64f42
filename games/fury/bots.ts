import { neighbours } from "./board.ts";
import { cellName, rowOf } from "./shot.ts";
import type { FuryView } from "./view.ts";

/** The part of a view that is needed to choose a shot. */
type AimingView = Pick<FuryView, "board" | "tanks" | "row">;

/**
 * Returns the relative probability that each unshot cell contains a tank. It enumerates every way
 * to cover the hits with tanks, and assumes that the remaining tanks are placed uniformly and
 * independently of each other.
 */
function density({ board, tanks }: AimingView, adjacent: number[][]): number[] {
  const marks = [...board.join("")];
  const odds = marks.map(() => 0);
  const guessed: number[] = [];

  function coverHits(tanksLeft: number): void {
    const hit = marks.indexOf("!");
    if (hit < 0) return addOdds(tanksLeft);
    if (tanksLeft === 0) return;
    for (const other of adjacent[hit]) {
      const mark = marks[other];
      if (mark !== "!" && mark !== "~") continue;
      marks[hit] = marks[other] = "T";
      guessed.push(other);
      coverHits(tanksLeft - 1);
      guessed.pop();
      marks[hit] = "!";
      marks[other] = mark;
    }
  }

  function addOdds(tanksLeft: number): void {
    let placements = 0;
    const freeNeighbours = marks.map((mark, cell) => {
      let count = 0;
      if (mark === "~") { for (const other of adjacent[cell]) if (marks[other] === "~") count++; }
      placements += count / 2;
      return count;
    });
    let ways = 1;
    for (let i = 1; i <= tanksLeft; i++) ways *= placements / i;
    if (ways === 0) return;
    for (const cell of guessed) odds[cell] += ways;
    if (tanksLeft > 0) {
      freeNeighbours.forEach((count, cell) => odds[cell] += ways * tanksLeft * count / placements);
    }
  }

  coverHits(tanks);
  return odds;
}

/** Shoots at the cell most likely to contain a tank, within the row if one is already chosen. */
export function best(): (view: AimingView) => string | number {
  let adjacent: number[][] | undefined;
  return (view) => {
    const size = view.board.length;
    adjacent ??= Array.from({ length: size * size }, (_, cell) => neighbours(cell, size));
    const odds = density(view, adjacent);
    let target = 0;
    let bestOdds = -1;
    for (let row = 0; row < size; row++) {
      if (view.row !== null && row !== rowOf(view.row)) continue;
      for (let column = 0; column < size; column++) {
        if (view.board[row][column] !== "~") continue;
        const cell = row * size + column;
        if (odds[cell] > bestOdds) {
          target = cell;
          bestOdds = odds[cell];
        }
      }
    }
    return view.row === null ? cellName(target, size) : target % size + 1;
  };
}
