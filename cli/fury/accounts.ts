// What the menus and `--level` both need to know of a registered player.

import { fury } from "../../games/fury/fury.ts";
import type { League } from "../../games/game.ts";
import { type Player, playerKey } from "../../replays/names.ts";
import type { Session } from "../../replays/session.ts";
import { challengeOf } from "../../replays/store/challenges.ts";
import type { Database } from "../../replays/store/database.ts";
import { checkPassword } from "../../replays/store/passwords.ts";
import type { Account } from "../../replays/store/players.ts";
import { UNRANKED, whyUnranked } from "../../replays/store/ranking.ts";
import { type Standing, standings } from "../../replays/store/scores.ts";
import { loadSession } from "../../replays/store/sessions.ts";
import type { Flags } from "../flags.ts";
import { passwordPage } from "../play/login.ts";
import { attemptVerdict } from "../play/report.ts";
import type { Console } from "./console.ts";
import { LOGO } from "./pages.ts";

export const LEAGUE: League = fury.league!;

/** Asks for the password, if the account has one. */
export async function knowsPassword(io: Console, db: Database, account: Account): Promise<boolean> {
  if (!account.password) return true;
  const page = { ...passwordPage(account, LOGO), optional: true };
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
  const challenge = challengeOf(db, log.id);
  if (challenge) return attemptVerdict(db, challenge, log);
  if (unranked === "guest") {
    return "It does not count for a guest. Register, and your battles will.";
  }
  if (unranked) return `It does not count: ${UNRANKED[unranked]}.`;
  // The player may have been renamed during the battle.
  const { player: name, city } = loadSession(db, log.id) ?? log;
  const { score, rank } = standingOf(board(db), { name, city: city! });
  return `Your total is now ${score}, which is rank ${rank}.`;
}
