import { builtInGame } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import type { Script } from "../../replays/formats/script.ts";
import { notBuiltIn } from "./games.ts";

/**
 * Returns the game of a script that stands for a whole session, and throws if the script lacks a
 * seed or a game. `own` is the user's games, and `modules` is the values of `--game`.
 */
export function gameOfScript(
  { name, seed, game: id }: Script,
  own: Game[],
  modules: string[] = [],
): Game {
  if (seed === undefined) {
    throw new InputError(`${name}: the script has no @seed, so each run of it is another game`);
  }
  if (id === undefined) {
    // Several modules may be versions of one game.
    if (modules.length === 1 || (modules.length > 1 && own.length === 1)) return own[0];
    throw new InputError(`${name}: the script needs a line that names its game, as in @game fury`);
  }
  const game = own.find((game) => game.id === id) ?? builtInGame(id);
  if (game) return game;
  throw new InputError(`${name}: ${notBuiltIn(id)}`);
}
