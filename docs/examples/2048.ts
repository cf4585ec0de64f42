// 2048, after the puzzle by Gabriele Cirulli: reprise play docs/examples/2048.ts

import { type Ask, fromGenerator, type GameDefinition, ink, type Outcome, pick } from "reprise";

/** Sixteen cells in row order, with 0 for an empty one. */
type View = { cells: number[]; score: number };

const FOUR = [0, 1, 2, 3], COLOURS = ["cyan", "green", "yellow", "red", "magenta"] as const;
/** For each way: the cell that is `nth` from that edge, in each of the four lines. */
const WAYS: Record<string, (line: number, nth: number) => number> = {
  up: (line, nth) => 4 * nth + line,
  left: (line, nth) => 4 * line + nth,
  down: (line, nth) => 4 * (3 - nth) + line,
  right: (line, nth) => 4 * line + 3 - nth,
};
const keys = { up: "up", left: "left", down: "down", right: "right" };
const SLIDE = { id: "slide", prompt: "Slide with the arrow keys.", kind: "choice", keys } as const;

function slide({ cells, score }: View, way: string): View {
  const after = cells.map(() => 0);
  for (const line of FOUR) {
    const tiles = FOUR.map((nth) => cells[WAYS[way](line, nth)]).filter((tile) => tile);
    for (let nth = 0; nth < tiles.length; nth++) {
      if (tiles[nth] === tiles[nth + 1]) score += tiles[nth] += tiles.splice(nth + 1, 1)[0];
      after[WAYS[way](line, nth)] = tiles[nth];
    }
  }
  return { cells: after, score };
}

function draw(tile: number): string {
  const text = String(tile || "·").padStart(5);
  return ink(tile ? ["bold", COLOURS[(31 - Math.clz32(tile)) % COLOURS.length]] : "dim", text);
}

const game: GameDefinition<{ goal: number }, View> = {
  id: "2048",
  rules: 1,
  options: { goal: 2048 },
  endings: { won: "You made the tile", stuck: "No move is left" },

  start({ goal }, { rng }) {
    let now: View = { cells: Array(16).fill(0), score: 0 };
    function addTile(): void {
      const empty = [...now.cells.keys()].filter((cell) => !now.cells[cell]);
      now.cells[pick(rng, "cell", empty)] = rng.int("tile", 1, 10) === 10 ? 4 : 2;
    }
    function* play(): Generator<Ask, Outcome, string> {
      addTile();
      do {
        addTile();
        const stuck = Object.keys(WAYS).filter((to) =>
          `${slide(now, to).cells}` === `${now.cells}`
        );
        const choices = Object.keys(WAYS).filter((way) => !stuck.includes(way));
        if (choices.length === 0) return { ending: "stuck", score: now.score };
        const barred = Object.fromEntries(stuck.map((way) => [way, `Nothing can move ${way}.`]));
        now = slide(now, yield { ...SLIDE, choices, barred });
      } while (Math.max(...now.cells) < goal);
      return { ending: "won", score: now.score };
    }
    const view = (): View => structuredClone(now);
    return fromGenerator(play(), { view, checkpoint: () => ({ score: now.score }) });
  },

  render: ({ cells, score }) => [
    `Score ${score}`,
    ...FOUR.flatMap((row) => ["", cells.slice(4 * row, 4 * row + 4).map(draw).join(" ")]),
  ],
};

export default game;
