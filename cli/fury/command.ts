import { InputError } from "../../games/errors.ts";
import { fury } from "../../games/fury/fury.ts";
import type { Account } from "../../replays/store/players.ts";
import type { Flags } from "../flags.ts";
import { openDatabase, withSettings } from "../open.ts";
import { print } from "../output.ts";
import { conduct } from "../play/conduct.ts";
import { chooseSeat, newSession } from "../play/setup.ts";
import { hasTerminal } from "../terminal/screen.ts";
import { knowsPassword, namedAccount, verdict } from "./accounts.ts";
import { Left, terminalConsole } from "./console.ts";
import { runMenus } from "./menus.ts";

export async function run(flags: Flags): Promise<void> {
  if (flags.level) flags.set = [...flags.set ?? [], `level=${flags.level}`];
  const levelGiven = flags.set?.some((setting) => /^\s*level\s*=/i.test(setting));
  // A bad --set is refused before any screen opens.
  const options = withSettings(fury, flags);
  if (!(levelGiven || flags.script || flags.bot || flags.headless)) return runMenus(flags, options);

  const live = hasTerminal() && !(flags.script || flags.bot || flags.headless);
  let account: Account | undefined;
  try {
    if (live && flags.player) account = await logIn(flags);
  } catch (error) {
    if (error instanceof Left) return;
    throw error;
  }
  const seat = await chooseSeat(fury, account ? { ...flags, player: account.name } : flags);
  const session = newSession(fury, flags, seat, { city: account?.city });
  await conduct(session, flags, seat);
  if (!live || !session.outcome || !flags.record || flags.json) return;
  using db = await openDatabase(flags, "read");
  print(verdict(db, session, flags));
}

/** The registered player whom `--player` names, once they have given their password. */
async function logIn(flags: Flags): Promise<Account | undefined> {
  // A login may strengthen the password's hash.
  using db = await openDatabase(flags, flags.record ? "write" : "read");
  const account = namedAccount(db, flags);
  if (!account?.password) return account;
  using io = terminalConsole();
  if (await knowsPassword(io, db, account)) return account;
  throw new InputError(`that is not ${account.name}'s password`);
}
