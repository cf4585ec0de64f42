import type { Game } from "./core/game.ts";
import { duel } from "./duel/duel.ts";
import { flappy } from "./flappy/flappy.ts";
import { fury } from "./fury/fury.ts";
import { oregon } from "./oregon/oregon.ts";

/** The games that come with reprise. */
export const GAMES: readonly Game[] = [flappy, fury, oregon, duel];

/** Returns the built-in game with this id, or undefined if there is none. */
export function builtInGame(id: string): Game | undefined {
  return GAMES.find((game) => game.id === id);
}
