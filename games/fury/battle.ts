import type { Ask } from "../ask.ts";
import type { Outcome, Run } from "../game.ts";
import type { Rng } from "../rng.ts";
import { LEVELS } from "./levels.ts";
import type { FuryOptions } from "./options.ts";
import { cellName, parseColumn, parseShot, rowLetter, rowOf } from "./shot.ts";
import type { FuryView } from "./view.ts";

type Result = NonNullable<FuryView["last"]>["result"];

// A cell is what it holds, plus SHOT once it has been shot.
const EMPTY = 0, TANK = 1, NUKE = 2, SHOT = 3;
/** Each cell's mark. The three unshot kinds look alike until the battle is over. */
const MARKS = "~~~X!*", REVEALED = "~TNX!*";

function deploy(size: number, tanks: number, nuke: boolean, rng: Rng): number[] {
  const cells = new Array<number>(size * size).fill(EMPTY);
  for (let placed = 0; placed < tanks;) {
    const down = rng.int("direction", 0, 1);
    const row = rng.int("row", 0, size - 1 - down);
    const first = row * size + rng.int("column", 0, size - 2 + down);
    const second = first + (down ? size : 1);
    if (cells[first] === TANK || cells[second] === TANK) continue;
    cells[first] = cells[second] = TANK;
    placed++;
  }
  if (nuke) {
    const free = [...cells.keys()].filter((cell) => cells[cell] === EMPTY);
    cells[free[rng.int("nuke", 0, free.length - 1)]] = NUKE;
  }
  return cells;
}

/** The question for a shot. Its candidates cost far more than a step, so they are made on demand. */
class ShotAsk {
  // An own property survives spreading and JSON. One getter serves every battle, because a fresh
  // getter in an object literal takes V8 longer than a whole battle does.
  static readonly #CANDIDATES = {
    enumerable: true,
    get(this: ShotAsk): string[] {
      const unshot: string[] = [];
      this.#cells.forEach((state, cell) => state < SHOT && unshot.push(cellName(cell, this.#size)));
      return unshot;
    },
  };

  readonly id = "shot";
  readonly kind = "text";
  readonly prompt: string;
  readonly parse = parseShot;
  declare readonly candidates: string[];
  readonly #cells: readonly number[];
  readonly #size: number;

  constructor(cells: readonly number[], size: number) {
    this.prompt = `Your shot (row A-${rowLetter(size - 1)}, column 1-${size})?`;
    this.#cells = cells;
    this.#size = size;
    Object.defineProperty(this, "candidates", ShotAsk.#CANDIDATES);
  }
}

function columnAsk(cells: readonly number[], size: number, letter: string): Ask {
  const row = cells.slice(rowOf(letter) * size, (rowOf(letter) + 1) * size);
  const unshot = row.flatMap((state, column) => state < SHOT ? String(column + 1) : []);
  return {
    id: "column",
    prompt: `Row ${letter}, and which column (1-${size})?`,
    kind: "text",
    parse: parseColumn,
    // A row that is spent or off the grid wastes the turn whatever the column.
    candidates: unshot.length > 0 ? unshot : ["1"],
  };
}

/** One battle, by "A battle" in docs/fury.md. */
export class Battle implements Run<FuryView> {
  ask: Ask;
  outcome: Outcome | undefined = undefined;

  readonly #level: FuryOptions["level"];
  readonly #rules: typeof LEVELS[FuryOptions["level"]];
  readonly #cells: number[];
  readonly #shotAsk: Ask;
  #turnsLeft: number;
  #hits = 0;
  #nukeHidden: boolean;
  #row: string | null = null;
  #lastShot = "";
  #lastResult: Result | null = null;

  constructor({ level, nuke }: FuryOptions, rng: Rng) {
    const { size, tanks, turns } = this.#rules = LEVELS[level];
    this.#level = level;
    this.#turnsLeft = turns;
    this.#nukeHidden = nuke;
    this.#cells = deploy(size, tanks, nuke, rng);
    this.ask = this.#shotAsk = new ShotAsk(this.#cells, size);
  }

  step(input: string): void {
    if (this.#row !== null) {
      input = this.#row + input;
      this.#row = null;
      this.ask = this.#shotAsk;
    } else if (input.length === 1) {
      this.#row = input;
      this.ask = columnAsk(this.#cells, this.#rules.size, input);
      return;
    }
    this.#lastShot = input;
    this.#lastResult = this.#fire(rowOf(input), Number(input.slice(1)) - 1);
    this.#turnsLeft--;
    const won = this.#hits === 2 * this.#rules.tanks;
    if (won || this.#turnsLeft === 0) {
      this.outcome = { ending: won ? "won" : "out_of_turns", score: this.#score };
    }
  }

  #fire(row: number, column: number): Result {
    const { size } = this.#rules;
    if (row < 0 || row >= size || column < 0 || column >= size) return "off_grid";
    const held = this.#cells[row * size + column];
    if (held >= SHOT) return "repeat";
    this.#cells[row * size + column] += SHOT;
    if (held === EMPTY) return "miss";
    if (held === TANK) {
      this.#hits++;
      return "hit";
    }
    this.#nukeHidden = false;
    for (let r = row - 1; r <= row + 1; r++) {
      for (let c = column - 1; c <= column + 1; c++) this.#fire(r, c);
    }
    return "nuke";
  }

  get #score(): number {
    return this.#hits * this.#rules.points;
  }

  view(): FuryView {
    const { size, tanks } = this.#rules;
    const marks = this.outcome ? REVEALED : MARKS;
    const board: string[] = [];
    for (let first = 0; first < size * size; first += size) {
      let row = "";
      for (let cell = first; cell < first + size; cell++) row += marks[this.#cells[cell]];
      board.push(row);
    }
    return {
      level: this.#level,
      board,
      tanks,
      turnsLeft: this.#turnsLeft,
      hits: this.#hits,
      score: this.#score,
      nuke: this.#nukeHidden,
      row: this.#row,
      last: this.#lastResult && { shot: this.#lastShot, result: this.#lastResult },
      over: this.outcome !== undefined,
    };
  }

  checkpoint(): Record<string, number> {
    return { score: this.#score, hits: this.#hits, turnsLeft: this.#turnsLeft };
  }
}
