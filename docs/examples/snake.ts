// Snake, in real time: reprise play docs/examples/snake.ts

import { type Ask, fromGenerator, type GameDefinition, ink, type Outcome, pick } from "reprise";

/** Cells are numbered in row order. The snake's head comes first. */
type View = { snake: number[]; apple: number };

const WIDTH = 19, HEIGHT = 14, CELLS = [...Array(WIDTH * HEIGHT).keys()];
const STEPS: Record<string, number> = { up: -WIDTH, left: -1, down: WIDTH, right: 1 };
const keys = { up: "up", left: "left", down: "down", right: "right" };
const TICK: Ask = {
  id: "steer",
  prompt: "Arrows steer",
  kind: "tick",
  micros: 140_000,
  keys,
  idle: "on",
};

function distance(a: number, b: number): number {
  return Math.abs(a % WIDTH - b % WIDTH) + Math.abs(Math.floor(a / WIDTH) - Math.floor(b / WIDTH));
}

/** Whether the head can move to `cell`. The tail's cell is free by then. */
function isFree(snake: number[], cell: number): boolean {
  return cell in CELLS && distance(snake[0], cell) === 1 && !snake.slice(0, -1).includes(cell);
}

const game: GameDefinition<unknown, View> = {
  id: "snake",
  title: "Snake",
  rules: 1,
  endings: { crashed: "The snake has crashed", full: "The snake fills the field" },

  start(_options, { rng }) {
    const snake = [138, 137, 136], score = (): number => snake.length - 3;
    const newApple = (): number => pick(rng, "apple", CELLS.filter((c) => !snake.includes(c)));
    let apple = newApple();
    function* play(): Generator<Ask, Outcome, string> {
      while (true) {
        const step = STEPS[yield TICK], onward = snake[0] - snake[1];
        const head = snake[0] + (step && step !== -onward ? step : onward);
        if (!isFree(snake, head)) return { ending: "crashed", score: score() };
        snake.unshift(head);
        if (head !== apple) snake.pop();
        else if (snake.length === CELLS.length) return { ending: "full", score: score() };
        else apple = newApple();
      }
    }
    const view = (): View => ({ snake: [...snake], apple });
    return fromGenerator(play(), { view, checkpoint: () => ({ score: score() }) });
  },

  render({ snake, apple }) {
    const marks = CELLS.map((cell) => cell === apple ? ink("red", "()") : "  ");
    snake.forEach((cell, i) => marks[cell] = ink(i ? "green" : "yellow", "██"));
    const rows = CELLS.slice(0, HEIGHT).map((y) => marks.slice(y * WIDTH, (y + 1) * WIDTH));
    const edge = "──".repeat(WIDTH), field = rows.map((row) => `│${row.join("")}│`);
    return [`Apples ${snake.length - 3}`, `┌${edge}┐`, ...field, `└${edge}┘`];
  },

  bots: {
    // Takes the free cell that is nearest to the apple.
    greedy: () => ({ snake, apple }) => {
      const away = (way: string): number => distance(snake[0] + STEPS[way], apple);
      const ways = Object.keys(STEPS).filter((way) => isFree(snake, snake[0] + STEPS[way]));
      return ways.sort((a, b) => away(a) - away(b))[0] ?? "on";
    },
  },
};

export default game;
