import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { pathToFileURL } from "node:url";
import { builtInGame, GAMES } from "../games/catalog.ts";
import { completeGame, type GameDefinition } from "../games/core/definition.ts";
import { didYouMean, InputError, messageOf, quote, withErrorPlace } from "../games/core/errors.ts";
import { type Game, hasSeats, validateGame } from "../games/core/game.ts";

/** Matches the path of a JavaScript or TypeScript module. */
export const MODULE = /\.m?[jt]s$/i;

/** Returns the `--game` values that a later command needs to find the game loaded as `name`. */
export function modulesOf(name: string): string[] {
  return MODULE.test(name) ? [name] : [];
}

/** Returns the game modules listed in `REPRISE_GAMES`. Throws if an entry is not a module. */
export function ownModules(): string[] {
  const permission = Deno.permissions.querySync({ name: "env", variable: "REPRISE_GAMES" });
  const names = (permission.state === "granted" && Deno.env.get("REPRISE_GAMES") || "").split(
    delimiter,
  );
  return names.map((name) => name.trim()).filter((name) => name).map((name) => {
    if (MODULE.test(name) && existsSync(name)) return name;
    throw new InputError(
      `REPRISE_GAMES names ${name}, which is not a game module; separate paths with "${delimiter}"`,
    );
  });
}

/**
 * Returns the module's path if `name` is the id of a game in {@link ownModules}, or else `name`.
 */
export async function moduleFor(name: string): Promise<string> {
  if (builtInGame(name.toLowerCase()) || MODULE.test(name)) return name;
  for (const module of ownModules()) {
    if ((await loadGame(module)).id === name.toLowerCase()) return module;
  }
  return name;
}

/** Loads a game by its id (built in, or in {@link ownModules}) or by the path of its module. */
export async function loadGame(name: string): Promise<Game> {
  const builtIn = builtInGame(name.toLowerCase());
  if (builtIn) return builtIn;
  if (!MODULE.test(name)) {
    const own = await Promise.all(ownModules().map(loadGame));
    const named = own.find(({ id }) => id === name.toLowerCase());
    if (named) return named;
    const ids = [...GAMES, ...own].map(({ id }) => id);
    throw new InputError(
      `there is no game ${quote(name)}.` +
        (didYouMean(name, ids) || ` Name ${ids.join(", ")} or a module, such as ./my-game.ts.`),
    );
  }
  if (!existsSync(name)) throw new InputError(`there is no game module ${name}`);
  const module = await import(pathToFileURL(name).href).catch((cause) => {
    throw new InputError(`${name}: it cannot be loaded: ${messageOf(cause).split("\n")[0]}`);
  });
  return withErrorPlace(name, () => exportedGame(module));
}

function exportedGame(module: Record<string, unknown>): Game {
  const isGame = (value: unknown): value is GameDefinition =>
    typeof Object(value).start === "function";
  const games = isGame(module.default) ? [module.default] : Object.values(module).filter(isGame);
  if (games.length !== 1) {
    throw new Error(`it must export one Game, or one as its default, and exports ${games.length}`);
  }
  const game = completeGame(games[0]);
  validateGame(game);
  // The ids of built-in games with seats are not reserved, so that modules written for the first
  // release, which may use those ids, still load.
  const builtIn = builtInGame(game.id);
  if (builtIn && !hasSeats(builtIn) && builtIn !== game) {
    throw new Error(`the id "${game.id}" belongs to a built-in game; choose another`);
  }
  return game;
}
