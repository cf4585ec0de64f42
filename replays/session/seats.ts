// Who plays a game for several, and who has won it, in the words that every front end uses.

import { builtInBots } from "../../games/core/bot.ts";
import { endingWords, type Game } from "../../games/core/game.ts";
import type { Header, Seat } from "./header.ts";
import type { Summary } from "./log.ts";
import { fullName, type Player, playerKey } from "./names.ts";

/** Stands in for a player who has been removed, in the matches that their opponents keep. */
export const REMOVED = { player: "(removed)", city: null } as const;

export function isRemoved({ player, city }: Seat): boolean {
  return player === REMOVED.player && city === null;
}

export function isBuiltInBot(game: Game, { origin, player }: Seat): boolean {
  return origin === "bot" && builtInBots(game).has(player);
}

/** Every place where a header names a player: its own, and then each seat. */
export function namedIn(header: Header): Seat[] {
  return [header, ...header.seats ?? []];
}

/** The registered players of a session, each once. */
export function registeredIn(header: Header): Player[] {
  const all = namedIn(header).flatMap(({ player: name, city }) =>
    city === null ? [] : { name, city }
  );
  return header.seats ? [...Map.groupBy(all, playerKey).values()].map(([first]) => first) : all;
}

/** What to call each seat: its player's name, with the city or the seat where that is not enough. */
export function seatNames(seats: readonly Seat[]): string[] {
  const full = seats.map(({ player, city }) => fullName({ name: player, city }));
  return seats.map(({ player }, seat) => {
    if (seats.filter((other) => other.player === player).length === 1) return player;
    const isEnough = full.filter((name) => name === full[seat]).length === 1;
    return isEnough ? full[seat] : `${player} (seat ${seat})`;
  });
}

/** Such as "Ann v Bob". */
export function versus(seats: readonly Seat[]): string {
  return seatNames(seats).join(" v ");
}

/** A seat wins with the highest score, and draws if it shares that. */
export function resultOf(scores: readonly number[], seat: number): "wins" | "draws" | "losses" {
  const top = Math.max(...scores);
  if (scores[seat] < top) return "losses";
  return scores.filter((score) => score === top).length > 1 ? "draws" : "wins";
}

/** Who won, such as "Ann wins", "Ann wins by forfeit" or "A draw". Nothing until it is decided. */
export function verdictOf({ seats, scores, ending }: Summary): string | undefined {
  if (!seats || !scores) return;
  const leaders = seatNames(seats).filter((_, seat) => resultOf(scores, seat) !== "losses");
  if (leaders.length === seats.length) return "A draw";
  const who = leaders.length === 1 ? `${leaders[0]} wins` : `${leaders.join(" and ")} win`;
  return ending === null ? `${who} by forfeit` : who;
}

/** The verdict with its reason, such as "Ann wins by forfeit: Bob ran out of time". */
export function verdictAndReason(
  game: Pick<Game, "endings">,
  session: Summary,
): string | undefined {
  const { seats, scores, ending, stopped } = session, verdict = verdictOf(session);
  if (!verdict) return;
  if (ending !== null) return `${verdict}: ${endingWords(game, ending)}`;
  const loser = seatNames(seats!)[scores!.indexOf(0)];
  const fault = stopped === "out_of_time" ? "ran out of time" : `failed (${stopped})`;
  return `${verdict}: ${loser} ${fault}`;
}
