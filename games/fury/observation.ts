import type { Observation } from "../core/observation.ts";
import { LEVELS } from "./levels.ts";
import { cellName } from "./shot.ts";
import type { FuryView } from "./view.ts";

// Every level is seen in the top left of the largest board, so that one policy can play them all.
const { size: SIDE, turns: MOST_TURNS, tanks: MOST_TANKS } = LEVELS.hard;
const CELLS = SIDE * SIDE;
const SHOTS = Array.from({ length: CELLS }, (_, cell) => cellName(cell, SIDE));

/** `T` and `N` are unshot cells too, as the end of a battle shows them. */
function isUnshot(mark: string): boolean {
  return mark === "~" || mark === "T" || mark === "N";
}

/** docs/training.md lists the numbers. Trained policies depend on them, so they do not change. */
export const observation: Observation<FuryView> = {
  actions: SHOTS,
  encode(view) {
    const numbers = new Array<number>(2 * CELLS + 3).fill(0);
    view.board.forEach((marks, row) => {
      for (let column = 0; column < marks.length; column++) {
        const cell = row * SIDE + column;
        if (marks[column] === "!") numbers[CELLS + cell] = 1;
        else if (isUnshot(marks[column])) numbers[cell] = 1;
      }
    });
    numbers[2 * CELLS] = view.turnsLeft / MOST_TURNS;
    numbers[2 * CELLS + 1] = (2 * view.tanks - view.hits) / (2 * MOST_TANKS);
    numbers[2 * CELLS + 2] = Number(view.nuke);
    return numbers;
  },
  // The game takes any shot, but one at a shot cell or off the board only wastes the turn.
  answers({ board }) {
    const answers = new Array<string | undefined>(CELLS).fill(undefined);
    board.forEach((marks, row) => {
      for (let column = 0; column < marks.length; column++) {
        const cell = row * SIDE + column;
        if (isUnshot(marks[column])) answers[cell] = SHOTS[cell];
      }
    });
    return answers;
  },
};
