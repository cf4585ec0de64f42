// A person against the computer, where they are not asked which bot they want.

import { builtInBots } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import type { Seat } from "../session/header.ts";

/** The name of the strongest built-in bot of `game`. */
export function defaultOpponent(game: Game): string {
  const bots = builtInBots(game);
  return ["best", ...Object.keys(game.bots ?? {}), "search"].find((name) => bots.has(name)) ??
    "random";
}

/** `person` in the seat `own`, and the rival in all the others. */
export function seatsAgainstBots(game: Game, person: Seat, own = 0): Seat[] {
  const rival: Seat = { origin: "bot", player: defaultOpponent(game), city: null };
  return Array.from({ length: game.seats ?? 1 }, (_, seat) => seat === own ? person : rival);
}
