// The public `Session`: a wrapper that hides the engine's internals from users of the library.

import type { Ask, Refusal } from "../../games/core/ask.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Outcome } from "../../games/core/game.ts";
import { readSeed } from "../../games/core/rng.ts";
import type { SessionEngine } from "../session/engine.ts";
import { fork } from "../session/fork.ts";
import type { SessionError, StepNotes } from "../session/log.ts";
import { type Transition, transitionsOf } from "../session/transitions.ts";
import { requireWhole } from "./arguments.ts";

/** One play-through of a game, with its inputs and draws logged in memory. `play` starts one. */
export interface Session<View = unknown> {
  /** The globally unique id that commands such as `replay` take. */
  readonly id: string;
  /** The seed, whether given or generated. For a fork that was given a seed, it is that seed. */
  readonly seed: number;
  /** The number of answers accepted so far. */
  readonly steps: number;
  /** The question that the game is waiting on. Meaningless once there is an outcome. */
  readonly ask: Ask;
  /** How the game ended, or undefined if it has not. */
  readonly outcome: Outcome | undefined;
  /** What went wrong, if the game crashed or a bot failed. It is saved with the session. */
  readonly error?: SessionError;
  /**
   * Returns what a player may know. In a game with seats, returns the view of `seat`, or a
   * spectator's view if `seat` is left out.
   */
  view(seat?: number): View;
  /** Returns {@link Session.view} rendered as the lines that a player would see. */
  frame(seat?: number): Frame;
  /**
   * Plays an answer, written as a player would type it. If the answer is not legal, returns a
   * refusal and changes nothing. If the game throws, the session keeps its earlier steps and the
   * error, and every later call throws the same error.
   */
  answer(typed: string | number): Refusal | undefined;
  /**
   * Returns a new session with the first `at` steps of this one (all of them by default), and their
   * notes. Forking plays those steps again, so its cost grows with `at`.
   *
   * If `seed` is given, later draws come from that seed, and the fork cannot be saved. Earlier
   * draws do not change, even those that are still hidden from the player.
   *
   * @example
   * ```ts
   * import { fury, play } from "reprise";
   *
   * const session = play(fury, { seed: 7 });
   * session.answer("b4");
   * const other = session.fork({ at: 0 });
   * other.answer("c2");
   * console.log(session.view().hits, other.view().hits);
   * ```
   */
  fork(where?: { at?: number; seed?: number }): Session<View>;
  /**
   * Yields each step so far, in order, including idle ticks.
   *
   * @example
   * ```ts
   * import { fury, play } from "reprise";
   *
   * const session = play(fury, { seed: 7 });
   * session.answer("b4");
   * for (const { view, input, reward } of session.transitions()) {
   *   console.log(view.turnsLeft, input, reward);
   * }
   * ```
   */
  transitions(): Generator<Transition<View>>;
  /**
   * Returns a copy of what bots said and did on the way to their answers, for each step that has
   * any. The last may be for the step after the session's last, at which a bot failed.
   */
  notes(): ({ step: number } & StepNotes)[];
}

interface Internals {
  engine: SessionEngine;
  /**
   * True for a session that was loaded from a recording or a store. Such a session takes no
   * answers, because they would be attributed to its original player.
   */
  isReadOnly: boolean;
}

const internals = new WeakMap<Session, Internals>();

export function internalsOf(session: Session): Internals {
  const found = internals.get(session);
  if (!found) throw new TypeError("expected a session that play() returned");
  return found;
}

export function refuseAnswers(): never {
  throw new InputError("a session that was read back takes no answers; play its fork()");
}

/**
 * Returns the public `Session` for an engine. Every member is an own property and none uses `this`,
 * so a caller can spread a session, convert it to JSON, or pass a method as a callback, as in
 * `inputs.forEach(session.answer)`.
 */
export function wrapEngine<View>(engine: SessionEngine<View>, isReadOnly = false): Session<View> {
  const session: Session<View> = {
    get id(): string {
      return engine.id;
    },
    get seed(): number {
      return engine.seed;
    },
    get steps(): number {
      return engine.steps;
    },
    get ask(): Ask {
      return engine.ask;
    },
    get outcome(): Outcome | undefined {
      return engine.outcome;
    },
    get error(): SessionError | undefined {
      return engine.log.error && { ...engine.log.error };
    },
    view: (seat) => engine.view(seat),
    frame: (seat) => engine.frame(seat),
    answer: isReadOnly ? refuseAnswers : (typed) => engine.answer(typed),
    fork({ at: step = engine.steps, seed } = {}): Session<View> {
      requireWhole("at", step);
      if (step > engine.steps) {
        throw new InputError(`at is ${step}, and the session has ${engine.steps} steps`);
      }
      return wrapEngine(fork(engine, step, seed === undefined ? undefined : readSeed(seed)));
    },
    transitions: () => transitionsOf(engine.game, { ...engine.log }, engine.reseeds),
    notes: () =>
      structuredClone(engine.log.notes ?? []).map(([step, notes]) => ({ step, ...notes })),
  };
  internals.set(session, { engine, isReadOnly });
  return session;
}
