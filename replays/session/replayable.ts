// The part of a session that today's code can still play, for replaying, resuming and exporting it.

import type { Game } from "../../games/core/game.ts";
import { type Log, rowsOf } from "./log.ts";
import { type Mismatch, verify } from "./verify.ts";

export interface Replayable {
  game: Game;
  /** The whole log if it verifies. Otherwise its steps before `mismatch`, with no result. */
  log: Log;
  /** The first difference from the recording. Absent only if the session verifies. */
  mismatch?: Mismatch;
}

/**
 * Returns as much of `log` as `game` plays as it was recorded. If `game` has another version of the
 * rules, the session does not verify even if every step is the same.
 */
export function replayable(game: Game, log: Log, found = verify(game, log)): Replayable {
  if (found) return { game, log: firstSteps(log, lastMatchingStep(log, found)), mismatch: found };
  if (game.rules === log.rules) return { game, log };
  const mismatch = { step: log.steps, field: "rules", expected: game.rules, found: log.rules };
  return { game, log, mismatch };
}

function lastMatchingStep(log: Log, { step }: Mismatch): number {
  return Math.max(0, Math.min(step - 1, log.steps));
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

/** Describes the first difference in one sentence, with the recorded value first. */
export function differenceText({ step, field, expected, found }: Mismatch): string {
  if (field === "rules") {
    return `It was played under rules version ${found}, and is run here under ${expected}, ` +
      "so it is not verified. No step differs.";
  }
  const change = field === "input" && expected !== null
    ? `the answer ${JSON.stringify(found)} is no longer ${expected}`
    : field === "game"
    ? `the game now throws: ${found}`
    : field === "options"
    ? `its options are refused: ${found}`
    : `${field} was ${found ?? "none"}, and is now ${expected ?? "none"}`;
  return `It no longer verifies. The first difference is at step ${step}: ${change}.`;
}
