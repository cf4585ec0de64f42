import type { Ask } from "../games/ask.ts";
import { InputError } from "../games/errors.ts";
import type { Rng } from "../games/rng.ts";

/**
 * Makes a player for one game. `rng` is the bot's own generator. The player is called with each
 * view and ask, and answers what a person would type. It is never asked for a reaction time.
 */
export type Bot<View = unknown> = (
  rng: Rng,
) => (view: View, ask: Ask) => string | number | Promise<string | number>;

/** A bot lost its game by its own fault. */
export class BotFailure extends InputError {
  constructor(
    readonly reason: "bot_threw" | "bot_hung" | "bot_exited" | "bot_illegal" | "bot_flooded",
    detail: string,
    options?: ErrorOptions,
  ) {
    super(`the bot ${detail}`, options);
  }
}

/** The seed that a bot in another process is sent. Any language's generator takes 32 bits. */
export function drawBotSeed(rng: Rng): number {
  return rng.int("seed", 0, 0xffffffff);
}

/** An ask as data, without the game's parser, which could be probed for secrets. */
export function plainAsk(ask: Ask): Ask {
  if (ask.kind !== "text") return ask;
  return { id: ask.id, prompt: ask.prompt, kind: ask.kind, candidates: ask.candidates };
}
