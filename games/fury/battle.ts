import type { Ask } from "../core/ask.ts";
import type { Outcome, Run, World } from "../core/game.ts";
import type { Rng } from "../core/rng.ts";
import { deploy, EMPTY, emptyBoard, NUKE, rowsOf, SHOT, TANK, unshot } from "./board.ts";
import { LEVELS } from "./levels.ts";
import type { FuryOptions } from "./options.ts";
import { parseColumn, parseShot, rowLetter, rowOf } from "./shot.ts";
import type { FuryView } from "./view.ts";

type Result = NonNullable<FuryView["last"]>["result"];

/** Puts the nuke in a random cell that is empty and unshot. */
export function hideNuke(cells: number[], rng: Rng): void {
  const free = [...cells.keys()].filter((cell) => cells[cell] === EMPTY);
  cells[free[rng.int("nuke", 0, free.length - 1)]] = NUKE;
}

export function start(options: FuryOptions, { rng }: World): Battle {
  const { size, tanks } = LEVELS[options.level];
  const cells = emptyBoard(size);
  deploy(cells, size, tanks, rng);
  if (options.nuke) hideNuke(cells, rng);
  return new Battle(options, cells);
}

/** The ask for a shot. Listing its candidates costs far more than a step, so it is done lazily. */
class ShotAsk {
  // `candidates` is an own property, so that spreading and JSON.stringify include it. All battles
  // share one getter, because V8 takes longer to create a getter in an object literal than to run a
  // whole battle.
  static readonly #CANDIDATES = {
    enumerable: true,
    get(this: ShotAsk): string[] {
      return unshot(this.#cells, this.#size);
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
  const open = row.flatMap((state, column) => state < SHOT ? String(column + 1) : []);
  return {
    id: "column",
    prompt: `Row ${letter}, and which column (1-${size})?`,
    kind: "text",
    parse: parseColumn,
    // If the row is fully shot or off the grid, every column wastes the turn, so any will do.
    candidates: open.length > 0 ? open : ["1"],
  };
}

/** One run of FURY. Implements "A battle" in docs/bots/rules/fury.md. */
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

  constructor({ level, nuke }: FuryOptions, cells: number[]) {
    const { size, turns } = this.#rules = LEVELS[level];
    this.#level = level;
    this.#turnsLeft = turns;
    this.#nukeHidden = nuke;
    this.#cells = cells;
    this.ask = this.#shotAsk = new ShotAsk(this.#cells, size);
  }

  /** Restores the state shown in `view`. The cells must already be consistent with that view. */
  restore({ turnsLeft, hits, row, last }: FuryView): this {
    this.#turnsLeft = turnsLeft;
    this.#hits = hits;
    this.#lastShot = last?.shot ?? "";
    this.#lastResult = last?.result ?? null;
    if (row !== null) this.step(row);
    return this;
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
    const contents = this.#cells[row * size + column];
    if (contents >= SHOT) return "repeat";
    this.#cells[row * size + column] += SHOT;
    if (contents === EMPTY) return "miss";
    if (contents === TANK) {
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
    return {
      level: this.#level,
      board: rowsOf(this.#cells, size, this.outcome !== undefined),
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
