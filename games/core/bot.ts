import type { Ask } from "./ask.ts";
import type { Game } from "./game.ts";
import { randomInput } from "./legal.ts";
import type { Rng } from "./rng.ts";
import { search } from "./search.ts";

export { legalInputs, randomInput } from "./legal.ts";

/**
 * Makes a player for one game. `rng` is the bot's own generator. The player is called with each
 * view and ask, and answers what a person would type. It is never asked for a reaction time.
 */
export type Bot<View = unknown> = (rng: Rng) => {
  // Written as a method, so that a game with bots for its own view still counts as any `Game`.
  answer(view: View, ask: Ask): string | number | Promise<string | number>;
}["answer"];

/** {@link Bot}, for messages. */
export const BOT_SHAPE = "(rng) => (view, ask) => answer";

/** Plays any game, with every legal input equally likely. */
export const random: Bot = (rng) => (_view, ask) => randomInput(ask, rng);

/** The bots that can play `game` with no file or program of the user's, by name. */
export function builtInBots(game: Game): ReadonlyMap<string, Bot> {
  return new Map(
    Object.entries({ random, ...game.imagine && { search: search(game) }, ...game.bots }),
  );
}
