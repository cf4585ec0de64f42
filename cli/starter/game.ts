// Robots march straight at you. Lead them into the pits, or into each other.

import {
  type Ask,
  fromGenerator,
  type GameDefinition,
  ink,
  type Outcome,
  pick,
  type Rng,
} from "reprise";

export type Cell = { x: number; y: number };

/** All that a player or a bot may know. It is plain JSON, and `render` draws it. */
export interface View {
  you: Cell;
  robots: Cell[];
  pits: Cell[];
  wave: number;
  turns: number;
  jumps: number;
  score: number;
}

const WIDTH = 15;
const HEIGHT = 11;
const PITS = 8;
const MAX_ROBOTS = 20;
const TURNS_PER_WAVE = 40;
const POINTS_PER_ROBOT = 10;

const MOVES: Record<string, Cell> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
  wait: { x: 0, y: 0 },
};
const KEYS = { up: "up", down: "down", left: "left", right: "right", space: "wait", j: "jump" };

const CELLS: Cell[] = Array.from(
  { length: WIDTH * HEIGHT },
  (_, index) => ({ x: index % WIDTH, y: Math.floor(index / WIDTH) }),
);

export function distance(a: Cell, b: Cell): number {
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
}

export function countAt(cell: Cell, things: Cell[]): number {
  return things.filter(({ x, y }) => x === cell.x && y === cell.y).length;
}

export function moved({ x, y }: Cell, move: string): Cell {
  return { x: x + MOVES[move].x, y: y + MOVES[move].y };
}

/** Moves each robot one cell towards you, along the longer side of the gap. */
export function chase(robots: Cell[], you: Cell): Cell[] {
  return robots.map(({ x, y }) =>
    Math.abs(you.x - x) > Math.abs(you.y - y)
      ? { x: x + Math.sign(you.x - x), y }
      : { x, y: y + Math.sign(you.y - y) }
  );
}

/** Returns whether a cell is no pit, and no robot can reach it in one move. */
function isSafe({ robots, pits }: View, cell: Cell): boolean {
  return !countAt(cell, pits) && robots.every((robot) => distance(robot, cell) > 1);
}

function startWave(state: View, rng: Rng): void {
  // All chance comes from `rng`, never from Math.random, so that a game can be replayed.
  const far = CELLS.filter((cell) => distance(cell, state.you) > 2);
  const place = (count: number): Cell[] =>
    Array.from({ length: count }, () => far.splice(rng.int("place", 0, far.length - 1), 1)[0]);
  state.wave++;
  state.turns = TURNS_PER_WAVE;
  state.jumps++;
  state.pits = place(PITS);
  state.robots = place(Math.min(2 + 2 * state.wave, MAX_ROBOTS));
}

function askForMove(state: View): Ask {
  const choices = Object.keys(MOVES).filter((move) => {
    const to = moved(state.you, move);
    const isInside = to.x >= 0 && to.x < WIDTH && to.y >= 0 && to.y < HEIGHT;
    return isInside && !countAt(to, [...state.pits, ...state.robots]);
  });
  if (state.jumps > 0) choices.push("jump");
  const prompt = "Arrows move, Space waits, J jumps.";
  return { id: "move", prompt, kind: "choice", choices, keys: KEYS };
}

/** The rules. Each `yield` asks a question, and gives back a legal answer. */
function* play(state: View, waves: number, rng: Rng): Generator<Ask, Outcome, string> {
  do {
    startWave(state, rng);
    while (state.robots.length > 0) {
      if (state.turns === 0) return { ending: "late", score: state.score };
      const move = yield askForMove(state);
      state.turns--;
      if (move === "jump") {
        state.jumps--;
        state.you = pick(rng, "jump", CELLS.filter((cell) => isSafe(state, cell)));
      } else state.you = moved(state.you, move);

      const robots = state.robots = chase(state.robots, state.you);
      if (countAt(state.you, robots)) return { ending: "caught", score: state.score };
      state.robots = robots.filter((robot) => countAt(robot, [...robots, ...state.pits]) === 1);
      state.score += POINTS_PER_ROBOT * (robots.length - state.robots.length);
    }
  } while (state.wave < waves);
  return { ending: "won", score: state.score };
}

function render({ you, robots, pits, wave, turns, jumps, score }: View): string[] {
  const rows = Array.from({ length: HEIGHT }, () => Array(WIDTH).fill("."));
  for (const { x, y } of pits) rows[y][x] = ink("cyan", "O");
  for (const { x, y } of robots) rows[y][x] = ink(["bold", "red"], "R");
  rows[you.y][you.x] = ink(["bold", countAt(you, robots) ? "red" : "green"], "@");
  return [
    `Wave ${wave}  Turns ${turns}  Jumps ${jumps}  Score ${score}`,
    "",
    ...rows.map((row) => row.join(" ")),
    "",
    "Lead the robots (R) into the pits (O).",
  ];
}

const game: GameDefinition<{ waves: number }, View> = {
  id: "starter",
  title: "Starter",
  // Once people have played, raise this whenever the rules change. README.md says how.
  rules: 1,
  options: { waves: 5 },
  endings: { won: "The last robot is scrap", caught: "A robot caught you", late: "Time ran out" },

  start({ waves }, { rng }) {
    const you = { x: Math.floor(WIDTH / 2), y: Math.floor(HEIGHT / 2) };
    const state: View = { you, robots: [], pits: [], wave: 0, turns: 0, jumps: 0, score: 0 };
    return fromGenerator(play(state, waves, rng), {
      view: () => structuredClone(state),
      // These numbers are recorded at every step, and compared when a game is tested or verified.
      checkpoint: () => ({ score: state.score, robots: state.robots.length, ...state.you }),
    });
  },
  render,
};

export default game;
