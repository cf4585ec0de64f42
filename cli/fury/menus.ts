import process from "node:process";
import { readAnswer } from "../../games/ask.ts";
import { builtInBots } from "../../games/bot.ts";
import { builtInGame } from "../../games/catalog.ts";
import { InputError } from "../../games/errors.ts";
import { type Frame, ink } from "../../games/frame.ts";
import { fury } from "../../games/fury/fury.ts";
import type { Seat } from "../../replays/header.ts";
import { shortId } from "../../replays/log.ts";
import { type Player, readName } from "../../replays/names.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import type { Driver } from "../../replays/play/driver.ts";
import { Session } from "../../replays/session.ts";
import type { Database } from "../../replays/store/database.ts";
import { Holder } from "../../replays/store/holds.ts";
import { hashPassword } from "../../replays/store/passwords.ts";
import { type Account, findAccount, register } from "../../replays/store/players.ts";
import type { Listed } from "../../replays/store/sessions.ts";
import { unfinishedOf } from "../../replays/store/unfinished.ts";
import { namedAccount } from "../club/choose.ts";
import { commandLine, sessionCommand } from "../command-line.ts";
import type { Flags } from "../flags.ts";
import { openDatabase } from "../open.ts";
import { printJson, writeLines } from "../output.ts";
import { takeUp } from "../play/go-on.ts";
import { recording } from "../play/record.ts";
import { howToGoOn, resultJson } from "../play/report.ts";
import { playerName } from "../play/setup.ts";
import { hasTerminal } from "../terminal/screen.ts";
import { board, knowsPassword, LEAGUE, standingOf, verdict } from "./accounts.ts";
import { type Console, Left, pipeConsole, terminalConsole } from "./console.ts";
import {
  DUEL_ITEMS,
  form,
  info,
  INTRO,
  leaderboard,
  LEVEL_ITEMS,
  LOADING,
  LOGO,
  menu,
  RULES,
} from "./pages.ts";

/** FURY from its intro to its shutdown line. */
export async function runMenus(flags: Flags, options: unknown): Promise<void> {
  const guest = playerName(flags);
  const battles: Session[] = [];
  try {
    using io = hasTerminal() ? terminalConsole() : pipeConsole(!!flags.json);
    if (!await confirm(io, INTRO, "Ready to play?")) throw new Left();
    using db = await openDatabase(flags, "write");
    await io.typewrite(LOGO, LOADING);
    await new Menus(io, db, flags, options, guest, battles).main();
  } catch (error) {
    if (!(error instanceof Left)) throw error;
  } finally {
    if (flags.json) { for (const battle of battles) printJson(resultJson(battle, !!flags.record)); }
  }
  const last = flags.record ? battles.at(-1) : undefined;
  using db = last && await openDatabase(flags, "read");
  const wayOn = last && howToGoOn(db!, last, flags);
  writeLines(flags.json ? process.stderr : process.stdout, [
    ...last
      ? [`Replay your last battle: ${sessionCommand(flags, "replay", shortId(last.id))}`]
      : [],
    ...wayOn ? [wayOn] : [],
    info(`Engines off. FURY has shut down. To start again: ${commandLine(...Deno.args)}`),
  ]);
}

/** Asks until the answer is one of `choices`, or one of the words that `aliases` holds. */
async function choose(
  io: Console,
  frame: Frame,
  prompt: string,
  choices: string[],
  aliases?: Record<string, string>,
): Promise<string> {
  let error: string | undefined;
  while (true) {
    const typed = await io.ask({ frame, prompt, error });
    const answer = readAnswer({ id: "menu", prompt, kind: "choice", choices, aliases }, typed);
    if (typeof answer === "string") return answer;
    error = answer.refused;
  }
}

async function confirm(io: Console, frame: Frame, question: string): Promise<boolean> {
  return await choose(io, frame, `${question} (y/n)`, ["yes", "no"]) === "yes";
}

function problem(text: string): string {
  return ink("red", text);
}

const LEFT_EMPTY = info("Cancelled: the name or the city was left empty.");

class Menus {
  #player: Player | undefined;
  /** What the next menu shows under its items. */
  #notice = "";

  constructor(
    readonly io: Console,
    readonly db: Database,
    readonly flags: Flags,
    readonly options: unknown,
    readonly guest: string,
    readonly battles: Session[],
  ) {}

  async main(): Promise<void> {
    const named = namedAccount(this.db, this.flags.player);
    if (named) this.#notice = await this.#admit(named);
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
      else if (item === "duel") await this.#duel();
      else if (item === "play") {
        const frame = form("PLAY AS A GUEST", "A guest's battles are not on the leaderboard.");
        if (await confirm(this.io, frame, "Read the rules first?")) await this.io.tell(RULES);
        await this.#play();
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
    if (item === "play") await this.#play();
    else if (item === "continue") await this.#continue();
    else if (item === "leaderboard") await this.#showLeaderboard();
    else if (item === "duel") await this.#duel();
    else if (item === "rules") await this.io.tell(RULES);
    else if (await confirm(this.io, form("LOGOUT", "Your points are kept."), "Log out?")) {
      this.#player = undefined;
      this.#notice = info(`Logged out. Stand easy, ${name}.`);
    }
  }

  /** Returns the chosen item's first word, in lower case. That word is an answer too. */
  async #pick(title: string, items: readonly string[]): Promise<string> {
    const words = items.map((item) => item.split(" ")[0].toLowerCase());
    const numbers = items.map((_, i) => String(i + 1));
    const aliases = Object.fromEntries(words.map((word, i) => [word, numbers[i]]));
    const frame = menu(title, items, this.#notice);
    this.#notice = "";
    const number = await choose(this.io, frame, `Choose 1 to ${items.length}`, numbers, aliases);
    return words[Number(number) - 1];
  }

  /** A name and a city, or nothing if either is left empty. */
  async #identify(title: string): Promise<Player | undefined> {
    const field = async (prompt: string, ...given: string[]): Promise<string | undefined> => {
      const frame = form(title, "A player is a name and a city. An empty line goes back.");
      const page = { frame: [...frame, ...given], prompt, optional: true };
      let error: string | undefined;
      while (true) {
        const typed = await this.io.ask({ ...page, error });
        try {
          return typed.trim() ? readName(typed) : undefined;
        } catch (cause) {
          if (!(cause instanceof InputError)) throw cause;
          error = `That will not do: ${cause.message}.`;
        }
      }
    };
    const name = await field("Name");
    const city = name && await field("City", "", `Name: ${name}`);
    return name && city ? { name, city } : undefined;
  }

  /** Returns what to say on the next menu, as `#logIn` does. */
  async #register(): Promise<string> {
    const player = await this.#identify("REGISTER");
    if (!player) return LEFT_EMPTY;
    const taken = problem(`${player.name} of ${player.city} is already registered.`);
    if (findAccount(this.db, player)) return taken;
    if (!register(this.db, { ...player, password: await this.#newPassword() })) return taken;
    this.#player = player;
    return info(`Welcome, ${player.name}. You start with ${LEAGUE.bonus} points.`);
  }

  async #newPassword(): Promise<string | null> {
    const frame = form("REGISTER", "A password keeps others on this computer from playing as you.");
    if (!await confirm(this.io, frame, "Set a password?")) return null;
    const page = { frame, secret: true, optional: true };
    for (let error: string | undefined;; error = "The two did not match. Try again.") {
      const prompt = "Password (not shown; empty for none)";
      const first = await this.io.ask({ ...page, prompt, error });
      if (first === "") return null;
      const second = await this.io.ask({ ...page, prompt: "The same again" });
      if (first === second) return hashPassword(first);
    }
  }

  async #logIn(): Promise<string> {
    const player = await this.#identify("LOGIN");
    if (!player) return LEFT_EMPTY;
    const account = findAccount(this.db, player);
    if (!account) return problem(`${player.name} of ${player.city} is not registered.`);
    return this.#admit(account);
  }

  async #admit(account: Account): Promise<string> {
    if (!await knowsPassword(this.io, this.db, account)) return problem("Wrong password.");
    this.#player = account;
    const { score, rank } = standingOf(board(this.db), account);
    return info(`Welcome back, ${account.name}. You have ${score} points and rank ${rank}.`);
  }

  #showLeaderboard(): Promise<void> {
    const rows = board(this.db);
    return this.io.tell(leaderboard(rows, this.#player && standingOf(rows, this.#player)));
  }

  #unfinished(): Listed | undefined {
    if (!this.flags.record) return;
    return unfinishedOf(this.db, this.#player ?? this.guest, { game: fury.id })[0];
  }

  /** These come last, so that the numbers which people and scripts know stay the same. */
  #lastItems(): string[] {
    const battle = this.#unfinished();
    const wayOn = battle ? [`Continue your ${Object(battle.options).level} battle`] : [];
    return [...wayOn, "Duel against the computer"];
  }

  async #continue(): Promise<void> {
    const id = this.#unfinished()?.id;
    if (id === undefined) return;
    using holder = new Holder(this.db);
    let session: Session;
    try {
      session = takeUp(holder, fury, id);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#notice = problem(`Not now: ${error.message}.`);
      return;
    }
    if (await this.#fight(session, holder)) await this.#play();
  }

  async #play(): Promise<void> {
    let session: Session;
    do {
      const level = await this.#pick("CHOOSE A LEVEL", LEVEL_ITEMS);
      session = new Session(fury, {
        origin: "live",
        player: this.#player?.name ?? this.guest,
        city: this.#player?.city,
        options: { ...Object(this.options), level },
        seed: this.flags.seed,
      }, { rows: this.flags.record });
    } while (await this.#fight(session));
  }

  async #duel(): Promise<void> {
    const { name: player = this.guest, city = null } = this.#player ?? {};
    const duel = builtInGame("duel")!;
    const you: Seat = { origin: "live", player, city };
    const seats: Seat[] = [you, { origin: "bot", player: "best", city: null }];
    for (let again = true; again;) {
      const options = { level: await this.#pick("CHOOSE A DUEL", DUEL_ITEMS) };
      const { seed, record: rows } = this.flags;
      const session = new Session(duel, { ...you, seats, options, seed }, { rows });
      again = await this.#fight(
        session,
        undefined,
        new BotDriver(session, builtInBots(duel).get("best")!),
      );
    }
  }

  /** Returns whether the player wants another battle. */
  async #fight(session: Session, holder?: Holder, foe?: Driver): Promise<boolean> {
    const { io, flags } = this;
    this.battles.push(session);
    const db = flags.record ? this.db : undefined;
    await recording(db, session, (save) => io.battle(session, flags.maxSteps, save, foe), holder);
    if (!session.outcome) throw new Left();
    const frame = foe
      ? session.frame(0)
      : [...session.frame(), info(` ${verdict(this.db, session, flags)}`)];
    return confirm(io, frame, "Play again?");
  }
}
