// Sets up a stored session for play, for `--continue` and `--challenge`.

import { InputError } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { VerificationError } from "../../replays/session/errors.ts";
import { type Log, shortId } from "../../replays/session/log.ts";
import { fullName, type Player } from "../../replays/session/names.ts";
import { restoreVerified } from "../../replays/session/restore.ts";
import { registeredPlayers } from "../../replays/session/seats.ts";
import { nextRound, openAttempt } from "../../replays/store/club/attempts.ts";
import {
  type Challenge,
  challengeOf,
  findChallenge,
  requireForPeople,
  requireSolo,
} from "../../replays/store/club/challenges.ts";
import { type Account, findAccount } from "../../replays/store/club/players.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { unfinishedOf, whyNotContinuable } from "../../replays/store/sessions/unfinished.ts";
import { namedAccount, requireAccount, requireChallenge } from "../lookup/club.ts";
import { openDatabase } from "../lookup/database.ts";
import { sessionCommand } from "../process/command-line.ts";
import { extrasOf } from "./extras.ts";
import type { PlayFlags } from "./flags.ts";
import { logIn } from "./login.ts";
import type { NextGame } from "./loop.ts";
import { sameLineup } from "./seat-assigner.ts";
import { choosePlayer, isLive, type Lineup, playerName, requireSameSetup } from "./setup.ts";

/**
 * Sets up the game that `--continue` or `--challenge` asks for. Returns undefined if a player quits
 * at the password prompt.
 */
export async function storedGameFromFlags(
  game: Game,
  flags: PlayFlags,
): Promise<NextGame | undefined> {
  using db = await openDatabase(flags, "write");
  if (!flags.challenge) {
    const id = await latestUnfinished(db, game, flags);
    return id === undefined ? undefined : storedGame(game, flags, id);
  }
  const { challenge, account } = requireChallengeAndAccount(db, game, flags);
  if (await logIn(flags, account)) return challengeRound(game, flags, challenge, account);
}

/**
 * Sets up the player's next round of a challenge, with their own skins. Creates the round's session
 * if it has not been started.
 */
export async function challengeRound(
  game: Game,
  flags: PlayFlags,
  challenge: Challenge,
  player: Player,
): Promise<NextGame | undefined> {
  const skins = await (await extrasOf(game)).userSkins?.();
  using db = await openDatabase(flags, "write");
  return storedGame(game, flags, openAttempt(db, game, challenge, player, skins).session);
}

/**
 * Locks a stored session, and sets it up to be continued by its own players, or by `lineup` if
 * given. Returns undefined if a player quits at the password prompt.
 */
export async function storedGame(
  game: Game,
  flags: PlayFlags,
  id: string,
  lineup?: Lineup,
): Promise<NextGame | undefined> {
  using cleanup = new DisposableStack();
  const db = cleanup.use(await openDatabase(flags, "write"));
  const lock = cleanup.use(new SessionLock(db));
  const session = lockAndRestore(lock, game, flags, id);
  const { log } = session;
  if (flags.maxSteps !== undefined && flags.maxSteps <= log.steps) {
    throw new InputError(
      `--max-steps counts the ${log.steps} steps so far too; give more than that`,
    );
  }
  lineup ??= await continuedLineup(db, game, flags, log);
  if (!lineup) return;
  requireSameSetup(session.game, log, lineup, "a continued game keeps its");
  // From here on, `PlayUi.play` is responsible for closing the lock and the database.
  cleanup.move();
  return { session, flags, lineup, lock, latest: game };
}

/**
 * Returns the lineup for continuing `log`. In a live match, each registered player logs in, and the
 * result is undefined if one quits at the password prompt.
 */
async function continuedLineup(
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
  for (const player of isLive(flags) ? registeredPlayers(log) : []) {
    const account = findAccount(db, player);
    if (account && !await logIn(flags, account)) return;
  }
  return lineup;
}

function lockAndRestore(
  lock: SessionLock,
  game: Game,
  flags: PlayFlags,
  id: string,
): SessionEngine {
  const log = lock.take(id) ? loadSession(lock.db, id) : undefined;
  const why = log
    ? whyNotContinuable(lock.db, log)
    : "is being played in another terminal or in a browser; leave it there first";
  if (why) throw new InputError(`game ${shortId(id)} ${why}`);
  try {
    return restoreVerified(game, log!);
  } catch (error) {
    if (!(error instanceof VerificationError) || challengeOf(lock.db, id)) throw error;
    const resume = sessionCommand(flags, "resume", shortId(id));
    throw new VerificationError(
      `game ${shortId(id)}: ${error.message}. To go on from before that step, unranked: ${resume}`,
    );
  }
}

/**
 * Returns the id of the player's latest unfinished session, and throws if there is none. A person
 * continues only live sessions, and a script only scripted ones. Returns undefined if the player
 * quits at the password prompt.
 */
async function latestUnfinished(
  db: Database,
  game: Game,
  flags: PlayFlags,
): Promise<string | undefined> {
  const live = isLive(flags);
  const seated = hasSeats(game);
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

/**
 * Returns the challenge and the account that the flags name. Throws if the flags are not valid for
 * a challenge, which a registered player must play live.
 */
function requireChallengeAndAccount(
  db: Database,
  game: Game,
  flags: PlayFlags,
): { challenge: Challenge; account: Account } {
  const [name, another] = flags.challenge!;
  const stored = findChallenge(db, name);
  if (stored) requireForPeople(stored);
  requireSolo(game);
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
