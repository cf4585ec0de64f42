import type { Observation } from "../core/observation.ts";
import { LEVELS } from "./levels.ts";
import { cellName } from "./shot.ts";
import type { FuryView } from "./view.ts";

// Every level's board is encoded in the top left corner of the largest board, so that one policy
// can play all the levels.
const { size: SIDE, turns: MAX_TURNS, tanks: MAX_TANKS } = LEVELS.hard;
const CELLS = SIDE * SIDE;
const SHOTS = Array.from({ length: CELLS }, (_, cell) => cellName(cell, SIDE));

/** `T` and `N` mark the unshot tank cells and nuke that are revealed when a battle ends. */
function isUnshot(mark: string): boolean {
  return mark === "~" || mark === "T" || mark === "N";
}

/**
 * docs/bots/training.md lists the numbers. Trained policies depend on them, so they must not
 * change.
 */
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
    numbers[2 * CELLS] = view.turnsLeft / MAX_TURNS;
    numbers[2 * CELLS + 1] = (2 * view.tanks - view.hits) / (2 * MAX_TANKS);
    numbers[2 * CELLS + 2] = Number(view.nuke);
    return numbers;
  },
  // The game accepts a repeated or off-board shot, but it only wastes a turn, so it is left out.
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
