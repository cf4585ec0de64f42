// Tells a session that is being played from one that was left. Whatever plays a session holds its
// lock, at a terminal and on a server alike.

import { canContinue, hasCrashed, isDecided, type Summary } from "../../session/log.ts";
import type { Database } from "../db/database.ts";
import { isLocked } from "./locks.ts";

/** The value of `stopped` for a single-player session that its owner has given up. */
export const GIVEN_UP = "given_up";

/**
 * Where a session stands. `crashed` means that the game's own code threw. `stopped` is any other
 * stop before the end, such as a step cap or a bot's failure.
 */
export type Status = "finished" | "playing" | "left" | "given_up" | "crashed" | "stopped";

export function statusOf(db: Database, session: Summary): Status {
  if (isDecided(session)) return "finished";
  if (canContinue(session) && isLocked(db, session.id)) return "playing";
  if (hasCrashed(session)) return "crashed";
  if (session.stopped === null) return "left";
  return session.stopped === GIVEN_UP ? "given_up" : "stopped";
}
