// Whether a visitor may still play an open game, and what its page says about who plays and why.

import type { SessionEngine } from "../../../replays/session/engine.ts";
import { challengeOf } from "../../../replays/store/club/challenges.ts";
import { loggedIn } from "../../../replays/store/club/logins.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import type { GameContext } from "../game-context.ts";
import { DisconnectError, type SeatConnection } from "./socket.ts";

/**
 * Throws a `DisconnectError` if the page may no longer play the session. It is called before every
 * answer, and whenever the open games are refreshed, so it must be fast.
 */
export function requireAccess(
  db: Database,
  _session: SessionEngine,
  _seat: number,
  { visitor: { login } }: SeatConnection,
): void {
  if (login && !loggedIn(db, login)) throw new DisconnectError("You have been logged out.");
}

/** Called when a page connects, and whenever the open games are refreshed. */
export function contextFor(
  db: Database,
  session: SessionEngine,
  _seat: number,
  _connection: SeatConnection,
): GameContext {
  return { challenge: challengeOf(db, session.id)?.slug };
}
