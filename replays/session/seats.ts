// Helpers for matches: who is in each seat and who won, worded the same for every front end.

import { builtInBots } from "../../games/core/bot.ts";
import { endingText, type Game } from "../../games/core/game.ts";
import type { Header, Seat } from "./header.ts";
import { ABORTED, OUT_OF_TIME, RESIGNED, type Summary } from "./log.ts";
import { fullName, type Player, playerKey } from "./names.ts";

/** The placeholder for a removed player, in matches that are kept for their opponents. */
export const REMOVED = { player: "(removed)", city: null } as const;

export function isRemoved({ player, city }: Seat): boolean {
  return player === REMOVED.player && city === null;
}

export function isBuiltInBot(game: Game, { origin, player }: Seat): boolean {
  return origin === "bot" && builtInBots(game).has(player);
}

/** Returns every player entry in a header: the header's own, and then each seat's. */
export function playerEntries(header: Header): Seat[] {
  return [header, ...header.seats ?? []];
}

/** Returns the registered players of a session, without duplicates. */
export function registeredPlayers(header: Header): Player[] {
  const all = playerEntries(header).flatMap(({ player: name, city }) =>
    city === null ? [] : { name, city }
  );
  return header.seats ? [...Map.groupBy(all, playerKey).values()].map(([first]) => first) : all;
}

/**
 * Returns a display name for each seat. If two players have the same name, the city is added, or
 * the seat number if the cities are the same too.
 */
export function seatNames(seats: readonly Seat[]): string[] {
  const full = seats.map(({ player, city }) => fullName({ name: player, city }));
  return seats.map(({ player }, seat) => {
    if (seats.filter((other) => other.player === player).length === 1) return player;
    const isUnique = full.filter((name) => name === full[seat]).length === 1;
    return isUnique ? full[seat] : `${player} (seat ${seat})`;
  });
}

/** Returns the seats' names in the form "Ann v Bob". */
export function versus(seats: readonly Seat[]): string {
  return seatNames(seats).join(" v ");
}

/** Returns a seat's result. The highest score wins, and seats that share the highest score draw. */
export function resultOf(scores: readonly number[], seat: number): "wins" | "draws" | "losses" {
  const top = Math.max(...scores);
  if (scores[seat] < top) return "losses";
  return scores.filter((score) => score === top).length > 1 ? "draws" : "wins";
}

/** Returns the number of seats that are not bots'. */
export function peopleIn(seats: readonly Seat[]): number {
  return seats.filter(({ origin }) => origin !== "bot").length;
}

/**
 * Returns who won, such as "Ann wins", "Ann wins by forfeit", "A draw" or "Aborted". Returns
 * undefined unless the session is a decided match.
 */
export function verdictOf({ seats, scores, ending, stopped }: Summary): string | undefined {
  if (!seats || !scores) return;
  if (stopped === ABORTED) return "Aborted";
  const leaders = seatNames(seats).filter((_, seat) => resultOf(scores, seat) !== "losses");
  if (leaders.length === seats.length) return "A draw";
  const who = leaders.length === 1 ? `${leaders[0]} wins` : `${leaders.join(" and ")} win`;
  return ending === null && stopped !== RESIGNED ? `${who} by forfeit` : who;
}

/** Returns the verdict with its reason, such as "Ann wins by forfeit: Bob ran out of time". */
export function verdictAndReason(
  game: Pick<Game, "endings">,
  session: Summary,
): string | undefined {
  const { seats, scores, ending, stopped } = session;
  const verdict = verdictOf(session);
  if (!verdict) return;
  if (stopped === ABORTED) return `${verdict}: it was given up before every player had moved`;
  const losers = seatNames(seats!).filter((_, seat) => resultOf(scores!, seat) === "losses");
  if ((ending ?? stopped) === RESIGNED && losers.length === 1) {
    return `${verdict}: ${losers[0]} resigned`;
  }
  if (ending !== null) return `${verdict}: ${endingText(game, ending)}`;
  const fault = stopped === OUT_OF_TIME ? "ran out of time" : `failed (${stopped})`;
  return `${verdict}: ${losers[0]} ${fault}`;
}
