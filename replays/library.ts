// The library's way to start a session, and its checks of a program's arguments.

import { completeGame, type GameDefinition } from "../games/definition.ts";
import { at, InputError, quote } from "../games/errors.ts";
import { requireGame } from "../games/game.ts";
import { readSeed } from "../games/rng.ts";
import { readName } from "./names.ts";
import { Session } from "./session.ts";

/**
 * Starts a game. Without a seed it draws a fresh one. Throws on a bad seed, option or player.
 *
 * @example
 * ```ts
 * import { fury, play } from "reprise";
 *
 * const session = play(fury, { seed: 7, options: { level: "hard" } });
 * session.answer("b4");
 * console.log(session.frame().join("\n"));
 * ```
 */
export function play<Options, View>(
  definition: GameDefinition<Options, View>,
  setup: { seed?: number; options?: Partial<Options>; player?: string } = {},
): Session<View> {
  const game = completeGame(definition);
  requireGame(game);
  return handOver(
    new Session(game, {
      origin: "library",
      player: at("player", () => readName(setup.player ?? "program")),
      seed: setup.seed === undefined ? undefined : readSeed(setup.seed),
      options: setup.options,
    }),
  );
}

/** What a program finds when it spreads a session or makes JSON of it: its fields, and no draws. */
const FIELDS: PropertyDescriptorMap = {};
for (const name of ["game", "log", "reseeds"]) FIELDS[name] = { enumerable: false };
for (const name of ["id", "seed", "steps", "ask", "outcome"]) {
  FIELDS[name] = {
    enumerable: true,
    get(this: Session): unknown {
      return Reflect.get(Session.prototype, name, this);
    },
  };
}

/** Readies a session for a program, which may pass its methods on: `inputs.forEach(answer)`. */
export function handOver<View>(session: Session<View>): Session<View> {
  Object.defineProperties(session, FIELDS);
  session.answer = session.answer.bind(session);
  session.view = session.view.bind(session);
  session.frame = session.frame.bind(session);
  session.fork = session.fork.bind(session);
  session.transitions = session.transitions.bind(session);
  return session;
}

export function requireSession(session: unknown): void {
  if (!(session instanceof Session)) throw new TypeError("expected a session that play() returned");
}

export function requireWhole(name: string, value: number | undefined): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return value;
  throw new InputError(`${name} must be a whole number from 0, not ${quote(value)}`);
}
