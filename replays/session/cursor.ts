import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { SessionEngine } from "./engine.ts";
import type { HeaderInit } from "./header.ts";
import { forfeitOf, indexAfter, type InputRow, type Log, rowsOf } from "./log.ts";
import type { Reseed } from "./reseed.ts";

/** Thrown when a log's input is missing or is not legal at its step. */
export class BadInput extends InputError {
  constructor(readonly step: number, readonly expected: string, readonly found: string | null) {
    super(`step ${step}: expected ${expected}, found ${JSON.stringify(found ?? "no input")}`);
  }
}

/**
 * Returns an engine that logs no rows. `log` has the rows already, and only verifying and branching
 * need to generate them again.
 */
function engineWithoutRows(game: Game, log: Log): SessionEngine {
  return new SessionEngine(game, log, { rows: false });
}

/**
 * A position in a log. Seeking backwards runs the game again from the start, so no snapshots are
 * needed.
 */
export class Cursor {
  session: SessionEngine;
  /** The index of the next row in the log's inputs. */
  #row: number;
  /** A session that the caller gave may be played on, as a branch is, so it shows no forfeit. */
  readonly #showsForfeit: boolean;

  /** The log's steps are played in `session`, which may have played the first steps already. */
  constructor(readonly game: Game, readonly log: Log, session?: SessionEngine) {
    this.session = session ?? engineWithoutRows(game, log);
    this.#row = this.step > 0 ? indexAfter(log.inputs, this.step) : 0;
    this.#showsForfeit = !session;
    this.#showForfeit();
  }

  get step(): number {
    return this.session.log.steps;
  }

  get atEnd(): boolean {
    return this.step >= this.log.steps || this.session.outcome !== undefined;
  }

  /** The input row for the next step. Undefined for an idle tick, which has no row. */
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

  /** Plays the next step. Throws {@link BadInput} if its input is missing or not legal. */
  forward(): void {
    const { session, next } = this;
    const { ask } = session;
    if (next === undefined && ask.kind === "tick") return void session.answer(ask.idle);
    if (next?.[0] !== this.step + 1 || session.read(next[1]) !== next[1]) {
      throw new BadInput(this.step + 1, `a legal answer to ${ask.id}`, next?.[1] ?? null);
    }
    session.answer(next[1], next[2]);
    this.#row++;
    this.#showForfeit();
  }

  /**
   * Ends the picture at the last step of a forfeited match. A live log may be decided at any time.
   */
  #showForfeit(): void {
    if (this.log.scores && this.#showsForfeit && this.atEnd) {
      this.session.shownForfeit = forfeitOf(this.log);
    }
  }

  /** Moves to `step`, or to the start or end of the session if `step` is out of range. */
  seek(step: number): this {
    if (step < this.step) {
      this.session = engineWithoutRows(this.game, this.log);
      this.#row = 0;
    }
    while (this.step < step && !this.atEnd) this.forward();
    this.#showForfeit();
    return this;
  }
}

/** Yields the input of each step of `log`, including idle ticks. */
export function* inputsOf(game: Game, log: Log): Generator<string> {
  for (const cursor = new Cursor(game, log); !cursor.atEnd; cursor.forward()) yield cursor.input;
}

/** Returns a new session that begins with the first `step` steps of `parent`, and their notes. */
export function branch(
  game: Game,
  parent: Log,
  step: number,
  init: HeaderInit,
  reseeds?: readonly Reseed[],
): SessionEngine {
  const { options, seed, epochMs } = parent;
  const header = { ...init, options, seed, epochMs, parent: parent.id, parentStep: step };
  const session = new SessionEngine(game, header, { reseeds });
  new Cursor(game, parent, session).seek(step);
  keepNotes(parent, session.log);
  return session;
}

/**
 * Gives `to`, whose steps are the first of those in `from`, the notes of those steps and no others.
 */
export function keepNotes(from: Pick<Log, "notes">, to: Log): void {
  const notes = rowsOf(from.notes ?? [], 1, to.steps);
  if (notes.length) to.notes = notes;
  else delete to.notes;
}
