import type { Observation } from "../core/observation.ts";
import { LEVELS } from "../fury/levels.ts";
import { cellName } from "../fury/shot.ts";
import { RANDOM } from "./asks.ts";
import type { DuelView } from "./view.ts";

// Every level's boards are encoded in the top left corner of the largest board, so that one policy
// can play all the levels. The seat's own board always comes first, so it can play both seats too.
const { size: SIDE, tanks: MAX_TANKS } = LEVELS.hard;
const CELLS = SIDE * SIDE;
const SHOTS = Array.from({ length: CELLS }, (_, cell) => cellName(cell, SIDE));
const ACTIONS = [
  ...SHOTS,
  ...SHOTS.map((cell) => `${cell} across`),
  ...SHOTS.map((cell) => `${cell} down`),
  RANDOM,
];

/** Sets a 1, counting from `at`, for each cell that has one of `marks`. Returns how many it set. */
function markCells(numbers: number[], at: number, board: string[], marks: string): number {
  let count = 0;
  board.forEach((cells, row) => {
    for (let column = 0; column < cells.length; column++) {
      if (marks.includes(cells[column])) count += numbers[at + row * SIDE + column] = 1;
    }
  });
  return count;
}

/**
 * docs/bots/training.md lists the numbers. Trained policies depend on them, so they must not
 * change.
 */
export const observation: Observation<DuelView> = {
  actions: ACTIONS,
  encode(view) {
    const { boards, tanks, placed, phase, turn, opener } = view;
    const seat = view.seat ?? 0;
    const own = boards[seat], other = boards[1 - seat];
    const numbers = new Array<number>(4 * CELLS).fill(0);
    const ownCellsLeft = markCells(numbers, 0, own, "T");
    markCells(numbers, CELLS, own, "X!");
    // The other seat's tanks are revealed at the end, and still count only as unshot.
    markCells(numbers, 2 * CELLS, other, "~T");
    const hits = markCells(numbers, 3 * CELLS, other, "!");
    numbers.push(
      (tanks - placed[seat]) / MAX_TANKS,
      ownCellsLeft / (2 * MAX_TANKS),
      (2 * tanks - hits) / (2 * MAX_TANKS),
      Number(phase === "place"),
      Number(turn === seat && (phase === "place" || phase === "shot")),
      Number(opener === seat),
    );
    return numbers;
  },
  // Each ask lists its legal answers, which is far quicker than parsing every action's name.
  answers(_view, ask) {
    const legal = new Set(ask.kind === "text" ? ask.candidates : []);
    return ACTIONS.map((name) => legal.has(name) ? name : undefined);
  },
};
