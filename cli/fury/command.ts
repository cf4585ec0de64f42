import { InputError, quote } from "../../games/errors.ts";
import { fury } from "../../games/fury/fury.ts";
import { passwordMatches } from "../../replays/store/passwords.ts";
import { type Account, accountsNamed } from "../../replays/store/players.ts";
import type { Flags } from "../flags.ts";
import { openDatabase, withSettings } from "../open.ts";
import { note } from "../output.ts";
import { conduct } from "../play/conduct.ts";
import { chooseDriver, newSession } from "../play/setup.ts";
import { askLine } from "../terminal/prompt.ts";
import { hasTerminal, Screen } from "../terminal/screen.ts";
import { runMenus } from "./menus.ts";

export async function run(flags: Flags): Promise<void> {
  if (flags.level) flags.set = [...flags.set ?? [], `level=${flags.level}`];
  const levelGiven = flags.set?.some((setting) => /^\s*level\s*=/i.test(setting));
  // A bad --set is refused before any screen opens.
  const options = withSettings(fury, flags);
  if (!(levelGiven || flags.script || flags.bot || flags.headless)) return runMenus(flags, options);

  const live = hasTerminal() && !(flags.script || flags.bot || flags.headless);
  const account = live && flags.player ? await logIn(flags, flags.player) : undefined;
  const driver = await chooseDriver(fury, account ? { ...flags, player: account.name } : flags);
  await conduct(newSession(fury, flags, driver, { city: account?.city }), flags, driver);
  if (live && !account && !flags.json) {
    note("To score on the leaderboard, register in FURY's menus.");
  }
}

/** The registered player whom `--player` names, if it names one. */
async function logIn(flags: Flags, name: string): Promise<Account | undefined> {
  using db = await openDatabase(flags, "read");
  const [account, ...others] = accountsNamed(db, name);
  if (others.length) {
    throw new InputError(
      `several players are called ${quote(name)}; add the city, as in ` +
        `--player ${quote(`${account.name}, ${account.city}`)}`,
    );
  }
  if (!account?.password) return account;
  using screen = new Screen();
  const prompt = `Password for ${account.name}`;
  const typed = await askLine(screen, { frame: [], prompt, secret: true });
  if (typed !== undefined && passwordMatches(typed, account.password)) return account;
  throw new InputError(`that is not ${account.name}'s password`);
}
