// Copies of a session, whose draws may go on from another seed.

import { InputError } from "../../games/core/errors.ts";
import { branch } from "./cursor.ts";
import type { SessionEngine } from "./engine.ts";
import type { Seat } from "./header.ts";
import { indexAfter, type Log } from "./log.ts";

/** A copy of the first `step` steps. With a `seed`, the draws after those steps come from that. */
export function fork<View>(
  { game, log, reseeds: earlier }: SessionEngine<View>,
  step: number,
  seed: number | undefined,
): SessionEngine<View> {
  const reseeds = earlier.filter((reseed) => reseed.step <= step);
  if (seed !== undefined) reseeds.push({ step, draws: indexAfter(log.draws, step), seed });
  // A program plays the fork, so it must not count for the account of whoever played the original.
  const guest = ({ player }: Seat): Seat => ({ origin: "library", player, city: null });
  const who = { ...guest(log), seats: log.seats?.map(guest) };
  return branch(game, log, step, who, reseeds) as SessionEngine<View>;
}

/** A stored session is one seed and its inputs, which would not give a reseeded fork again. */
export function storableLog({ log, reseeds }: SessionEngine): Log {
  if (reseeds.length === 0) return log;
  throw new InputError(
    `a fork with a seed of its own (after step ${reseeds[0].step}) cannot be saved or recorded, ` +
      "since a stored session has one seed; a fork without a seed can",
  );
}
