// Logs in a registered player at the terminal.

import { InputError } from "../../games/core/errors.ts";
import { type Frame, ink, wrap } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { foldName, fullName } from "../../replays/session/names.ts";
import { checkPassword } from "../../replays/store/club/passwords.ts";
import { type Account, accountsNamed } from "../../replays/store/club/players.ts";
import { namedAccount } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { askLine, type Page } from "../terminal/prompt.ts";
import { Screen } from "../terminal/screen.ts";
import type { PlayFlags } from "./flags.ts";
import type { Lineup } from "./setup.ts";

/** Returns the page that asks for an account's password, with `logo` at the top. */
export function passwordPage({ name, city }: Account, logo: Frame = []): Page {
  const frame = [
    ...logo,
    ink("bold", "LOGIN"),
    "",
    ...wrap(escapeControls(`${name} of ${city} has a password.`)),
  ];
  return { frame, prompt: "Password (not shown)", secret: true };
}

/**
 * Asks for the account's password, unless it has none or is already logged in. Returns false if the
 * player quits at the prompt, and throws if the password is wrong.
 */
export async function logIn(flags: PlayFlags, account: Account): Promise<boolean> {
  const { player, city } = flags.user ?? {};
  if (!account.password || (account.name === player && account.city === city)) return true;
  // Opened for writing, because a login may upgrade the password's hash.
  using db = await openDatabase(flags, flags.record ? "write" : "read");
  using screen = new Screen();
  const typed = await askLine(screen, passwordPage(account));
  if (typed === undefined) return false;
  if (await checkPassword(db, account, typed)) return true;
  throw new InputError(`that is not ${account.name}'s password`);
}

/**
 * Returns the lineup for the person at the keyboard, logging them in if `--player` names an
 * account. Unless the game has a league, logging in needs "NAME, CITY", and a bare name plays as a
 * guest. Returns undefined if the player quits at the password prompt.
 */
export async function namedPlayer(
  game: Game,
  flags: PlayFlags,
  guestLineup: () => Promise<Lineup>,
): Promise<Lineup | undefined> {
  const typed = flags.player!;
  let account: Account | undefined;
  const warnings: string[] = [];
  {
    using db = await openDatabase(flags, "read");
    const [sameName] = accountsNamed(db, typed);
    if (game.league || !sameName || foldName(sameName.name) !== foldName(typed)) {
      account = namedAccount(db, typed);
    }
    if (!account && !game.league && (sameName || typed.includes(","))) {
      const why = sameName
        ? `To log in, add the city: ${flags.seat ? "" : "--player "}"${fullName(sameName)}"`
        : "Nobody of that name and city is registered.";
      warnings.push(escapeControls(`Played as a guest. ${why}`));
    }
  }
  if (!account) return { ...await guestLineup(), warnings };
  if (!await logIn(flags, account)) return;
  return { who: { origin: "live", player: account.name, city: account.city } };
}
