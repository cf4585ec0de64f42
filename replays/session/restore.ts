// Rebuilding a session from its log.

import { type Game, gameWithRules } from "../../games/core/game.ts";
import { crashedSession } from "./crash.ts";
import { Cursor } from "./cursor.ts";
import { SessionEngine } from "./engine.ts";
import type { Log } from "./log.ts";
import { requireVerified } from "./verify.ts";

/**
 * Plays the steps of `log` and returns the resulting session. The log's draws and checkpoints are
 * not checked, and may be missing. If `session` is given, it may have played the first steps
 * already, and the rest are played in it.
 */
export function restore(
  game: Game,
  log: Log,
  session = new SessionEngine(game, log),
): SessionEngine {
  new Cursor(game, log, session).seek(log.steps);
  // A stop or a forfeit is not a step, so it has to be applied separately.
  if (log.stopped !== null) {
    if (log.scores) session.repeatForfeit(log.stopped, log.scores);
    else session.stop(log.stopped);
  }
  copyAnnotations(log, session.log);
  return session;
}

/** Copies the error and the notes, which playing the steps again does not produce. */
function copyAnnotations({ error, notes }: Log, to: Log): void {
  if (error) to.error = error;
  if (notes) to.notes = [...notes];
}

/**
 * Like {@link restore}, but uses the version of the rules that `log` names, and throws if the log
 * does not verify.
 */
export function restoreVerified(latest: Game, log: Log): SessionEngine {
  const game = gameWithRules(latest, log.rules);
  requireVerified(game, log);
  try {
    return restore(game, log);
  } catch (error) {
    // A session whose set-up still crashes has no state, but its error can be read.
    const crashed = log.error?.source === "start" && crashedSession(error);
    if (!crashed) throw error;
    copyAnnotations(log, crashed.log);
    return crashed;
  }
}
