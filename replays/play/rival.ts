// A person against the computer, where they are not asked which bot they want.

import { builtInBots } from "../../games/bot.ts";
import type { Game } from "../../games/game.ts";
import type { Seat } from "../header.ts";

/** The name of the strongest built-in bot of `game`. */
export function rivalOf(game: Game): string {
  const bots = builtInBots(game);
  return ["best", ...Object.keys(game.bots ?? {}), "search"].find((name) => bots.has(name)) ??
    "random";
}

/** `person` in the seat `own`, and the rival in all the others. */
export function againstRival(game: Game, person: Seat, own = 0): Seat[] {
  const rival: Seat = { origin: "bot", player: rivalOf(game), city: null };
  return Array.from({ length: game.seats ?? 1 }, (_, seat) => seat === own ? person : rival);
}
