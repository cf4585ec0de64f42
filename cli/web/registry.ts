import { pathToFileURL } from "node:url";
import { loadGame, moduleFor, ownModules } from "../../bench/load-game.ts";
import { GAMES } from "../../games/catalog.ts";
import { definitionOf } from "../../games/core/definition.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { pageScript, runsInBrowser } from "./bundle.ts";
import { lowerSyntax, polyfillsForUsersGames } from "./compatibility.ts";

/** A game that the pages offer. */
export interface GameEntry {
  game: Game;
  /** The name that loads the game: a built-in game's id, or a module's path. */
  name: string;
  /**
   * Whether a browser can run the game. If not, the server runs it, and its replays use frames
   * rendered in advance.
   */
  runsInBrowser: boolean;
}

/** The games that a server or static site offers, with a cache of their browser scripts. */
export class GameRegistry {
  readonly games: GameEntry[] = [];
  readonly #scripts = new Map<Game | undefined, Promise<string>>();

  /** Loads the games in `names`, then those in `REPRISE_GAMES`, then the built-in games. */
  static async open(names: readonly string[] = []): Promise<GameRegistry> {
    const registry = new GameRegistry();
    const modules = await Promise.all(names.map(moduleFor));
    for (const name of [...modules, ...ownModules(), ...GAMES.map(({ id }) => id)]) {
      const game = await loadGame(name);
      const existing = registry.find(game.id);
      // The first game with an id wins, so a module with the id `duel` replaces the built-in game.
      if (existing?.game === game || (existing && !modules.includes(name))) continue;
      if (existing) {
        throw new InputError(`${existing.name} and ${name} both have the id "${game.id}"`);
      }
      const entry = { game, name, runsInBrowser: true };
      entry.runsInBrowser = GAMES.includes(game) ||
        await registry.#tryUsersGame(entry);
      registry.games.push(entry);
    }
    return registry;
  }

  find(id: string): GameEntry | undefined {
    return this.games.find(({ game }) => game.id === id);
  }

  /**
   * Returns the script for `entry`'s pages, building it on first use. The script includes no game
   * if `entry` is absent or cannot run in a browser.
   */
  script(entry?: GameEntry): Promise<string> {
    const game = entry?.runsInBrowser ? entry.game : undefined;
    if (!this.#scripts.has(game)) {
      this.#scripts.set(game, (game ? bundleOf(entry!) : pageScript()).then(lowerSyntax));
    }
    return this.#scripts.get(game)!;
  }

  /** Returns whether a browser can run a user's game, and if so keeps its script. */
  async #tryUsersGame(entry: GameEntry): Promise<boolean> {
    const bundled = await bundleOf(entry).catch(() => undefined);
    if (!bundled || !await runsInBrowser(bundled)) return false;
    const parts = await Promise.all([polyfillsForUsersGames(), lowerSyntax(bundled)]);
    this.#scripts.set(entry.game, Promise.resolve(parts.join("")));
    return true;
  }
}

async function bundleOf({ game, name }: GameEntry): Promise<string> {
  const url = GAMES.includes(game)
    ? import.meta.resolve(`../../games/${game.id}/${game.id}.ts`)
    : pathToFileURL(name).href;
  const [exported] = Object.entries(await import(url)).find(([, value]) =>
    value === definitionOf(game)
  )!;
  return pageScript({ url, name: exported });
}
