// What the pages of the home screen share: the games, the player, the database and the terminal.

import { loadGame } from "../../bench/load-game.ts";
import { GAMES } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { Player } from "../../replays/session/names.ts";
import { Database } from "../../replays/store/db/database.ts";
import { databasePath } from "../lookup/database.ts";
import { extrasOf, type TerminalExtras } from "../play/catalog.ts";
import { type PlayFlags, usualPlayFlags } from "../play/flags.ts";
import { form } from "../play/forms.ts";
import { playerName } from "../play/setup.ts";
import { interrupted } from "../process/interrupt.ts";
import { type Menu, pick } from "../terminal/menu.ts";
import { leave, problem } from "../terminal/questions.ts";
import { Screen } from "../terminal/screen.ts";
import { LOGO } from "./logo.ts";

/** What choosing an item does. */
export type Action = () => Promise<void>;

export class HomeContext implements Disposable {
  /** What the next page shows under its list. */
  notice = "";
  #screen: Screen | undefined;

  /** Who plays every game that is begun from here. */
  who: Omit<Seat, "origin"> = { player: playerName({}), city: null };
  /** The module of each game that is not built in. */
  readonly own = new Map<Game, string>();
  readonly extras = new Map<Game, TerminalExtras>();

  private constructor(readonly path: string) {}

  static async open(modules: string[]): Promise<HomeContext> {
    const home = new HomeContext(await databasePath({}));
    for (const module of modules) home.own.set(await loadGame(module), module);
    for (const game of home.games) home.extras.set(game, await extrasOf(game));
    return home;
  }

  get games(): Game[] {
    return [...new Set([...GAMES, ...this.own.keys()])];
  }

  /** Nothing for a guest. */
  get player(): Player | undefined {
    const { player: name, city } = this.who;
    return city === null ? undefined : { name, city };
  }

  get screen(): Screen {
    return this.#screen ??= new Screen();
  }

  /** Reading neither creates the database nor migrates it. */
  read<T>(look: (db: Database) => T): T {
    using db = new Database(this.path, "read");
    return look(db);
  }

  /** Gives up the terminal for a game or a replay, and returns the flags to run that with. */
  releaseScreen(game?: Game): PlayFlags {
    this[Symbol.dispose]();
    const module = game && this.own.get(game);
    return { ...usualPlayFlags({ game: module ? [module] : [] }), user: this.who };
  }

  /** Shows a page until something is chosen from it. Nothing if the player goes back. */
  async choose<T>(menu: Menu<T>): Promise<T | undefined> {
    return (await pick(this.screen, { ...menu, notice: this.#takeNotice() }))?.value;
  }

  /** Shows a page, made afresh after each thing that is done from it, until the player goes back. */
  async browse(page: () => Menu<Action>): Promise<void> {
    for (let at = 0, last: string | undefined;;) {
      if (interrupted.aborted) leave();
      const menu = { ...page(), notice: this.#takeNotice() };
      // Items come and go, so the mark follows its key where it has one.
      if (last) at = Math.max(0, menu.items.findIndex(({ key }) => key === last));
      const chosen = await pick(this.screen, menu, at);
      if (!chosen) return;
      at = chosen.at;
      last = menu.items[at].key;
      await chosen.value().catch((error) => {
        if (!(error instanceof InputError)) throw error;
        this.notice = problem(escapeControls(`Not now: ${error.message}`));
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

/** The top of a page. */
export function headed(title: string, ...lines: string[]): Frame {
  return [...form(LOGO, escapeControls(title), ...lines), ...lines.length ? [""] : []];
}
