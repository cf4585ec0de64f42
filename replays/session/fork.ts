// Forking: copying a session, optionally with another seed for its later draws.

import { InputError } from "../../games/core/errors.ts";
import { branch } from "./cursor.ts";
import type { SessionEngine } from "./engine.ts";
import type { Seat } from "./header.ts";
import { indexAfter, type Log } from "./log.ts";

/**
 * Returns a copy of the first `step` steps. If `seed` is given, later draws come from that seed.
 */
export function fork<View>(
  { game, log, reseeds: earlier }: SessionEngine<View>,
  step: number,
  seed: number | undefined,
): SessionEngine<View> {
  const reseeds = earlier.filter((reseed) => reseed.step <= step);
  if (seed !== undefined) reseeds.push({ step, draws: indexAfter(log.draws, step), seed });
  // A program plays the fork, so the fork must not be credited to the original's players.
  const guest = ({ player }: Seat): Seat => ({ origin: "library", player, city: null });
  const init = { ...guest(log), seats: log.seats?.map(guest) };
  return branch(game, log, step, init, reseeds) as SessionEngine<View>;
}

/**
 * Returns the session's log for saving. Throws for a reseeded fork, because a stored session has
 * only one seed and so could not reproduce it.
 */
export function storableLog({ log, reseeds }: SessionEngine): Log {
  if (reseeds.length === 0) return log;
  throw new InputError(
    `a fork with a seed of its own (after step ${reseeds[0].step}) cannot be saved or recorded, ` +
      "since a stored session has one seed; a fork without a seed can",
  );
}
