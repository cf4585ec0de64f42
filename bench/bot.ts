import type { Ask } from "../games/ask.ts";
import type { Rng } from "../games/rng.ts";

/**
 * Makes a player for one game. `rng` is the bot's own generator. The player is called with each
 * view and ask, and answers what a person would type. It is never asked for a reaction time.
 */
export type Bot<View = unknown> = (
  rng: Rng,
) => (view: View, ask: Ask) => string | number | Promise<string | number>;
