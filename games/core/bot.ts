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

/**
 * A {@link Bot} that may also answer with `{ input, note }`. The note is text or JSON, which is
 * kept with the step and never read by the game.
 */
export type BotWithNotes<View = unknown> = (rng: Rng) => {
  answer(view: View, ask: Ask, context?: BotContext<View>):
    | string
    | number
    | { input: string | number; note?: unknown }
    | Promise<string | number | { input: string | number; note?: unknown }>;
}["answer"];

/** What a bot is told besides the view and the ask. It is undefined if there is nothing to tell. */
export interface BotContext<View = unknown> {
  /** Under `--text`, the seat's frame as plain text. */
  screen?: string;
  /** Under `--text`, at a game's first request, its rules in words. */
  instructions?: string;
  /** Under `--retries`, why the last answer was refused. */
  refused?: string;
  /** At the first request of a game that `eval` continues, the seat's steps so far. */
  history?: EarlierStep<View>[];
}

/** A step that a bot answered before its batch was interrupted. */
export interface EarlierStep<View = unknown> {
  /** The view that the bot was sent. */
  view: View;
  /** The ask that it answered. */
  ask: Ask;
  /** Under `--text`, the screen that it was sent. */
  screen?: string;
  /** Its accepted answer, in canonical form. */
  input: string;
  /** Its note, if it sent one. */
  note?: unknown;
}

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
