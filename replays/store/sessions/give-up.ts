// Giving up a session that was left, so that it can no longer be continued.

import { InputError } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import { canContinue, RESIGNED, type Summary } from "../../session/log.ts";
import { restoreVerified } from "../../session/restore.ts";
import { challengeOf } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { isLocked } from "./locks.ts";
import { loadSession, saveSession, summaryOf } from "./sessions.ts";
import { GIVEN_UP } from "./status.ts";

/**
 * Gives up a session for the player of `seat`. A single-player session stops with no score. A match
 * is resigned, or aborted if a seat has yet to move. Does nothing if the session cannot go on
 * anyway, and throws if it is being played. The caller must check who is asking.
 */
export function giveUp(db: Database, game: Game, id: string, seat: number): void {
  db.transaction(() => {
    const stored = summaryOf(db, id);
    if (!stored || !canContinue(stored)) return;
    if (isLocked(db, id)) {
      throw new InputError("it is being played in a terminal or a browser; leave it there first");
    }
    // A suspended process still owns its expired lock, and could otherwise add steps on waking.
    db.run("DELETE FROM holds WHERE session = (SELECT key FROM sessions WHERE id = ?)", id);
    if (stored.seats) {
      const match = restoreVerified(game, loadSession(db, id)!);
      if (!match.abort()) match.forfeit(RESIGNED, seat);
      saveSession(db, match.game, match.log);
    } else {
      // The game is not run, so even a session that no longer verifies can be given up.
      db.run("UPDATE sessions SET stopped = ? WHERE id = ?", GIVEN_UP, id);
    }
  });
}

/** Says what giving up a session would do, for its owner to read before they confirm. */
export function giveUpWarning(db: Database, session: Summary): string {
  if (session.seats) {
    return "You resign and lose the match. If a player has yet to move, it is aborted instead.";
  }
  return challengeOf(db, session.id)
    ? "The round gets no score, and you cannot play it again."
    : "It gets no score and cannot be continued. Its replay is kept.";
}
