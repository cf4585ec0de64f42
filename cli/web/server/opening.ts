// Which session a player's socket is for: one of their own, a take-over, or a new one.

import { type Game, underRules } from "../../../games/game.ts";
import { branch, Cursor } from "../../../replays/cursor.ts";
import { isDecided, type Log } from "../../../replays/log.ts";
import { STEP_CAP } from "../../../replays/play/loop.ts";
import { Session } from "../../../replays/session.ts";
import { challengeOf } from "../../../replays/store/challenges.ts";
import type { Database } from "../../../replays/store/database.ts";
import { isOwner, latestOwned } from "../../../replays/store/served.ts";
import { loadSession } from "../../../replays/store/sessions.ts";
import { verify } from "../../../replays/verify.ts";
import type { Opening } from "../protocol.ts";
import { isSealed, whyWithheld } from "../reel.ts";
import { ownerOf, playingAs, type Visitor } from "../visitor.ts";
import { Refused } from "./listen.ts";
import { againstRival } from "../../../replays/play/rival.ts";

/** Only a game's own presets are taken, so no client chooses how much work a game is. */
export function optionsOf(game: Game, preset: string | undefined): unknown {
  const presets = Object.entries(game.presets ?? {});
  const found = presets.find(([name]) => name === (preset ?? name));
  if (!found && preset !== undefined) throw new Refused("This game cannot be set up that way.");
  return game.options(found?.[1] ?? {});
}

/** The id of the visitor's own session that `opening` leads to, if it leads to one. */
export function ownSession(
  db: Database,
  game: Game,
  visitor: Visitor,
  opening: Partial<Opening>,
): string | undefined {
  const { session, preset } = opening;
  // A link to someone else's game is only a link to the game.
  if (session !== undefined && isOwner(db, session, ownerOf(visitor))) return session;
  if (opening.from !== undefined || opening.new !== undefined) return;
  const options = preset === undefined ? undefined : optionsOf(game, preset);
  const latest = latestOwned(db, ownerOf(visitor), game.id, options);
  if (!latest || latest.ending !== null || latest.stopped !== null) return;
  // A game that has had no answer is not worth playing under a name that has since been changed.
  return latest.steps > 0 || latest.player === playingAs(visitor).player ? latest.id : undefined;
}

/** The game under a stored session's rules. Throws unless the session is of it, and verifies. */
function rulesOf(latest: Game, log: Log | undefined): Game {
  if (log?.game !== latest.id) throw new Refused("That game is not on this server.");
  const game = underRules(latest, log.rules);
  if (verify(game, log)) throw new Refused("That game no longer plays as it was stored.");
  return game;
}

export function storedSession(db: Database, latest: Game, id: string): Session {
  const log = loadSession(db, id)!, game = rulesOf(latest, log);
  if (log.stopped !== null && log.stopped !== STEP_CAP && !isDecided(log)) {
    throw new Refused("That game was stopped, and cannot go on.");
  }
  if (log.ending === null && challengeOf(db, id)?.open === false) {
    throw new Refused("That game's challenge has closed.");
  }
  const { session } = new Cursor(game, log, new Session(game, log)).seek(Infinity);
  if (log.scores && log.ending === null) session.forfeit(log.stopped!);
  return session;
}

/** In a game with seats the visitor has the first, or the one whose turn it is, and bots have the others. */
export function newSession(
  db: Database,
  latest: Game,
  visitor: Visitor,
  { from, step, preset }: Partial<Opening>,
): Session {
  const who = playingAs(visitor);
  if (from === undefined) {
    const seats = againstRival(latest, who);
    return new Session(latest, { ...who, seats, options: optionsOf(latest, preset) });
  }
  const log = loadSession(db, from)!, game = rulesOf(latest, log);
  const withheld = whyWithheld(db, game, log);
  if (withheld) throw new Refused(withheld);
  if (isSealed(db, game, log)) {
    throw new Refused("That game can be taken over only once it has ended.");
  }
  const last = log.ending === null ? log.steps : log.steps - 1;
  if (!/^\d+$/.test(step ?? "") || Number(step) > last) {
    throw new Refused("That game cannot be taken over at that step.");
  }
  const { seat } = new Cursor(game, log).seek(Number(step)).session.ask;
  return branch(game, log, Number(step), { ...who, seats: againstRival(game, who, seat) });
}
