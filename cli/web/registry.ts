import { pathToFileURL } from "node:url";
import {
  exportName,
  type GameVersions,
  loadGame,
  loadOwnGames,
  moduleFor,
  nameOfVersions,
} from "../../bench/load-game.ts";
import { bundleModule } from "../../bench/modules/bundler.ts";
import { isBundled } from "../../bench/modules/import.ts";
import { writeScratch } from "../../bench/modules/scratch.ts";
import { GAMES } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { type GameSource, pageScript, runsInBrowser, TRIAL } from "./bundle.ts";
import { lowerSyntax, polyfillsForUsersGames } from "./compatibility.ts";
import type { SiteSettings } from "./site-settings.ts";

/** A game that the pages offer. */
export interface GameEntry {
  game: Game;
  /** The name by which `loadGame` loads the game, with all its versions. */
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

  private constructor(readonly site: SiteSettings) {}

  /**
   * Loads the games in `names`, then those in `REPRISE_GAMES`, then the built-in games. With
   * `only`, it keeps just those in `names`.
   */
  static async open(
    names: readonly string[] = [],
    { only, title }: SiteSettings = {},
  ): Promise<GameRegistry> {
    if (only && names.length === 0) {
      throw new InputError("--only needs a game to offer; name its module with --game");
    }
    const registry = new GameRegistry({ only, title });
    const named = await loadDistinct(names);
    const builtIn = GAMES.map((game) => ({ game, names: [game.id] }));
    for (const versions of [...await loadOwnGames(names), ...builtIn]) {
      const { game } = versions;
      // The first game with an id wins, so a module with the id `duel` replaces the built-in game.
      if (registry.find(game.id) || (only && !named.some(({ id }) => id === game.id))) continue;
      const runsInBrowser = GAMES.includes(game) || await registry.#tryUsersGame(versions);
      registry.games.push({ game, name: nameOfVersions(versions), runsInBrowser });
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
      this.#scripts.set(game, pageScript(game && [builtInSource(game)]).then(lowerSyntax));
    }
    return this.#scripts.get(game)!;
  }

  /** Returns whether a browser can run a user's game, and if so keeps its script. */
  async #tryUsersGame({ game, names }: GameVersions): Promise<boolean> {
    const bundled = await Promise.all(names.map(sourceOf)).then(pageScript).catch(() => undefined);
    if (!bundled || !await runsInBrowser(bundled, trialCrash(game))) return false;
    const parts = await Promise.all([polyfillsForUsersGames(), lowerSyntax(bundled)]);
    this.#scripts.set(game, Promise.resolve(parts.join("")));
    return true;
  }
}

/** Loads the games in `names`. Throws if two have the same id, and are not versions of one game. */
async function loadDistinct(names: readonly string[]): Promise<Game[]> {
  const modules = await Promise.all(names.map(moduleFor));
  const games = await Promise.all(modules.map(loadGame));
  for (const [index, game] of games.entries()) {
    const first = games.findIndex((other) =>
      other.id === game.id && (other.rules === game.rules || hasSeats(other) !== hasSeats(game))
    );
    if (games[first] === game) continue;
    throw new InputError(
      `${modules[first]} and ${modules[index]} both have the id "${game.id}"; ` +
        "two versions of a game must differ in their `rules`",
    );
  }
  return games;
}

/** Returns what `game` throws here in the trial that `runsInBrowser` makes of it, if anything. */
function trialCrash(game: Game): string | undefined {
  try {
    new SessionEngine(game, TRIAL).frame();
  } catch (error) {
    return String((error as Error).cause);
  }
}

function builtInSource({ id }: Game): GameSource {
  return { url: import.meta.resolve(`../../games/${id}/${id}.ts`), name: id };
}

/**
 * A module that depends on its project is bundled there first, with its packages' browser builds.
 */
async function sourceOf(name: string): Promise<GameSource> {
  const game = await loadGame(name);
  if (GAMES.includes(game)) return builtInSource(game);
  const url = isBundled(name)
    ? pathToFileURL(writeScratch("page.mjs", bundleModule(name, { platform: "browser" }).code))
    : pathToFileURL(name);
  return { url: url.href, name: await exportName(name) };
}
