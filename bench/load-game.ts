import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { builtInGame, GAMES } from "../games/catalog.ts";
import { completeGame, type GameDefinition, withVersions } from "../games/core/definition.ts";
import { didYouMean, InputError, quote, withErrorPlace } from "../games/core/errors.ts";
import { type Game, hasSeats, validateGame } from "../games/core/game.ts";

/** Matches the path of a JavaScript or TypeScript module. */
export const MODULE = /\.m?[jt]s$/i;

/** No path or id can contain this. */
const NAME_SEPARATOR = "\0";

/** Only users' modules need the loader, so a built-in game does not wait for it to load. */
const loader = (): Promise<typeof import("./modules/import.ts")> => import("./modules/import.ts");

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

/** One game, and the names that load its versions. The version that new sessions use is first. */
export interface GameVersions {
  game: Game;
  names: string[];
}

/**
 * Loads the games in `given` and then those in {@link ownModules}, and makes one game of those that
 * share an id. New sessions use the highest `rules` in `given`, or else in `ownModules`.
 */
export async function loadOwnGames(given: readonly string[] = []): Promise<GameVersions[]> {
  const explicit = new Set(await Promise.all(given.map(moduleFor)));
  const names = [...explicit, ...ownModules()];
  const loaded = await Promise.all(
    names.map(async (name) => ({ name, game: await loadGame(name) })),
  );
  const groups = Map.groupBy(loaded, ({ game }) => `${game.id} ${hasSeats(game)}`);
  return [...groups.values()].map((group) => {
    const versions = group
      .filter(({ game }, index) => group.findIndex((other) => other.game === game) === index)
      .sort((a, b) => +explicit.has(b.name) - +explicit.has(a.name) || b.game.rules - a.game.rules);
    return {
      game: withVersions(versions.map(({ game }) => game)),
      names: versions.map(({ name }) => name),
    };
  });
}

/** Returns one name by which {@link loadGame} loads all of a game's versions. */
export function nameOfVersions({ names }: GameVersions): string {
  return names.join(NAME_SEPARATOR);
}

/**
 * Returns the module's path if `name` is the id of a game in {@link ownModules}, or else `name`.
 */
export async function moduleFor(name: string): Promise<string> {
  if (builtInGame(name.toLowerCase()) || MODULE.test(name)) return name;
  return (await loadOwnGames()).find(({ game }) => game.id === name.toLowerCase())?.names[0] ??
    name;
}

/** Loads a game by its id (built in, or in {@link ownModules}) or by the path of its module. */
export async function loadGame(name: string): Promise<Game> {
  const builtIn = builtInGame(name.toLowerCase());
  if (builtIn) return builtIn;
  if (name.includes(NAME_SEPARATOR)) {
    return withVersions(await Promise.all(name.split(NAME_SEPARATOR).map(loadGame)));
  }
  if (!MODULE.test(name)) {
    const own = (await loadOwnGames()).map(({ game }) => game);
    const named = own.find(({ id }) => id === name.toLowerCase());
    if (named) return named;
    const ids = [...GAMES, ...own].map(({ id }) => id);
    throw new InputError(
      `there is no game ${quote(name)}.` +
        (didYouMean(name, ids) || ` Name ${ids.join(", ")} or a module, such as ./my-game.ts.`),
    );
  }
  requireModule(name);
  const module = await (await loader()).importModule(name);
  return withErrorPlace(name, () => exportedGame(module));
}

/**
 * Loads a new copy of the game module at `path` and of all that it imports, as the files are now.
 * From then on {@link loadGame} gives that copy, here and in worker threads that start later. If it
 * cannot be loaded, throws an `InputError` and changes nothing.
 */
export async function reloadGame(path: string): Promise<Game> {
  requireModule(path);
  return await (await loader()).reloadModule(
    path,
    (module) => withErrorPlace(path, () => exportedGame(module)),
  );
}

export function requireModule(path: string): void {
  if (!existsSync(path)) throw new InputError(`there is no game module ${path}`);
}

/** Returns the name under which the module at `path` exports its game. */
export async function exportName(path: string): Promise<string> {
  return gameExport(await (await loader()).importModule(path));
}

function gameExport(module: Record<string, unknown>): string {
  const isGame = (name: string): boolean => typeof Object(module[name]).start === "function";
  const names = isGame("default") ? ["default"] : Object.keys(module).filter(isGame);
  if (names.length === 1) return names[0];
  throw new Error(`it must export one Game, or one as its default, and exports ${names.length}`);
}

function exportedGame(module: Record<string, unknown>): Game {
  const game = completeGame(module[gameExport(module)] as GameDefinition);
  validateGame(game);
  // The ids of built-in games with seats are not reserved, so that modules written for the first
  // release, which may use those ids, still load.
  const builtIn = builtInGame(game.id);
  if (builtIn && !hasSeats(builtIn) && builtIn !== game) {
    throw new Error(`the id "${game.id}" belongs to a built-in game; choose another`);
  }
  return game;
}
