import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { SessionEngine } from "./engine.ts";
import type { Given } from "./header.ts";
import { indexAfter, type InputRow, type Log } from "./log.ts";
import type { Reseed } from "./reseed.ts";

/** A log's input cannot be played where it stands. */
export class BadInput extends InputError {
  constructor(readonly step: number, readonly expected: string, readonly found: string | null) {
    super(`step ${step}: expected ${expected}, found ${JSON.stringify(found ?? "no input")}`);
  }
}

/** The rows are in `log` already, so only verifying and branching need them made again. */
function unlogged(game: Game, log: Log): SessionEngine {
  return new SessionEngine(game, log, { rows: false });
}

/** A position in a logged session. It goes back by starting again, which needs no snapshots. */
export class Cursor {
  session: SessionEngine;
  /** The index of the next row in the log's inputs. */
  #row: number;

  /** `session` is the one to play the log's steps in. It may have played the first of them. */
  constructor(readonly game: Game, readonly log: Log, session = unlogged(game, log)) {
    this.session = session;
    this.#row = session.steps > 0 ? indexAfter(log.inputs, session.steps) : 0;
  }

  get step(): number {
    return this.session.log.steps;
  }

  get atEnd(): boolean {
    return this.step >= this.log.steps || this.session.outcome !== undefined;
  }

  /** The row of the next step's input. An idle tick has none. */
  get next(): InputRow | undefined {
    const { inputs } = this.log;
    return this.#row < inputs.length && inputs[this.#row][0] <= this.step + 1
      ? inputs[this.#row]
      : undefined;
  }

  /** The next step's input. */
  get input(): string {
    const { ask } = this.session;
    return this.next?.[1] ?? (ask.kind === "tick" ? ask.idle : "");
  }

  forward(): void {
    const { session, next } = this;
    const { ask } = session;
    if (next === undefined && ask.kind === "tick") return void session.answer(ask.idle);
    if (next?.[0] !== this.step + 1 || session.read(next[1]) !== next[1]) {
      throw new BadInput(this.step + 1, `a legal answer to ${ask.id}`, next?.[1] ?? null);
    }
    session.answer(next[1], next[2]);
    this.#row++;
  }

  /** Moves to `step`, or to the nearer end of the session. */
  seek(step: number): this {
    if (step < this.step) {
      this.session = unlogged(this.game, this.log);
      this.#row = 0;
    }
    while (this.step < step && !this.atEnd) this.forward();
    return this;
  }
}

/** The input of each step of `log`, idle ticks included. */
export function* inputsOf(game: Game, log: Log): Generator<string> {
  for (const cursor = new Cursor(game, log); !cursor.atEnd; cursor.forward()) yield cursor.input;
}

/** A new session that begins with the first `step` steps of `parent`. */
export function branch(
  game: Game,
  parent: Log,
  step: number,
  who: Given,
  reseeds?: readonly Reseed[],
): SessionEngine {
  const { options, seed, epochMs } = parent;
  const header = { ...who, options, seed, epochMs, parent: parent.id, parentStep: step };
  return new Cursor(game, parent, new SessionEngine(game, header, { reseeds })).seek(step).session;
}
