// The state that the home screen's pages share: the games, the player, the database and the screen.

import { loadOwnGames } from "../../bench/load-game.ts";
import { GAMES } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { Player } from "../../replays/session/names.ts";
import { Database } from "../../replays/store/db/database.ts";
import { databasePath } from "../lookup/database.ts";
import { extrasOf, type TerminalExtras } from "../play/extras.ts";
import { defaultPlayFlags, type PlayFlags } from "../play/flags.ts";
import { form } from "../play/forms.ts";
import { playerName } from "../play/setup.ts";
import { interrupted } from "../process/interrupt.ts";
import { type Menu, pick } from "../terminal/menu.ts";
import { errorText, quit } from "../terminal/questions.ts";
import { Screen } from "../terminal/screen.ts";
import { LOGO } from "./logo.ts";

/** The function that runs when an item is chosen. */
export type Action = () => Promise<void>;

export class HomeContext implements Disposable {
  /** A message that the next page shows once, under its list. */
  notice = "";
  #screen: Screen | undefined;

  /** The player of every game that is started from the home screen. `city` is null for a guest. */
  who: Omit<Seat, "origin"> = { player: playerName({}), city: null };
  /** The module path of each game that is not built in. */
  readonly gameModules = new Map<Game, string>();
  readonly extras = new Map<Game, TerminalExtras>();

  private constructor(readonly path: string) {}

  static async open(): Promise<HomeContext> {
    const home = new HomeContext(await databasePath({}));
    for (const { game, names } of await loadOwnGames()) home.gameModules.set(game, names[0]);
    for (const game of home.games) home.extras.set(game, await extrasOf(game));
    return home;
  }

  get games(): Game[] {
    return [...new Set([...GAMES, ...this.gameModules.keys()])];
  }

  /** The registered player, or undefined for a guest. */
  get player(): Player | undefined {
    const { player: name, city } = this.who;
    return city === null ? undefined : { name, city };
  }

  get screen(): Screen {
    return this.#screen ??= new Screen();
  }

  /** Runs `query` on a read-only connection, which neither creates nor migrates the database. */
  read<T>(query: (db: Database) => T): T {
    using db = new Database(this.path, "read");
    return query(db);
  }

  /** Closes the screen so that a game or a login can open its own. Returns the flags to use. */
  releaseScreen(game?: Game): PlayFlags {
    this[Symbol.dispose]();
    const module = game && this.gameModules.get(game);
    return { ...defaultPlayFlags({ game: module ? [module] : [] }), user: this.who };
  }

  /** Shows a menu, and returns the chosen value, or undefined if the player goes back. */
  async choose<T>(menu: Menu<T>): Promise<T | undefined> {
    return (await pick(this.screen, { ...menu, notice: this.#takeNotice() }))?.value;
  }

  /**
   * Shows a menu and runs each chosen action, until the player goes back. `page` is called to
   * rebuild the menu after each action. An action's `InputError` is shown as a notice.
   */
  async browse(page: () => Menu<Action>): Promise<void> {
    for (let index = 0, lastKey: string | undefined;;) {
      if (interrupted.aborted) quit();
      const menu = { ...page(), notice: this.#takeNotice() };
      // The items may have changed, so select the last chosen item by its key, if it has one.
      if (lastKey) index = Math.max(0, menu.items.findIndex(({ key }) => key === lastKey));
      const chosen = await pick(this.screen, menu, index);
      if (!chosen) return;
      index = chosen.index;
      lastKey = menu.items[index].key;
      await chosen.value().catch((error) => {
        if (!(error instanceof InputError)) throw error;
        this.notice = errorText(escapeControls(`Not now: ${error.message}`));
      });
    }
  }

  [Symbol.dispose](): void {
    this.#screen?.[Symbol.dispose]();
    this.#screen = undefined;
  }

  #takeNotice(): string {
    const { notice } = this;
    this.notice = "";
    return notice;
  }
}

/** Returns the lines above a page's list: the logo, the title and any further `lines`. */
export function pageHeader(title: string, ...lines: string[]): Frame {
  return [...form(LOGO, escapeControls(title), ...lines), ...lines.length ? [""] : []];
}
