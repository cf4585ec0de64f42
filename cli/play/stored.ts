// `--continue` and `--challenge`: playing a session that is stored already.

import { InputError } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { type Log, shortId } from "../../replays/session/log.ts";
import { fullName, type Player } from "../../replays/session/names.ts";
import { restoreVerified } from "../../replays/session/restore.ts";
import { registeredIn } from "../../replays/session/seats.ts";
import { nextRound, openAttempt } from "../../replays/store/club/attempts.ts";
import { type Challenge, requireSolo } from "../../replays/store/club/challenges.ts";
import { findAccount } from "../../replays/store/club/players.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { unfinishedOf, whyNotContinuable } from "../../replays/store/sessions/unfinished.ts";
import type { Flags } from "../flags/parsers.ts";
import { namedAccount, requireAccount, requireChallenge } from "../lookup/club.ts";
import { openDatabase } from "../lookup/sessions.ts";
import { logIn } from "./login.ts";
import { playWithEndScreen } from "./play-once.ts";
import { sameLineup } from "./seat-assigner.ts";
import { choosePlayer, isLive, type Lineup, playerName, requireSameSetup } from "./setup.ts";

export async function goOn(game: Game, flags: Flags): Promise<void> {
  using db = await openDatabase(flags, "write");
  const id = await (flags.challenge ? attempt : unfinished)(db, game, flags);
  if (id !== undefined) await playStored(db, game, flags, id);
}

export async function playStored(
  db: Database,
  game: Game,
  flags: Flags,
  id: string,
): Promise<void> {
  using lock = new SessionLock(db);
  const session = takeUp(lock, game, id), { log } = session;
  if (flags.maxSteps !== undefined && flags.maxSteps <= log.steps) {
    throw new InputError(
      `--max-steps counts the ${log.steps} steps so far too; give more than that`,
    );
  }
  const lineup = await rejoin(db, game, flags, log);
  if (!lineup) return;
  requireSameSetup(session.game, log, lineup, "a continued game keeps its");
  await playWithEndScreen(session, flags, lineup, { lock, latest: game });
}

/** Everyone who has a seat and a password gives it. Nothing if one of them leaves instead. */
async function rejoin(
  db: Database,
  game: Game,
  flags: Flags,
  log: Log,
): Promise<Lineup | undefined> {
  if (!log.seats) return isLive(flags) ? { who: log } : choosePlayer(game, flags);
  const lineup = await sameLineup(game, flags, log);
  for (const player of isLive(flags) ? registeredIn(log) : []) {
    const account = findAccount(db, player);
    if (account && !await logIn(flags, account)) return;
  }
  return lineup;
}

/** Takes the hold on a stored session, and gives it as it stands. */
export function takeUp(lock: SessionLock, game: Game, id: string): SessionEngine {
  const log = lock.take(id) ? loadSession(lock.db, id) : undefined;
  const why = log
    ? whyNotContinuable(lock.db, log)
    : "is being played in another terminal or in a browser; leave it there first";
  if (why) throw new InputError(`game ${shortId(id)} ${why}`);
  return restoreVerified(game, log!);
}

/** A person goes on with a game that was played by hand, and a script with a script's. */
async function unfinished(db: Database, game: Game, flags: Flags): Promise<string | undefined> {
  const live = isLive(flags), seated = hasSeats(game);
  const query = { game: game.id, seated, origin: live ? "live" : "script" } as const;
  const guest = flags.player ?? playerName(flags);
  const [asGuest] = unfinishedOf(db, guest, query);
  const account = live && (game.league || !asGuest || guest.includes(","))
    ? namedAccount(db, flags.player)
    : undefined;
  const [latest] = account ? unfinishedOf(db, account, query) : [asGuest];
  if (latest) return !account || seated || await logIn(flags, account) ? latest.id : undefined;
  const who = account ? fullName(account) : guest;
  if (!live) {
    throw new InputError(
      `no script of ${who}'s has left a game of ${game.id} unfinished; ` +
        "one that was played by hand goes on only at a terminal",
    );
  }
  const hint = flags.player ? "" : "; --player names someone else";
  throw new InputError(`${who} has no unfinished game of ${game.id}${hint}`);
}

async function attempt(db: Database, game: Game, flags: Flags): Promise<string | undefined> {
  requireSolo(game);
  const [name, another] = flags.challenge!;
  if (another !== undefined) throw new InputError("one challenge is played at a time");
  const challenge = requireChallenge(db, name, game);
  if (!isLive(flags)) throw new InputError("a challenge is played by hand, at a terminal");
  if (!flags.player) {
    throw new InputError('a challenge is for registered players; add --player "NAME, CITY"');
  }
  const account = requireAccount(db, flags.player);
  if (flags.continue && !nextRound(db, challenge, account)?.session) {
    throw new InputError(`${fullName(account)} has no round of ${challenge.name} to continue`);
  }
  if (await logIn(flags, account)) return openRound(db, game, challenge, account);
}

/** The id of the player's next round. A flight has the skins of their settings file. */
export async function openRound(
  db: Database,
  game: Game,
  challenge: Challenge,
  player: Player,
): Promise<string> {
  const flappy = game.id === "flappy" ? await import("../flappy/command.ts") : undefined;
  return openAttempt(db, game, challenge, player, await flappy?.ownSkins()).session;
}
