// Validation of the arguments that are passed to the public API.

import { builtInGame } from "../../games/catalog.ts";
import { completeGame, type GameDefinition } from "../../games/core/definition.ts";
import { InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";

export function requireWhole(name: string, value: number | undefined): number | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= 0)) return value;
  throw new InputError(`${name} must be a whole number from 0, not ${quote(value)}`);
}

/** Returns the id of `game`, which may be a game or an id. */
export function idOf(game: GameDefinition | string): string {
  const id = typeof game === "string" ? game.toLowerCase() : game?.id;
  if (typeof id === "string") return id;
  throw new TypeError(`expected a game or its id, not ${quote(game)}`);
}

/** Returns the complete game for a definition or a built-in game's id. Throws for any other id. */
export function resolveGame<Options, View>(
  game: GameDefinition<Options, View> | string,
): Game<Options, View> {
  if (typeof game !== "string") return completeGame(game);
  const builtIn = builtInGame(idOf(game));
  if (builtIn) return builtIn as Game<Options, View>;
  throw new InputError(`${quote(game)} is not a built-in game; give the game in place of its id`);
}
