import process from "node:process";
import { builtInGame } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import { wrap } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { fury } from "../../games/fury/fury.ts";
import type { FuryOptions } from "../../games/fury/options.ts";
import { seatsAgainstBots } from "../../replays/play/opponent.ts";
import { visibleSeat } from "../../replays/play/seated.ts";
import { describeEffect, lineOf, NOT_RECORDED } from "../../replays/reports/standing.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Seat } from "../../replays/session/header.ts";
import { shortId } from "../../replays/session/log.ts";
import type { Player } from "../../replays/session/names.ts";
import { type Standing, standings } from "../../replays/store/boards/scores.ts";
import { checkPassword } from "../../replays/store/club/passwords.ts";
import { type Account, findAccount } from "../../replays/store/club/players.ts";
import type { Database } from "../../replays/store/db/database.ts";
import type { StoredSummary } from "../../replays/store/sessions/sessions.ts";
import { unfinishedOf } from "../../replays/store/sessions/unfinished.ts";
import { namedAccount } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { openDrivers } from "../play/drivers.ts";
import type { PlayFlags } from "../play/flags.ts";
import { askNameAndCity, CANCELLED_NOTICE, form, registerPlayer } from "../play/forms.ts";
import { passwordPage } from "../play/login.ts";
import {
  type EndAction,
  type EndedGame,
  type NextGame,
  type PlayUi,
  playWithEndScreen,
} from "../play/loop.ts";
import { dropIfUnplayed, playAndRecord } from "../play/record.ts";
import { continuationHint, resultJson } from "../play/report.ts";
import { type Lineup, playerName } from "../play/setup.ts";
import { storedGame } from "../play/stored.ts";
import { commandLine, sessionCommand } from "../process/command-line.ts";
import { printJson, writeLines } from "../process/output.ts";
import { choose, confirm, errorText, info, QuitError } from "../terminal/questions.ts";
import { hasTerminal, type Screen } from "../terminal/screen.ts";
import { type Console, pipeConsole, terminalConsole } from "./console.ts";
import {
  DUEL_ITEMS,
  INTRO,
  leaderboard,
  LEVEL_ITEMS,
  LOADING,
  LOGO,
  menu,
  nukeItem,
  RULES,
} from "./pages.ts";

const LEAGUE = fury.league!;

/** Runs FURY's menus, from the intro to the shutdown message. */
export async function runMenus(flags: PlayFlags, options: FuryOptions): Promise<void> {
  const guest = playerName(flags);
  const battles: SessionEngine[] = [];
  try {
    using io = hasTerminal() ? terminalConsole() : pipeConsole(!!flags.json);
    if (!await confirm(io, INTRO, "Ready to play?")) throw new QuitError();
    using db = await openDatabase(flags, "write");
    await io.typewrite(LOGO, LOADING);
    await new Menus(io, db, flags, options, guest, battles).main();
  } catch (error) {
    if (!(error instanceof QuitError)) throw error;
  } finally {
    if (flags.json) { for (const battle of battles) printJson(resultJson(battle, !!flags.record)); }
  }
  const last = flags.record ? battles.at(-1) : undefined;
  using db = last && await openDatabase(flags, "read");
  const continuation = last && continuationHint(db!, last, flags);
  writeLines(flags.json ? process.stderr : process.stdout, [
    ...last
      ? [`Replay your last battle: ${sessionCommand(flags, "replay", shortId(last.id))}`]
      : [],
    ...continuation ? [continuation] : [],
    info(`Engines off. FURY has shut down. To start again: ${commandLine(...Deno.args)}`),
  ]);
}

class Menus implements PlayUi {
  #player: Player | undefined;
  /** A message that the next menu shows once, under its items. */
  #notice = "";

  constructor(
    readonly io: Console,
    readonly db: Database,
    readonly flags: PlayFlags,
    /** The options for the next battle. The level menu can toggle `nuke`. */
    private options: FuryOptions,
    readonly guest: string,
    readonly battles: SessionEngine[],
  ) {}

  get screen(): Screen | undefined {
    return this.io.screen;
  }

  async main(): Promise<void> {
    const named = namedAccount(this.db, this.flags.player);
    if (named) this.#notice = await this.#logInAs(named);
    while (true) {
      while (this.#player) await this.#userMenu(this.#player);
      const item = await this.#pick("MAIN MENU", [
        "Play",
        "Login",
        "Register",
        "Leaderboard",
        "Quit",
        ...this.#lastItems(),
      ]);
      if (item === "quit") return;
      if (item === "leaderboard") await this.#showLeaderboard();
      else if (item === "continue") await this.#continue();
      else if (item === "duel") await playWithEndScreen(await this.#newDuel(), this);
      else if (item === "play") {
        const frame = form(
          LOGO,
          "PLAY AS A GUEST",
          "A guest's battles are not on the leaderboard.",
        );
        if (await confirm(this.io, frame, "Read the rules first?")) await this.io.showText(RULES);
        await playWithEndScreen(await this.#newBattle(), this);
      } else this.#notice = item === "login" ? await this.#logIn() : await this.#register();
    }
  }

  async #userMenu({ name, city }: Player): Promise<void> {
    const item = await this.#pick(`${name} of ${city}`, [
      "Play",
      "Leaderboard",
      "Rules",
      "Logout",
      ...this.#lastItems(),
    ]);
    if (item === "play") await playWithEndScreen(await this.#newBattle(), this);
    else if (item === "continue") await this.#continue();
    else if (item === "leaderboard") await this.#showLeaderboard();
    else if (item === "duel") await playWithEndScreen(await this.#newDuel(), this);
    else if (item === "rules") await this.io.showText(RULES);
    else if (await confirm(this.io, form(LOGO, "LOGOUT", "Your points are kept."), "Log out?")) {
      this.#player = undefined;
      this.#notice = info(`Logged out. Stand easy, ${name}.`);
    }
  }

  /**
   * Shows a numbered menu, and returns the first word of the chosen item, in lower case. The player
   * may type either the number or that word.
   */
  async #pick(title: string, items: readonly string[]): Promise<string> {
    const words = items.map((item) => item.split(" ")[0].toLowerCase());
    const numbers = items.map((_, i) => String(i + 1));
    const aliases = Object.fromEntries(words.map((word, i) => [word, numbers[i]]));
    const frame = menu(title, items, this.#notice);
    this.#notice = "";
    const number = await choose(this.io, frame, `Choose 1 to ${items.length}`, numbers, aliases);
    return words[Number(number) - 1];
  }

  /** Shows the registration form. Like `#logIn`, returns the notice for the next menu. */
  async #register(): Promise<string> {
    const player = await registerPlayer(this.io, LOGO, this.db);
    if (typeof player === "string") return player;
    this.#player = player;
    return info(`Welcome, ${player.name}. You start with ${LEAGUE.bonus} points.`);
  }

  async #logIn(): Promise<string> {
    const player = await askNameAndCity(this.io, LOGO, "LOGIN");
    if (!player) return CANCELLED_NOTICE;
    const account = findAccount(this.db, player);
    if (!account) return errorText(`${player.name} of ${player.city} is not registered.`);
    return this.#logInAs(account);
  }

  async #logInAs(account: Account): Promise<string> {
    if (account.password) {
      const typed = await this.io.ask({ ...passwordPage(account, LOGO), optional: true });
      if (!await checkPassword(this.db, account, typed)) return errorText("Wrong password.");
    }
    this.#player = account;
    const { score, rank } = lineOf(this.#board(), account);
    return info(`Welcome back, ${account.name}. You have ${score} points and rank ${rank}.`);
  }

  #board(): Standing[] {
    return standings(this.db, fury.id, LEAGUE);
  }

  #showLeaderboard(): Promise<void> {
    const rows = this.#board();
    return this.io.showText(leaderboard(rows, this.#player && lineOf(rows, this.#player)));
  }

  #unfinished(): StoredSummary | undefined {
    if (!this.flags.record) return;
    return unfinishedOf(this.db, this.#player ?? this.guest, { game: fury.id })[0];
  }

  /**
   * Returns the items at the end of the main and user menus. They come last so that the numbers of
   * the other items, which people and scripts rely on, never vary.
   */
  #lastItems(): string[] {
    const battle = this.#unfinished();
    const continueItems = battle ? [`Continue your ${Object(battle.options).level} battle`] : [];
    return [...continueItems, "Duel against the computer"];
  }

  async #continue(): Promise<void> {
    const id = this.#unfinished()?.id;
    if (id === undefined) return;
    const next = await storedGame(fury, this.#playFlags(), id, { who: this.#userSeat() }).catch(
      (error) => {
        if (!(error instanceof InputError)) throw error;
        return void (this.#notice = errorText(`Not now: ${error.message}.`));
      },
    );
    await playWithEndScreen(next, this);
  }

  #userSeat(): Seat {
    const { name: player = this.guest, city = null } = this.#player ?? {};
    return { origin: "live", player, city };
  }

  /** Returns the flags for a battle. The player chosen in the menus overrides `--player`. */
  #playFlags(): PlayFlags {
    return { ...this.flags, player: undefined, user: this.#userSeat() };
  }

  /** The nuke is offered only at a terminal, since piped answers may rely on 4 being refused. */
  async #chooseLevel(): Promise<string> {
    while (true) {
      const { nuke } = this.options;
      const items = [...LEVEL_ITEMS, ...hasTerminal() ? [nukeItem(nuke)] : []];
      const item = await this.#pick("CHOOSE A LEVEL", items);
      if (item !== "nuke") return item;
      this.options = { ...this.options, nuke: !nuke };
    }
  }

  async #newBattle(): Promise<NextGame> {
    const level = await this.#chooseLevel();
    return this.#newGame(fury, { ...this.options, level }, { who: this.#userSeat() });
  }

  async #newDuel(): Promise<NextGame> {
    const duel = builtInGame("duel")!;
    const level = await this.#pick("CHOOSE A DUEL", DUEL_ITEMS);
    const seats = seatsAgainstBots(duel, this.#userSeat());
    const perSeat = seats.map((who) => ({
      who,
      bot: who.origin === "bot" ? { name: who.player, player: who.player } : undefined,
    }));
    return this.#newGame(duel, { level }, { who: { ...this.#userSeat(), seats }, perSeat });
  }

  #newGame(game: Game, options: unknown, lineup: Lineup): NextGame {
    const session = new SessionEngine(game, { ...lineup.who, options, seed: this.flags.seed });
    return { session, flags: this.#playFlags(), lineup };
  }

  /** Plays and records a battle. If it is left unfinished, throws `QuitError` to exit the menus. */
  async play(next: NextGame): Promise<EndedGame> {
    const { io } = this;
    const { session, flags, lineup } = next;
    using _lockedDb = next.lock?.db;
    using lock = next.lock;
    await using drivers = await openDrivers(next);
    this.battles.push(session);
    const db = flags.record ? this.db : undefined;
    await playAndRecord(db, session, (save) => io.battle(next, drivers, save), lock);
    if (db && io.screen && !lock && !flags.json && dropIfUnplayed(db, session.log)) {
      this.battles.pop();
    }
    if (!session.outcome) throw new QuitError();
    const side = lineup.perSeat && visibleSeat(drivers.bySeat);
    const lines = [db ? describeEffect(db, session) : NOT_RECORDED];
    return { session, flags, lineup, frame: session.frame(side), side, lines };
  }

  async endScreen({ session, frame, lines }: EndedGame): Promise<EndAction | undefined> {
    const { io } = this;
    const page = [...frame, ...lines.flatMap((line) => wrap(` ${line}`)).map(info)];
    const again = (): Promise<NextGame> => session.log.seats ? this.#newDuel() : this.#newBattle();
    if (!io.screen || this.flags.json) {
      return await confirm(io, page, "Play again?") ? again : undefined;
    }
    const answer = await choose(io, page, "Play again? (y/n, or w to watch)", [
      "yes",
      "no",
      "watch",
    ]);
    return answer === "watch" ? "watch" : answer === "yes" ? again : undefined;
  }
}
