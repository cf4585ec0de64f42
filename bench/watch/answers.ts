// Treats a log as a list of answers, which ends with any answer that crashed the game.

import { hasCrashed, type Log, rowsOf } from "../../replays/session/log.ts";
import { fatalAnswer } from "../../replays/session/rerun.ts";

export function answerCount(log: Log): number {
  return log.steps + (fatalAnswer(log) === null ? 0 : 1);
}

/**
 * Returns a copy of `log` with at most `count` answers. It leaves out a bot's failure, so that the
 * bot is asked again.
 */
export function firstAnswers(log: Log, count = Infinity): Log {
  const isWhole = count >= answerCount(log);
  const hasEnded = isWhole && log.ending !== null;
  const steps = Math.min(count, log.steps);
  return {
    ...log,
    steps,
    inputs: rowsOf(log.inputs, 0, steps),
    draws: rowsOf(log.draws, 0, steps),
    checkpoints: rowsOf(log.checkpoints, 0, steps),
    stopped: null,
    error: isWhole && hasCrashed(log) ? log.error : undefined,
    ...!hasEnded && { ending: null, score: null, scores: undefined },
  };
}

/** Whether `log` has the seed of `start`, and begins with all of its answers. */
export function startsWith(log: Log, start: Log): boolean {
  if (log === start) return true;
  const count = answerCount(start);
  if (log.seed !== start.seed || answerCount(log) < count) return false;
  const [ours, theirs] = [log, start].map((each) => answerRows(each, count));
  return ours.length === theirs.length &&
    ours.every(([step, input], i) => step === theirs[i][0] && input === theirs[i][1]);
}

function answerRows(log: Log, count: number): Log["inputs"] {
  const rows = rowsOf(log.inputs, 1, count);
  const fatal = fatalAnswer(log);
  return fatal === null || log.steps >= count ? rows : [...rows, [log.steps + 1, fatal, null]];
}
