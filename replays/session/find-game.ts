// A user's own game may have the id that a built-in game with seats took later.

import { GAMES } from "../../games/catalog.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import type { Header } from "./header.ts";

/** The game that a session was played in: one of the user's `own`, or else a built-in one. */
export function findGame({ game: id, seats }: Header, own: readonly Game[]): Game | undefined {
  const named = [...own, ...GAMES.filter((game) => seats || !hasSeats(game))]
    .filter((game) => game.id === id);
  return named.find((game) => hasSeats(game) === (seats !== undefined)) ?? named[0];
}

export function isBuiltIn(game: Pick<Game, "id">): boolean {
  return GAMES.some((builtIn) => [builtIn, ...builtIn.earlier ?? []].some((one) => one === game));
}
