import type { Ask, Refusal } from "../games/ask.ts";
import { at, InputError, quote } from "../games/errors.ts";
import type { Frame } from "../games/frame.ts";
import { type Game, type Outcome, requireGame } from "../games/game.ts";
import { readSeed } from "../games/rng.ts";
import { readName } from "./names.ts";
import { readTyped } from "./play/loop.ts";
import { type Session as Engine, startSession } from "./session.ts";

/** A game being played, whose inputs and draws are logged in memory. */
export interface Session<View = unknown> {
  /** The globally unique id that commands such as `replay` take. */
  readonly id: string;
  /** The seed, whether given or fresh. */
  readonly seed: number;
  /** The number of answers accepted so far. */
  readonly steps: number;
  /** What the game waits for. It has no meaning once there is an outcome. */
  readonly ask: Ask;
  /** How the game ended, once it has. */
  readonly outcome: Outcome | undefined;
  /** What a player may know. */
  view(): View;
  /** What a player would see. */
  frame(): Frame;
  /** Plays what a player would type. Returns a refusal, and changes nothing, if it is not legal. */
  answer(typed: string | number): Refusal | undefined;
}

const engines = new WeakMap<Session, Engine>();

export function engineOf(session: Session): Engine {
  const engine = engines.get(session);
  if (!engine) throw new TypeError("expected a session that play() returned");
  return engine;
}

export function requireWhole(name: string, value: number | undefined): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return value;
  throw new InputError(`${name} must be a whole number from 0, not ${quote(value)}`);
}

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
  game: Game<Options, View>,
  setup: { seed?: number; options?: Partial<Options>; player?: string } = {},
): Session<View> {
  requireGame(game);
  const engine = startSession(game, {
    origin: "library",
    player: at("player", () => readName(setup.player ?? "program")),
    seed: setup.seed === undefined ? undefined : readSeed(setup.seed),
    options: setup.options,
  });
  const { log } = engine;
  const session: Session<View> = {
    id: log.id,
    seed: log.seed,
    get steps(): number {
      return log.steps;
    },
    get ask(): Ask {
      return engine.ask;
    },
    get outcome(): Outcome | undefined {
      return engine.outcome;
    },
    view: () => engine.view(),
    frame: () => engine.frame(),
    answer(typed): Refusal | undefined {
      if (engine.outcome) return { refused: "The game is over." };
      const input = readTyped(engine, String(typed));
      if (typeof input !== "string") return input;
      engine.step(input);
    },
  };
  engines.set(session, engine);
  return session;
}
