import { type Ask, tickInputs } from "./ask.ts";
import type { Game } from "./game.ts";
import type { Rng } from "./rng.ts";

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

/** The legal inputs that an ask lists, or the range of numbers that it takes. */
export function legalInputs(ask: Ask): readonly string[] | { min: number; max: number } {
  switch (ask.kind) {
    case "choice":
      return ask.choices;
    case "text":
      return ask.candidates;
    case "tick":
      return tickInputs(ask);
    case "number":
      return { min: ask.min, max: Math.min(ask.max, ask.min + 0xffffffff) };
    case "reaction":
      return { min: 0, max: ask.limitMs + 1 };
  }
}

export function randomInput(ask: Ask, rng: Rng): string {
  const legal = legalInputs(ask);
  return "min" in legal
    ? String(rng.int("input", legal.min, legal.max))
    : legal[rng.int("input", 0, legal.length - 1)];
}

/** Plays any game, with every legal input equally likely. */
export const random: Bot = (rng) => (_view, ask) => randomInput(ask, rng);

/** The bots that can play `game` with no file or program of the user's, by name. */
export function builtInBots(game: Game): ReadonlyMap<string, Bot> {
  return new Map(Object.entries({ random, ...game.bots }));
}
