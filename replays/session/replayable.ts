// The part of a session that today's code can still play, for replaying, resuming and exporting it.

import type { Game } from "../../games/core/game.ts";
import { errorPlace, reproduceCrash } from "./crash.ts";
import { Cursor } from "./cursor.ts";
import { SessionEngine } from "./engine.ts";
import { GameError } from "./errors.ts";
import { hasCrashed, type Log, rowsOf } from "./log.ts";
import { changeText } from "./rerun.ts";
import { thrownText } from "./stack.ts";
import { type Mismatch, throwIfMismatch } from "./verify.ts";

export interface Replayable {
  game: Game;
  /** The whole log if no step differs. Otherwise its steps before `mismatch`, with no result. */
  log: Log;
  /** The first difference from the recording. Absent only if the session verifies. */
  mismatch?: Mismatch;
}

/** A mismatch in one of these fields leaves not even the set-up to show. */
const UNPLAYABLE = ["options", "seats", "error"];

/**
 * Returns as much of `log` as `game` plays as it was recorded. If `game` has another version of the
 * rules, the session does not verify even if every step is the same. `found` is what `verify`
 * gives.
 */
export function replayable(game: Game, log: Log, found: Mismatch | undefined): Replayable {
  if (found) {
    if (UNPLAYABLE.includes(found.field)) throwIfMismatch(found);
    const steps = Math.max(0, Math.min(found.step, log.steps) - 1);
    return { game, log: firstSteps(log, steps), mismatch: found };
  }
  if (game.rules === log.rules) return { game, log };
  const mismatch = { step: log.steps, field: "rules", expected: game.rules, found: log.rules };
  return { game, log, mismatch };
}

/** Returns a copy of `log` that is unfinished after `steps` steps. */
export function firstSteps(log: Log, steps: number): Log {
  const { scores: _scores, error: _error, notes, ...rest } = log;
  return {
    ...rest,
    steps,
    ending: null,
    score: null,
    stopped: null,
    inputs: rowsOf(log.inputs, 0, steps),
    draws: rowsOf(log.draws, 0, steps),
    checkpoints: rowsOf(log.checkpoints, 0, steps),
    ...notes && { notes: rowsOf(notes, 0, steps) },
  };
}

/** Describes the first difference, with the recorded value first. */
export function differenceText({ step, field, expected, found }: Mismatch): string {
  if (field === "rules") {
    return `It does not verify: it was played under version ${found} of the rules, and is run ` +
      `here under version ${expected}. No step differs.`;
  }
  const change = field === "input" && expected !== null
    ? `the answer ${JSON.stringify(found)} is not ${expected}`
    : field === "game"
    ? `the game now crashes: ${found}`
    : changeText({ field, old: found, new: expected });
  return `It does not verify. The first difference is at step ${step}: ${change}`
    .replace(/[^.!?]$/, "$&.");
}

/** What a replay runs into after its last step. */
export interface ReplayStop {
  /** A word for the timeline. */
  mark: "differs" | "crashes" | "mended" | "failed";
  /** What happens there, in a sentence or two. */
  text: string;
  /** The error, if the game throws there today. */
  crash?: GameError;
}

/**
 * Returns the difference, crash or bot's failure at which a replay of `whole` stops, or undefined
 * if it simply reaches the session's last step.
 */
export function replayStop(
  { game, log, mismatch }: Replayable,
  whole: Log,
): ReplayStop | undefined {
  const crash = mismatch?.field === "game"
    ? crashBefore(game, whole, mismatch.step)
    : reproduceCrash(game, log);
  if (mismatch) return { mark: "differs", text: differenceText(mismatch), crash };
  if (!log.error) return;
  const { message } = log.error, place = errorPlace(log.error);
  if (!hasCrashed(log)) return { mark: "failed", text: `A bot failed ${place}: ${message}` };
  return crash
    ? { mark: "crashes", text: `The game crashes ${place}: ${thrownText(crash.cause)}`, crash }
    : { mark: "mended", text: `The game no longer crashes ${place}. It threw: ${message}` };
}

function crashBefore(game: Game, log: Log, step: number): GameError | undefined {
  try {
    new Cursor(game, log, new SessionEngine(game, log)).seek(step);
  } catch (error) {
    if (error instanceof GameError) return error;
    throw error;
  }
}
