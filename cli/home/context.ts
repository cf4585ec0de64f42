// What the pages of the home screen share: the games, the player, the database and the terminal.

import { loadGame } from "../../bench/load-game.ts";
import { GAMES } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { Player } from "../../replays/session/names.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../replays/play/defaults.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { Database } from "../../replays/store/db/database.ts";
import type { Flags } from "../flags/parsers.ts";
import { interrupted } from "../process/interrupt.ts";
import { databasePath } from "../lookup/sessions.ts";
import { form } from "../play/forms.ts";
import { playerName } from "../play/setup.ts";
import { visit } from "../play/visit.ts";
import { type Menu, pick } from "../terminal/menu.ts";
import { leave, problem } from "../terminal/questions.ts";
import { Screen } from "../terminal/screen.ts";
import { LOGO } from "./logo.ts";

/** What choosing an item does. */
export type Action = () => Promise<void>;

/** The flags of a game's command when none is typed. */
const USUAL = { record: true, reaction: DEFAULT_REACTION_MS, timeout: DEFAULT_TIMEOUT_MS } as Flags;

export class HomeContext implements Disposable {
  /** What the next page shows under its list. */
  notice = "";
  #screen: Screen | undefined;

  /** `own` has the module of each game that is not built in. */
  private constructor(readonly path: string, readonly own: Map<Game, string>) {
    this.who = { player: playerName({}), city: null };
  }

  static async open(modules: string[]): Promise<HomeContext> {
    const own = new Map<Game, string>();
    for (const module of modules) own.set(await loadGame(module), module);
    return new HomeContext(await databasePath(USUAL), own);
  }

  get games(): Game[] {
    return [...new Set([...GAMES, ...this.own.keys()])];
  }

  get who(): Omit<Seat, "origin"> {
    return visit.who!;
  }

  set who(who: Omit<Seat, "origin">) {
    visit.who = who;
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
  handOver(game?: Game): Flags {
    this[Symbol.dispose]();
    const module = game && this.own.get(game);
    return { ...USUAL, game: module ? [module] : [] };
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
