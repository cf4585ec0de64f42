// Choosing the opponent for a person who plays against the computer without picking a bot.

import { builtInBots } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import { branch, Cursor } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";
import type { Seat } from "../session/header.ts";
import type { Log } from "../session/log.ts";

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

/**
 * Returns a branch of `log` from `step`. In a match, `person` has the seat `own`, or else the one
 * whose turn it is, and the default opponent has the others.
 */
export function branchAgainstBots(
  game: Game,
  log: Log,
  step: number,
  person: Seat,
  own?: number,
  id?: string,
): SessionEngine {
  const seat = own ?? new Cursor(game, log).seek(step).session.ask.seat;
  return branch(game, log, step, { ...person, id, seats: seatsAgainstBots(game, person, seat) });
}
