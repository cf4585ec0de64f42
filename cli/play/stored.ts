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
import { type Account, findAccount } from "../../replays/store/club/players.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { unfinishedOf, whyNotContinuable } from "../../replays/store/sessions/unfinished.ts";
import { namedAccount, requireAccount, requireChallenge } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { extrasOf } from "./catalog.ts";
import type { PlayFlags } from "./flags.ts";
import { logIn } from "./login.ts";
import type { NextGame } from "./loop.ts";
import { sameLineup } from "./seat-assigner.ts";
import { choosePlayer, isLive, type Lineup, playerName, requireSameSetup } from "./setup.ts";

/** The game that `--continue` or `--challenge` asks for. Nothing if a player leaves instead. */
export async function storedGameFromFlags(
  game: Game,
  flags: PlayFlags,
): Promise<NextGame | undefined> {
  using db = await openDatabase(flags, "write");
  if (!flags.challenge) {
    const id = await latestUnfinished(db, game, flags);
    return id === undefined ? undefined : storedGame(game, flags, id);
  }
  const { challenge, account } = requireEntry(db, game, flags);
  if (await logIn(flags, account)) return challengeRound(game, flags, challenge, account);
}

/** The player's next round of a challenge, with their own looks. It is begun if need be. */
export async function challengeRound(
  game: Game,
  flags: PlayFlags,
  challenge: Challenge,
  player: Player,
): Promise<NextGame | undefined> {
  const looks = await (await extrasOf(game)).ownLooks?.();
  using db = await openDatabase(flags, "write");
  return storedGame(game, flags, openAttempt(db, game, challenge, player, looks).session);
}

/**
 * Locks a stored session, and sets it up to be continued. It keeps its players, unless a `lineup` is
 * given. Returns nothing if one of them leaves at their password.
 */
export async function storedGame(
  game: Game,
  flags: PlayFlags,
  id: string,
  lineup?: Lineup,
): Promise<NextGame | undefined> {
  using untilReady = new DisposableStack();
  const db = untilReady.use(await openDatabase(flags, "write"));
  const lock = untilReady.use(new SessionLock(db));
  const session = lockAndRestore(lock, game, id), { log } = session;
  if (flags.maxSteps !== undefined && flags.maxSteps <= log.steps) {
    throw new InputError(
      `--max-steps counts the ${log.steps} steps so far too; give more than that`,
    );
  }
  lineup ??= await rejoin(db, game, flags, log);
  if (!lineup) return;
  requireSameSetup(session.game, log, lineup, "a continued game keeps its");
  // From here on, whoever plays the game closes the lock and the database.
  untilReady.move();
  return { session, flags, lineup, lock, latest: game };
}

/** Everyone who has a seat and a password gives it. Nothing if one of them leaves instead. */
async function rejoin(
  db: Database,
  game: Game,
  flags: PlayFlags,
  log: Log,
): Promise<Lineup | undefined> {
  if (!log.seats) {
    const { origin, player, city } = log;
    return isLive(flags) ? { who: { origin, player, city } } : choosePlayer(game, flags);
  }
  const lineup = await sameLineup(game, flags, log);
  for (const player of isLive(flags) ? registeredIn(log) : []) {
    const account = findAccount(db, player);
    if (account && !await logIn(flags, account)) return;
  }
  return lineup;
}

function lockAndRestore(lock: SessionLock, game: Game, id: string): SessionEngine {
  const log = lock.take(id) ? loadSession(lock.db, id) : undefined;
  const why = log
    ? whyNotContinuable(lock.db, log)
    : "is being played in another terminal or in a browser; leave it there first";
  if (why) throw new InputError(`game ${shortId(id)} ${why}`);
  return restoreVerified(game, log!);
}

/** A person goes on with a game that was played by hand, and a script with a script's. */
async function latestUnfinished(
  db: Database,
  game: Game,
  flags: PlayFlags,
): Promise<string | undefined> {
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

/** The challenge and the player that the flags name. Throws unless they may play it so. */
function requireEntry(
  db: Database,
  game: Game,
  flags: PlayFlags,
): { challenge: Challenge; account: Account } {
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
  return { challenge, account };
}
