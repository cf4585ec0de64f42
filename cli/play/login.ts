// Playing as a registered player.

import { InputError } from "../../games/core/errors.ts";
import { type Frame, ink } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { fold, fullName } from "../../replays/session/names.ts";
import { checkPassword } from "../../replays/store/club/passwords.ts";
import { type Account, accountsNamed } from "../../replays/store/club/players.ts";
import { namedAccount } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { askLine, type Page } from "../terminal/prompt.ts";
import { Screen } from "../terminal/screen.ts";
import type { PlayFlags } from "./flags.ts";
import type { Lineup } from "./setup.ts";

/** `logo` stands above it. */
export function passwordPage({ name, city }: Account, logo: Frame = []): Page {
  const frame = [
    ...logo,
    ink("bold", "LOGIN"),
    "",
    escapeControls(`${name} of ${city} has a password.`),
  ];
  return { frame, prompt: "Password (not shown)", secret: true };
}

/** Asks for the password, if there is one. Returns false if the player leaves instead. */
export async function logIn(flags: PlayFlags, account: Account): Promise<boolean> {
  const { player, city } = flags.user ?? {};
  if (!account.password || (account.name === player && account.city === city)) return true;
  // A login may strengthen the password's hash.
  using db = await openDatabase(flags, flags.record ? "write" : "read");
  using screen = new Screen();
  const typed = await askLine(screen, passwordPage(account));
  if (typed === undefined) return false;
  if (await checkPassword(db, account, typed)) return true;
  throw new InputError(`that is not ${account.name}'s password`);
}

/**
 * The person at the keyboard, who is logged in if `--player` names an account. Unless the game has a
 * league, that takes the city too, and a bare name is a guest's. Returns nothing if they leave.
 */
export async function namedPlayer(
  game: Game,
  flags: PlayFlags,
  guest: () => Promise<Lineup>,
): Promise<Lineup | undefined> {
  const typed = flags.player!;
  let account: Account | undefined;
  const warnings: string[] = [];
  {
    using db = await openDatabase(flags, "read");
    const [namesake] = accountsNamed(db, typed);
    if (game.league || !namesake || fold(namesake.name) !== fold(typed)) {
      account = namedAccount(db, typed);
    }
    if (!account && !game.league && (namesake || typed.includes(","))) {
      const why = namesake
        ? `To log in, add the city: ${flags.seat ? "" : "--player "}"${fullName(namesake)}"`
        : "Nobody of that name and city is registered.";
      warnings.push(escapeControls(`Played as a guest. ${why}`));
    }
  }
  if (!account) return { ...await guest(), warnings };
  if (!await logIn(flags, account)) return;
  return { who: { origin: "live", player: account.name, city: account.city } };
}
