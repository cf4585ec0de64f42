// What the menus and `--level` both need to know of a registered player.

import { InputError, quote } from "../../games/errors.ts";
import { fury } from "../../games/fury/fury.ts";
import type { League } from "../../games/game.ts";
import { type Player, playerKey } from "../../replays/names.ts";
import type { Session } from "../../replays/session.ts";
import type { Database } from "../../replays/store/database.ts";
import { checkPassword } from "../../replays/store/passwords.ts";
import { type Account, accountsNamed } from "../../replays/store/players.ts";
import { UNRANKED, whyUnranked } from "../../replays/store/ranking.ts";
import { type Standing, standings } from "../../replays/store/scores.ts";
import type { Flags } from "../flags.ts";
import type { Console } from "./console.ts";
import { form } from "./pages.ts";

export const LEAGUE: League = fury.league!;

/** The registered player whom `--player` names, if it names one. */
export function namedAccount(db: Database, { player }: Flags): Account | undefined {
  if (!player) return;
  const [account, ...others] = accountsNamed(db, player);
  if (others.length === 0) return account;
  throw new InputError(
    `several players are called ${quote(player)}; add the city, as in ` +
      `--player ${quote(`${account.name}, ${account.city}`)}`,
  );
}

/** Asks for the password, if the account has one. */
export async function knowsPassword(io: Console, db: Database, account: Account): Promise<boolean> {
  if (!account.password) return true;
  const frame = form("LOGIN", `${account.name} of ${account.city} has a password.`);
  const page = { frame, prompt: "Password (not shown)", secret: true, optional: true };
  return checkPassword(db, account, await io.ask(page));
}

export function board(db: Database): Standing[] {
  return standings(db, fury.id, LEAGUE);
}

export function standingOf(board: Standing[], player: Player): Standing {
  const key = playerKey(player);
  return board.find((standing) => playerKey(standing) === key)!;
}

/** What a finished battle did for its player's place on the leaderboard. */
export function verdict(db: Database, { log }: Session, flags: Flags): string {
  const unranked = whyUnranked(fury, log);
  if (!flags.record) return "It does not count: not recorded.";
  if (unranked === "guest") {
    return "It does not count for a guest. Register, and your battles will.";
  }
  if (unranked) return `It does not count: ${UNRANKED[unranked]}.`;
  const { score, rank } = standingOf(board(db), { name: log.player, city: log.city! });
  return `Your total is now ${score}, which is rank ${rank}.`;
}
