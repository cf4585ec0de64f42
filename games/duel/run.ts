import type { Ask } from "../core/ask.ts";
import type { ForfeitResult, Outcome, Run } from "../core/game.ts";
import type { Rng } from "../core/rng.ts";
import { deploy, emptyBoard, rowsOf, SHOT, TANK, unshot } from "../fury/board.ts";
import { LEVELS } from "../fury/levels.ts";
import { cellOf, placeAsk, RANDOM, RESIGN, shotAsk } from "./asks.ts";
import type { DuelView } from "./view.ts";

/** The state of a duel. Unlike a view, it has the true contents of both seats' cells. */
export interface State extends Pick<DuelView, "level" | "turn" | "opener" | "last"> {
  cells: number[][];
}

export function newState(level: State["level"]): State {
  const cells = [0, 1].map(() => emptyBoard(LEVELS[level].size));
  return { level, cells, turn: 0, opener: null, last: [null, null] };
}

/** One run of the duel. Implements "The rules" in docs/players/duel.md. */
export class DuelRun implements Run<DuelView> {
  outcome: Outcome | undefined = undefined;
  #ask: Ask | undefined;

  readonly #state: State;
  readonly #rng: Rng;
  readonly #size: number;
  readonly #tanks: number;

  constructor(state: State, rng: Rng) {
    this.#state = state;
    this.#rng = rng;
    ({ size: this.#size, tanks: this.#tanks } = LEVELS[state.level]);
  }

  get ask(): Ask {
    const { cells, turn, opener } = this.#state;
    const size = this.#size;
    return this.#ask ??= opener === null
      ? placeAsk(turn, rowsOf(cells[turn], size, true), this.#placed(turn) + 1)
      : shotAsk(turn, size, unshot(cells[1 - turn], size));
  }

  step(input: string): void {
    const { turn, opener } = this.#state;
    this.#ask = undefined;
    if (input === RESIGN) this.#end("resigned", turn);
    else if (opener === null) this.#place(input);
    else this.#shoot(input);
  }

  #place(input: string): void {
    const state = this.#state;
    const seat = state.turn;
    const cells = state.cells[seat];
    if (input === RANDOM) {
      // Each seat draws under its own labels, so its layout reveals nothing about the other's.
      const seatRng: Rng = { int: (label, min, max) => this.#rng.int(`${label}${seat}`, min, max) };
      deploy(cells, this.#size, this.#tanks - this.#placed(seat), seatRng);
    } else {
      const first = cellOf(input, this.#size);
      cells[first] = cells[first + (input.endsWith("down") ? this.#size : 1)] = TANK;
    }
    if (this.#placed(seat) < this.#tanks) return;
    if (seat === 0) state.turn = 1;
    else state.turn = state.opener = this.#rng.int("first", 0, 1);
  }

  #shoot(shot: string): void {
    const state = this.#state;
    const seat = state.turn;
    const cells = state.cells[1 - seat];
    const cell = cellOf(shot, this.#size);
    state.last[seat] = { shot, result: cells[cell] === TANK ? "hit" : "miss" };
    cells[cell] += SHOT;
    state.turn = 1 - seat;
    // The duel is decided only at the end of a round, so both seats get the same number of shots.
    if (seat === state.opener) return;
    const hasTanksLeft = state.cells.map((own) => own.includes(TANK));
    if (!hasTanksLeft[0] && !hasTanksLeft[1]) this.#end("drawn", 0.5);
    else if (!hasTanksLeft[0] || !hasTanksLeft[1]) this.#end("won", hasTanksLeft[0] ? 1 : 0);
  }

  /** Sets the outcome. `score` is seat 0's: 1 for a win, 0.5 for a draw and 0 for a loss. */
  #end(ending: string, score: number): void {
    this.outcome = { ending, score, scores: [score, 1 - score] };
  }

  #count(seat: number, kind: number): number {
    return this.#state.cells[seat].reduce((count, cell) => count + Number(cell === kind), 0);
  }

  #placed(seat: number): number {
    return (this.#count(seat, TANK) + this.#count(seat, TANK + SHOT)) / 2;
  }

  view(seat?: number, forfeit?: ForfeitResult): DuelView {
    const { level, cells, turn, opener, last } = this.#state;
    const end = this.#endShown(forfeit);
    return {
      level,
      seat: seat === 0 || seat === 1 ? seat : null,
      boards: cells.map((own, owner) => rowsOf(own, this.#size, owner === seat || !!end)),
      tanks: this.#tanks,
      placed: [this.#placed(0), this.#placed(1)],
      phase: end?.phase ?? (opener === null ? "place" : "shot"),
      turn,
      opener,
      last: last.map((shot) => shot && { ...shot }),
      winner: end?.winner ?? null,
    };
  }

  /** Returns how the duel ended, by its rules or by a forfeit, or undefined while it goes on. */
  #endShown(forfeit?: ForfeitResult): Pick<DuelView, "phase" | "winner"> | undefined {
    if (this.outcome) {
      const { ending, score } = this.outcome;
      return { phase: ending as DuelView["phase"], winner: ending === "drawn" ? null : 1 - score };
    }
    if (!forfeit) return;
    const { reason, loser } = forfeit;
    if (loser === null) return { phase: "aborted", winner: null };
    return { phase: reason === "resigned" ? reason : "forfeited", winner: 1 - loser };
  }

  checkpoint(): Record<string, number> {
    return { hits0: this.#count(1, TANK + SHOT), hits1: this.#count(0, TANK + SHOT) };
  }
}
