// Rebuilding a session from its log.

import { type Game, underRules } from "../../games/core/game.ts";
import { Cursor } from "./cursor.ts";
import { SessionEngine } from "./engine.ts";
import type { Log } from "./log.ts";
import { requireVerified } from "./verify.ts";

/**
 * The session as it stands at the end of `log`. It does not check the log's draws or checkpoints,
 * which may even be missing. Given a `session` that has played the first steps, it goes on in that.
 */
export function restore(
  game: Game,
  log: Log,
  session = new SessionEngine(game, log),
): SessionEngine {
  new Cursor(game, log, session).seek(log.steps);
  // Stopping and forfeiting are not steps, so playing the steps has not repeated them.
  if (log.stopped !== null) {
    if (log.scores) session.forfeit(log.stopped);
    else session.stop(log.stopped);
  }
  return session;
}

/** As {@link restore}, under the version of the rules that `log` names. Throws unless it verifies. */
export function restoreVerified(latest: Game, log: Log): SessionEngine {
  const game = underRules(latest, log.rules);
  requireVerified(game, log);
  return restore(game, log);
}
