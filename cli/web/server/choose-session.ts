// Chooses the session for a player's socket: one of the player's own, a take-over, or a new one.

import { type Game, hasSeats, titleOf } from "../../../games/core/game.ts";
import { presetOptions } from "../../../games/core/options.ts";
import { branchAgainstBots, seatsAgainstBots } from "../../../replays/play/opponent.ts";
import { evenIfCrashed } from "../../../replays/session/crash.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import { VerificationError } from "../../../replays/session/errors.ts";
import { canContinue, isDecided, type Log } from "../../../replays/session/log.ts";
import { restoreVerified } from "../../../replays/session/restore.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { isOwner, latestOwned } from "../../../replays/store/sessions/owners.ts";
import {
  loadSession,
  type StoredSummary,
  summaryOf,
} from "../../../replays/store/sessions/sessions.ts";
import { whyNotContinuable } from "../../../replays/store/sessions/unfinished.ts";
import type { SocketQuery } from "../protocol.ts";
import type { GameEntry } from "../registry.ts";
import { visibilityOf } from "../secrets.ts";
import { ownerOf, playingAs, type Visitor } from "../visitor.ts";
import { requireOpenChallenge } from "./access.ts";
import { failureNotice, hasFailed } from "./crashes.ts";
import { logInLink } from "./identity.ts";
import { DisconnectError } from "./socket.ts";

/**
 * Returns the options of `preset`, or of the first preset if none is named. Only presets are
 * accepted, so that a client cannot choose options that make a game expensive to run.
 */
export function optionsOf(game: Game, preset: string | undefined): unknown {
  const found = presetOptions(game, preset);
  if (found === undefined && preset !== undefined) {
    const links = Object.keys(game.presets ?? {}).map((name) => ({
      label: `New game: ${name}`,
      href: `?${new URLSearchParams({ preset: name, new: "1" })}`,
    }));
    throw new DisconnectError("This game cannot be set up that way.", hasSeats(game) ? [] : links);
  }
  return game.options(found ?? {});
}

/** Returns the id of the visitor's own session to continue, or undefined if a new one is needed. */
export function ownSession(
  db: Database,
  game: Game,
  visitor: Visitor,
  query: Partial<SocketQuery>,
): string | undefined {
  const { session, preset } = query;
  if (session !== undefined) return requireOwn(db, game, visitor, session);
  if (query.from !== undefined || query.new !== undefined) return;
  const options = preset === undefined ? undefined : optionsOf(game, preset);
  const latest = latestOwned(db, ownerOf(visitor), game.id, options);
  if (!latest || !canContinue(latest)) return;
  // A session with no steps is not resumed if the visitor has changed their name since it began.
  return latest.steps > 0 || latest.player === playingAs(visitor).player ? latest.id : undefined;
}

/** Returns `id`, or throws unless it is the visitor's own session of `game`. */
function requireOwn(db: Database, game: Game, visitor: Visitor, id: string): string {
  const { city } = requireStored(db, id, game);
  if (isOwner(db, id, ownerOf(visitor))) return id;
  const own = { label: "Play a game of your own", href: game.id };
  if (city === null) throw new DisconnectError("That game is someone else's.", [own]);
  throw new DisconnectError(
    visitor.player
      ? "That game is someone else's. Only its own player can go on with it."
      : "That game is someone else's, or you have been logged out. If it is yours, log in to go on.",
    [logInLink(`play/${game.id}?session=${id}`), own],
  );
}

function requireStored(db: Database, id: string, game: Game): StoredSummary {
  const session = summaryOf(db, id);
  if (!session) throw new DisconnectError("That game is not on this server.");
  if (session.game === game.id) return session;
  throw new DisconnectError(`That is not a game of ${titleOf(game)}.`, [
    { label: "Open it", href: `./${encodeURIComponent(session.game)}?session=${id}` },
  ]);
}

/** Rebuilds a stored session. Throws unless `log` exists, is of the game `latest`, and verifies. */
export function restoreStored(latest: Game, log: Log | undefined): SessionEngine {
  if (log?.game !== latest.id) throw new DisconnectError("That game is not on this server.");
  try {
    return restoreVerified(latest, log);
  } catch (error) {
    if (!(error instanceof VerificationError)) throw error;
    throw new DisconnectError("That game no longer plays as it was stored.");
  }
}

/** Throws unless a stored session can be continued, or is decided and so has an end to show. */
export function requireOpenable(db: Database, id: string, entry: GameEntry): void {
  const session = requireStored(db, id, entry.game);
  if (hasFailed(session)) throw failureNotice(db, entry, session);
  requireOpenChallenge(db, session);
  const why = !isDecided(session) && whyNotContinuable(db, session);
  if (why) throw new DisconnectError(`That game ${why}.`);
}

/**
 * Creates a session: a new game, or a take-over if `from` is given. In a game with seats, the
 * visitor gets the first seat, and bots get the others. In a take-over, the visitor gets `seat`, or
 * else the seat whose turn it is.
 */
export function newSession(
  db: Database,
  latest: Game,
  visitor: Visitor,
  { from, step, seat, preset }: Partial<SocketQuery>,
): SessionEngine {
  const who = playingAs(visitor);
  if (from === undefined) {
    const seats = seatsAgainstBots(latest, who);
    const options = optionsOf(latest, preset);
    return evenIfCrashed(() => new SessionEngine(latest, { ...who, seats, options }));
  }
  const { game, log } = restoreStored(latest, loadSession(db, from));
  const visibility = visibilityOf(db, game, log);
  if (visibility.kind === "hidden") throw new DisconnectError(visibility.reason);
  if (visibility.kind === "sealed") {
    throw new DisconnectError("That game can be taken over only once it has ended.");
  }
  if (log.error?.source === "start") throw new DisconnectError("That game never began.");
  const last = log.ending === null ? log.steps : log.steps - 1;
  if (!/^\d+$/.test(step ?? "") || Number(step) > last) {
    throw new DisconnectError("That game cannot be taken over at that step.");
  }
  if (seat !== undefined && !log.seats?.some((_, index) => String(index) === seat)) {
    throw new DisconnectError("That game has no such seat.");
  }
  const own = seat === undefined ? undefined : Number(seat);
  return branchAgainstBots(game, log, Number(step), who, own);
}
