import type { Observation } from "../observation.ts";
import { LEVELS } from "./levels.ts";
import { cellName } from "./shot.ts";
import type { FuryView } from "./view.ts";

// Every level is seen in the top left of the largest board, so that one policy can play them all.
const { size: SIDE, turns: MOST_TURNS, tanks: MOST_TANKS } = LEVELS.hard;
const CELLS = SIDE * SIDE;
const SHOTS = Array.from({ length: CELLS }, (_, cell) => cellName(cell, SIDE));

/** `T` and `N` are unshot cells too, as the end of a battle shows them. */
function isUnshot(mark: string | undefined): boolean {
  return mark === "~" || mark === "T" || mark === "N";
}

function markAt({ board }: FuryView, cell: number): string | undefined {
  return board.at(Math.floor(cell / SIDE))?.at(cell % SIDE);
}

/** docs/training.md lists the numbers. Trained policies depend on them, so they do not change. */
export const observation: Observation<FuryView> = {
  actions: SHOTS,
  encode(view) {
    const numbers = new Array<number>(2 * CELLS + 3).fill(0);
    for (let cell = 0; cell < CELLS; cell++) {
      const mark = markAt(view, cell);
      if (mark === "!") numbers[CELLS + cell] = 1;
      else if (isUnshot(mark)) numbers[cell] = 1;
    }
    numbers[2 * CELLS] = view.turnsLeft / MOST_TURNS;
    numbers[2 * CELLS + 1] = (2 * view.tanks - view.hits) / (2 * MOST_TANKS);
    numbers[2 * CELLS + 2] = Number(view.nuke);
    return numbers;
  },
  // The game takes any shot, but one at a shot cell or off the board only wastes the turn.
  answers: (view) => SHOTS.map((shot, cell) => isUnshot(markAt(view, cell)) ? shot : undefined),
};
