// Which session a player's socket is for: one of their own, a take-over, or a new one.

import type { Game } from "../../../games/core/game.ts";
import { seatsAgainstBots } from "../../../replays/play/opponent.ts";
import { branch, Cursor } from "../../../replays/session/cursor.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import { VerificationError } from "../../../replays/session/errors.ts";
import { canContinue, isDecided, type Log } from "../../../replays/session/log.ts";
import { restoreVerified } from "../../../replays/session/restore.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { isOwner, latestOwned } from "../../../replays/store/sessions/owners.ts";
import { loadSession, summaryOf } from "../../../replays/store/sessions/sessions.ts";
import { whyNotContinuable } from "../../../replays/store/sessions/unfinished.ts";
import type { Opening } from "../protocol.ts";
import { isSealed, whyWithheld } from "../replay-data.ts";
import { ownerOf, playingAs, type Visitor } from "../visitor.ts";
import { Refused } from "./socket.ts";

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
  if (!latest || !canContinue(latest)) return;
  // A game that has had no answer is not worth playing under a name that has since been changed.
  return latest.steps > 0 || latest.player === playingAs(visitor).player ? latest.id : undefined;
}

/** Rebuilds a stored session of the game `latest`. Throws unless there is one, and it verifies. */
export function restoreStored(latest: Game, log: Log | undefined): SessionEngine {
  if (log?.game !== latest.id) throw new Refused("That game is not on this server.");
  try {
    return restoreVerified(latest, log);
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    throw new Refused("That game no longer plays as it was stored.");
  }
}

/** Throws unless a stored session can be continued, or is decided and so has an end to show. */
export function requireOpenable(db: Database, id: string): void {
  const session = summaryOf(db, id);
  if (!session) throw new Refused("That game is not on this server.");
  const why = !isDecided(session) && whyNotContinuable(db, session);
  if (why) throw new Refused(`That game ${why}.`);
}

/** In a game with seats the visitor has the first, or the one whose turn it is, and bots have the others. */
export function newSession(
  db: Database,
  latest: Game,
  visitor: Visitor,
  { from, step, preset }: Partial<Opening>,
): SessionEngine {
  const who = playingAs(visitor);
  if (from === undefined) {
    const seats = seatsAgainstBots(latest, who);
    return new SessionEngine(latest, { ...who, seats, options: optionsOf(latest, preset) });
  }
  const { game, log } = restoreStored(latest, loadSession(db, from));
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
  return branch(game, log, Number(step), { ...who, seats: seatsAgainstBots(game, who, seat) });
}
