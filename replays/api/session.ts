// The `Session` that programs get. It wraps the engine, so that they cannot reach its internals.

import type { Ask, Refusal } from "../../games/core/ask.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Outcome } from "../../games/core/game.ts";
import { readSeed } from "../../games/core/rng.ts";
import type { SessionEngine } from "../session/engine.ts";
import { fork } from "../session/fork.ts";
import { type Transition, transitionsOf } from "../session/transitions.ts";
import { requireWhole } from "./arguments.ts";

/** A game being played, whose inputs and draws are logged in memory. `play` starts one. */
export interface Session<View = unknown> {
  /** The globally unique id that commands such as `replay` take. */
  readonly id: string;
  /** The seed, whether given or fresh. A fork that was given one has that. */
  readonly seed: number;
  /** The number of answers accepted so far. */
  readonly steps: number;
  /** What the game waits for. It has no meaning once there is an outcome. */
  readonly ask: Ask;
  /** How the game ended, once it has. */
  readonly outcome: Outcome | undefined;
  /** What a player may know. In a game with seats: what `seat` may, or else a spectator. */
  view(seat?: number): View;
  /** What a player would see, or with seats what `seat` or else a spectator would. */
  frame(seat?: number): Frame;
  /**
   * Plays what a player would type. Returns a refusal, and changes nothing, if it is not legal. If
   * the game throws, the session keeps the steps before, and each later answer throws that error.
   */
  answer(typed: string | number): Refusal | undefined;
  /**
   * A new session that has the first `at` steps of this one, or all of them. With a `seed`, the draws
   * after those steps come from that seed, and the fork cannot be saved. What was drawn before stays
   * as it is, secrets included. Forking plays the steps again, so its cost grows with `at`.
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
   * The steps so far, from the first, idle ticks included.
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
}

interface Internals {
  engine: SessionEngine;
  /**
   * Whether the session came from a recording or a store. It then takes no answers, since they
   * would pass for those of whoever played it.
   */
  isReadBack: boolean;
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
 * Every member is the object's own, and none uses `this`. So a program can spread a session, make
 * JSON of it, or pass a method on, as in `inputs.forEach(session.answer)`.
 */
export function wrapEngine<View>(engine: SessionEngine<View>, isReadBack = false): Session<View> {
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
    view: (seat) => engine.view(seat),
    frame: (seat) => engine.frame(seat),
    answer: isReadBack ? refuseAnswers : (typed) => engine.answer(typed),
    fork({ at: step = engine.steps, seed } = {}): Session<View> {
      requireWhole("at", step);
      if (step > engine.steps) {
        throw new InputError(`at is ${step}, and the session has ${engine.steps} steps`);
      }
      return wrapEngine(fork(engine, step, seed === undefined ? undefined : readSeed(seed)));
    },
    transitions: () => transitionsOf(engine.game, { ...engine.log }, engine.reseeds),
  };
  internals.set(session, { engine, isReadBack });
  return session;
}
