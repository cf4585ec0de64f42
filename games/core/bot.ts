import type { Ask } from "./ask.ts";
import type { Game } from "./game.ts";
import { randomInput } from "./legal.ts";
import type { Rng } from "./rng.ts";
import { search } from "./search.ts";

/**
 * A program that plays a game. It is called once for each session (in a game with seats, once for
 * each seat that it fills) with its own random number generator, and returns an answering function.
 * That function is called with each view and ask, and returns what a person would type. It is never
 * asked for a reaction time.
 */
export type Bot<View = unknown> = (rng: Rng) => {
  // Declared as a method because TypeScript checks a method's parameters bivariantly. That keeps a
  // game whose bots take its own view type assignable to plain `Game`.
  answer(view: View, ask: Ask): string | number | Promise<string | number>;
}["answer"];

/** The signature of a {@link Bot}, as error messages show it. */
export const BOT_SHAPE = "(rng) => (view, ask) => answer";

/** Plays any game by picking uniformly from the inputs that `legalInputs` returns. */
export const random: Bot = (rng) => (_view, ask) => randomInput(ask, rng);

/**
 * Returns the bots that come with `game`, by name: `random`, `search` if the game has `imagine`,
 * and the game's own.
 */
export function builtInBots(game: Game): ReadonlyMap<string, Bot> {
  return new Map(
    Object.entries({ random, ...game.imagine && { search: search(game) }, ...game.bots }),
  );
}
