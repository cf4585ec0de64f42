// Loads a game's module for checking, and watches what it calls as it loads.

import type { Game } from "../../games/core/game.ts";
import { loadGame } from "../load-game.ts";
import { type ForbiddenCall, interceptForbiddenCalls } from "./forbidden-calls.ts";

/** Returns the game, and the forbidden call that is the likeliest to make two loads differ. */
export async function loadWatched(name: string): Promise<{ game: Game; call?: ForbiddenCall }> {
  const calls: ForbiddenCall[] = [];
  using _interception = interceptForbiddenCalls(calls);
  const game = await loadGame(name);
  const call = calls.find(({ site }) => site?.stack.length) ?? calls.find(({ site }) => site);
  return { game, call };
}
