// Choosing the opponent for a person who plays against the computer without picking a bot.

import { builtInBots } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import type { Seat } from "../session/header.ts";

/** Returns the name of the strongest built-in bot for `game`. */
export function defaultOpponent(game: Game): string {
  const bots = builtInBots(game);
  return ["best", ...Object.keys(game.bots ?? {}), "search"].find((name) => bots.has(name)) ??
    "random";
}

/** Returns seats with `person` in seat number `own`, and the default opponent in all the others. */
export function seatsAgainstBots(game: Game, person: Seat, own = 0): Seat[] {
  const opponent: Seat = { origin: "bot", player: defaultOpponent(game), city: null };
  return Array.from({ length: game.seats ?? 1 }, (_, seat) => seat === own ? person : opponent);
}
