// Finds the game for a session that may no longer verify.

import { withErrorPlace } from "../../games/core/errors.ts";
import { VerificationError } from "../../replays/session/errors.ts";
import type { Log } from "../../replays/session/log.ts";
import { type Replayable, replayable } from "../../replays/session/replayable.ts";
import { notVerified, verifyInBatches } from "../../replays/session/verify.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { LongTask } from "../process/long-task.ts";
import { gameFinder } from "./games.ts";

/**
 * Returns as much of a session as its game still plays. If the game no longer has the session's
 * version of the rules, the latest version is used. `name` is the session's name in messages.
 */
export async function replayablePart(
  flags: SessionFlags,
  name: string,
  log: Log,
): Promise<Replayable> {
  const find = await gameFinder(flags);
  const game = withErrorPlace(name, () => find(log, { orLatest: true }));
  using task = new LongTask(1, "sessions verified");
  const mismatch = await task.runItem(verifyInBatches(game, log));
  return withErrorPlace(name, () => replayable(game, log, mismatch));
}

/** Throws if `step`, the value of `flag`, is not before the session's first difference. */
export function requireStepPlays(
  name: string,
  { log, mismatch }: Replayable,
  flag: string,
  step: number,
): void {
  if (!mismatch || step <= log.steps) return;
  throw new VerificationError(
    `${name}: ${notVerified(mismatch)}. Give ${flag} a step from 0 to ${log.steps}.`,
  );
}
