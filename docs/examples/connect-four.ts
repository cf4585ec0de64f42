// Connect Four, for two seats: reprise play docs/examples/connect-four.ts

import { type GameDefinition, ink, type Outcome, type Run } from "reprise";

/** Each column's discs from the bottom up, as the digit of the seat that dropped it. */
type View = { columns: string[]; turn: number };

const HEIGHT = 6, NAMES = ["X", "O"], DISCS = [ink("red", "X"), ink("yellow", "O")];

/** Whether the top disc of column `x` lies in a line of four. */
function connects(columns: string[], x: number): boolean {
  const y = columns[x].length - 1, disc = columns[x][y];
  return [[1, 0], [0, 1], [1, 1], [1, -1]].some(([dx, dy]) =>
    [-3, -2, -1, 0, 1, 2, 3].map((i) => columns[x + i * dx]?.[y + i * dy] ?? ".").join("")
      .includes(disc.repeat(4))
  );
}

function openColumns(columns: string[]): string[] {
  return columns.flatMap((column, x) => column.length < HEIGHT ? String(x + 1) : []);
}

function playFrom(view: View): Run<View> {
  const columns = [...view.columns];
  let turn = view.turn, outcome: Outcome | undefined;
  return {
    get ask() {
      const prompt = `Drop ${NAMES[turn]} in which column?`;
      const choices = openColumns(columns);
      return { id: "drop", seat: turn, prompt, kind: "choice" as const, choices };
    },
    get outcome() {
      return outcome;
    },
    step(input: string): void {
      const x = Number(input) - 1;
      columns[x] += turn;
      if (connects(columns, x)) {
        outcome = { ending: "won", score: 1 - turn, scores: [1 - turn, turn] };
      } else if (openColumns(columns).length === 0) {
        outcome = { ending: "drawn", score: 0.5, scores: [0.5, 0.5] };
      } else turn = 1 - turn;
    },
    view: () => ({ columns: [...columns], turn }),
    checkpoint: () => ({ discs: columns.join("").length }),
  };
}

const game: GameDefinition<unknown, View> = {
  id: "connect-four",
  title: "Connect Four",
  rules: 1,
  seats: 2,
  endings: { won: "Four in a row", drawn: "The board is full" },
  start: () => playFrom({ columns: Array(7).fill(""), turn: 0 }),
  // Nothing is hidden, so the view is the whole game.
  imagine: playFrom,
  // For training: 1 for a disc of the seat to move, and -1 for one of the other's.
  observation: {
    actions: ["1", "2", "3", "4", "5", "6", "7"],
    encode: ({ columns, turn }) =>
      columns.flatMap((column) => [...column.padEnd(HEIGHT)])
        .map((disc) => disc === " " ? 0 : Number(disc) === turn ? 1 : -1),
  },
  render: ({ columns }) => [
    ...Array.from({ length: HEIGHT }, (_, row) => {
      const cells = columns.map((column) => DISCS[Number(column[HEIGHT - 1 - row])] ?? "·");
      return `│ ${cells.join(" │ ")} │`;
    }),
    `└${columns.map(() => "───").join("┴")}┘`,
    `  ${columns.map((_, x) => x + 1).join("   ")}`,
  ],
  // A tap anywhere in a column, down to its number, drops a disc there.
  targets: ({ columns }) =>
    openColumns(columns).flatMap((input) =>
      Array.from(
        { length: HEIGHT + 2 },
        (_, row) => ({ input, row, column: 4 * +input - 3, width: 3 }),
      )
    ),
};

export default game;
