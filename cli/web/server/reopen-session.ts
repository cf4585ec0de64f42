// Rebuilds a stored session a slice at a time, so that a long one holds up no other game.

import { type Game, gameWithRules } from "../../../games/core/game.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import { restore } from "../../../replays/session/restore.ts";
import { verifyInBatches } from "../../../replays/session/verify.ts";
import type { Work } from "../../../replays/session/work.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { loadInSlices } from "../../../replays/store/sessions/load-in-slices.ts";
import { DisconnectError } from "./socket.ts";

const BATCH_STEPS = 1000;

/**
 * Returns the session, and the total duration of its ticks apart from those inherited from a
 * parent. Throws unless it exists, is of the game `latest`, and verifies.
 */
export function* reopenSession(
  db: Database,
  latest: Game,
  id: string,
): Work<{ session: SessionEngine; ticksMs: number }> {
  const log = yield* loadInSlices(db, id);
  if (log?.game !== latest.id) throw new DisconnectError("That game is not on this server.");
  const game = gameWithRules(latest, log.rules);
  if (yield* verifyInBatches(game, log)) {
    throw new DisconnectError("That game no longer plays as it was stored.");
  }
  const session = new SessionEngine(game, log);
  let ticksMs = 0;
  for (const cursor = new Cursor(game, log, session); !cursor.atEnd; cursor.forward()) {
    const { ask, steps } = session;
    if (ask.kind === "tick" && steps >= (log.parentStep ?? 0)) ticksMs += ask.micros / 1000;
    if (steps % BATCH_STEPS === 0) yield;
  }
  return { session: restore(game, log, session), ticksMs };
}
