import { GAMES } from "../../games/catalog.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import type { Header } from "./header.ts";

/**
 * Returns the game that a session was played in: one of the user's `own` games, or else a built-in
 * one. A user's game may have the same id as a built-in game with seats, so whether the session has
 * seats is compared as well as the id.
 */
export function findGame({ game: id, seats }: Header, own: readonly Game[]): Game | undefined {
  const candidates = [...own, ...GAMES.filter((game) => seats || !hasSeats(game))]
    .filter((game) => game.id === id);
  return candidates.find((game) => hasSeats(game) === (seats !== undefined)) ?? candidates[0];
}

export function isBuiltIn(game: Pick<Game, "id">): boolean {
  return GAMES.some((builtIn) =>
    [builtIn, ...builtIn.earlier ?? []].some((version) => version === game)
  );
}
