import { GAMES } from "../../games/catalog.ts";
import { type Game, hasSeats, versionOf } from "../../games/core/game.ts";
import type { Header } from "./header.ts";

/**
 * Returns the game that a session was played in: one of the user's `own` games, or else a built-in
 * one. A user's game may have the same id as a built-in game with seats, so whether the session has
 * seats is compared as well as the id. Of several versions, it prefers one that has the session's
 * rules.
 */
export function findGame(header: Header, own: readonly Game[]): Game | undefined {
  const { game: id, seats, rules } = header;
  const candidates = [...own, ...GAMES.filter((game) => seats || !hasSeats(game))]
    .filter((game) => game.id === id);
  const versions = candidates.filter((game) => hasSeats(game) === (seats !== undefined));
  return versions.find((game) => own.includes(game) && versionOf(game, rules)) ?? versions[0] ??
    candidates[0];
}

export function isBuiltIn(game: Pick<Game, "id">): boolean {
  return GAMES.some((builtIn) =>
    [builtIn, ...builtIn.earlier ?? []].some((version) => version === game)
  );
}
