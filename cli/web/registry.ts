import { pathToFileURL } from "node:url";
import { loadGame, moduleFor, ownModules } from "../../bench/load-game.ts";
import { GAMES } from "../../games/catalog.ts";
import { definitionOf } from "../../games/core/definition.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { pageScript, runsInBrowser } from "./bundle.ts";

/** A game that the pages offer. */
export interface GameEntry {
  game: Game;
  /** What it was loaded by: its id, or its module's path. */
  name: string;
  /** Whether a browser can run it. One that cannot is run by the server, and replayed as a rendered. */
  inPage: boolean;
}

/** The games of a server or a site, and their scripts, each of which is built when first needed. */
export class GameRegistry {
  readonly games: GameEntry[] = [];
  readonly #scripts = new Map<Game | undefined, Promise<string>>();

  /** The games of `names`, those of `REPRISE_GAMES`, and then the built-in ones. */
  static async open(names: readonly string[] = []): Promise<GameRegistry> {
    const registry = new GameRegistry(), modules = await Promise.all(names.map(moduleFor));
    for (const name of [...modules, ...ownModules(), ...GAMES.map(({ id }) => id)]) {
      const game = await loadGame(name), twin = registry.find(game.id);
      // The first of an id wins. That lets a module called `duel` stand in for the built-in game.
      if (twin?.game === game || (twin && !modules.includes(name))) continue;
      if (twin) throw new InputError(`${twin.name} and ${name} both have the id "${game.id}"`);
      const entry = { game, name, inPage: true };
      entry.inPage = GAMES.includes(game) ||
        await registry.script(entry).then(runsInBrowser, () => false);
      registry.games.push(entry);
    }
    return registry;
  }

  find(id: string): GameEntry | undefined {
    return this.games.find(({ game }) => game.id === id);
  }

  /** The script of a page about one game, or about none. */
  script(entry?: GameEntry): Promise<string> {
    const game = entry?.inPage ? entry.game : undefined;
    if (!this.#scripts.has(game)) this.#scripts.set(game, game ? scriptOf(entry!) : pageScript());
    return this.#scripts.get(game)!;
  }
}

async function scriptOf({ game, name }: GameEntry): Promise<string> {
  const url = GAMES.includes(game)
    ? import.meta.resolve(`../../games/${game.id}/${game.id}.ts`)
    : pathToFileURL(name).href;
  const [exported] = Object.entries(await import(url)).find(([, value]) =>
    value === definitionOf(game)
  )!;
  return pageScript({ url, name: exported });
}
