import { InputError, messageOf, quote, withErrorPlace } from "../../games/core/errors.ts";
import { type Game, hasSeats } from "../../games/core/game.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { BadInput, Cursor } from "./cursor.ts";
import { SessionEngine } from "./engine.ts";
import { GameError, VerificationError } from "./errors.ts";
import {
  type CheckpointRow,
  describeDraw,
  type DrawRow,
  GAME_THREW,
  isDecided,
  type Log,
  type Row,
  STEP_CAP,
} from "./log.ts";
import { runToEnd, type Work } from "./work.ts";

/** The first difference between a session's log and the result of running its game again. */
export interface Mismatch {
  /** The step: 0 for the set-up, n for the nth input. */
  readonly step: number;
  /** What differs, such as `draw roll`, `checkpoint high`, `input` or `score`. */
  readonly field: string;
  /** The value that running the game again gives, or null if it gives none. */
  readonly expected: string | number | null;
  /** The value in the session's log, or null if the log has none. */
  readonly found: string | number | null;
}

export function describeMismatch({ step, field, expected, found }: Mismatch): string {
  return `step ${step}, ${field}: expected ${expected ?? "none"}, found ${found ?? "none"}`;
}

/** The message of every error that a mismatch causes. */
export function notVerified(mismatch: Mismatch): string {
  return `it does not verify: ${describeMismatch(mismatch)}`;
}

export function throwIfMismatch(mismatch: Mismatch | undefined): void {
  if (mismatch) throw new VerificationError(notVerified(mismatch));
}

export function requireVerified(game: Game, log: Log): void {
  throwIfMismatch(verify(game, log));
}

/**
 * Runs the game again and compares every draw, every checkpoint and the outcome with `log`. Returns
 * the first mismatch, or undefined if there is none.
 */
export function verify(game: Game, log: Log): Mismatch | undefined {
  return runToEnd(verifyInBatches(game, log));
}

/**
 * The number of steps that are played between comparisons. Comparing in batches means that a false
 * log that claims millions of steps is rejected early.
 */
const BATCH_STEPS = 1000;

/** Like {@link verify}, but yields its progress after each batch of steps. */
export function* verifyInBatches(game: Game, log: Log): Work<Mismatch | undefined> {
  if (log.error?.source === "start") return compareUnstarted(game, log);
  let cursor: Cursor;
  try {
    cursor = new Cursor(game, log, new SessionEngine(game, log));
  } catch (error) {
    return mismatchFromError(error);
  }
  const replay = cursor.session.log;
  const [expected, found] = [replay, log].map(({ seats }) => seats?.length ?? null);
  if (expected !== found) return { step: 0, field: "seats", expected, found };
  const draws = rowComparer(replay.draws, log.draws, compareDraws);
  const checkpoints = rowComparer(replay.checkpoints, log.checkpoints, compareCheckpoints);
  while (true) {
    let failure: Mismatch | undefined;
    try {
      cursor.seek(cursor.step + BATCH_STEPS);
    } catch (error) {
      failure = mismatchFromError(error);
    }
    const done = !failure && cursor.atEnd;
    const upTo = done ? Infinity : cursor.step;
    // These are listed in the order in which they happen within a step, and the sort is stable.
    const [first] = [
      draws(upTo),
      done ? compareEnds(cursor.session, log) : failure,
      checkpoints(upTo),
    ]
      .filter((mismatch) => mismatch !== undefined).sort((a, b) => a.step - b.step);
    if (first || done) return first;
    yield cursor.step / log.steps;
  }
}

/**
 * A session whose set-up crashed has only its header to check. Like any other crash, that one takes
 * no part in verifying.
 */
function compareUnstarted(game: Game, log: Log): Mismatch | undefined {
  try {
    withErrorPlace(game.id, () => game.options(log.options));
  } catch (error) {
    return mismatchFromError(error);
  }
  const seats = hasSeats(game) ? game.seats : null;
  const found = log.seats?.length ?? null;
  if (seats !== found) return { step: 0, field: "seats", expected: seats, found };
  const rows = log.inputs.length + log.draws.length + log.checkpoints.length;
  if (log.steps === 0 && rows === 0 && log.score === null && !isDecided(log)) return;
  return { step: 0, field: "error", expected: "no play after a crash in set-up", found: "play" };
}

/**
 * Converts an error from running the game into a mismatch. Rethrows a `WorkLimitError`, and any
 * error that is not an `InputError`.
 */
function mismatchFromError(error: unknown): Mismatch {
  if (error instanceof BadInput) {
    return { step: error.step, field: "input", expected: error.expected, found: error.found };
  }
  if (!(error instanceof InputError) || error instanceof WorkLimitError) throw error;
  const [step, field] = error instanceof GameError ? [error.step, "game"] : [0, "options"];
  return { step, field, expected: "no error", found: messageOf(error.cause) };
}

/**
 * Returns a function that compares two lists of rows up to a given step. `expected` may grow
 * between calls, and each call resumes where the previous one stopped.
 */
function rowComparer<T extends Row>(
  expected: T[],
  found: T[],
  compare: (step: number, expected?: T, found?: T) => Mismatch | undefined,
): (upTo: number) => Mismatch | undefined {
  let i = 0;
  return (upTo) => {
    for (; i < expected.length || (i < found.length && found[i][0] <= upTo); i++) {
      const a: T | undefined = expected[i];
      const b: T | undefined = found[i];
      const step = Math.min(a?.[0] ?? Infinity, b?.[0] ?? Infinity);
      const mismatch = compare(
        step,
        a?.[0] === step ? a : undefined,
        b?.[0] === step ? b : undefined,
      );
      if (mismatch) return mismatch;
    }
  };
}

function compareDraws(step: number, a?: DrawRow, b?: DrawRow): Mismatch | undefined {
  if (a && b && a[2] === b[2] && a[3] === b[3] && a[4] === b[4]) {
    if (a[5] !== b[5]) return { step, field: `draw ${a[2]}`, expected: a[5], found: b[5] };
    if (a[1] !== b[1]) return { step, field: `draw ${a[2]} order`, expected: a[1], found: b[1] };
    return;
  }
  const [expected, found] = [a, b].map((draw) => draw ? describeDraw(draw) : null);
  return { step, field: `draw ${(a ?? b)![2]}`, expected, found };
}

/** Returns a checkpoint field as it would be stored: JSON writes null for NaN and infinity. */
function fieldOf(row: CheckpointRow | undefined, name: string): number | null {
  const value = row?.[1] && Object.hasOwn(row[1], name) ? row[1][name] : null;
  return typeof value === "number" && !Number.isFinite(value) ? null : value ?? null;
}

function compareCheckpoints(
  step: number,
  a?: CheckpointRow,
  b?: CheckpointRow,
): Mismatch | undefined {
  for (const row of [a, b]) {
    for (const name in row?.[1]) {
      if (a?.[1]?.[name] === b?.[1]?.[name]) continue;
      const expected = fieldOf(a, name);
      const found = fieldOf(b, name);
      if (expected !== found) return { step, field: `checkpoint ${name}`, expected, found };
    }
  }
  if (!a || !b) {
    const [expected, found] = [a, b].map((row) => row ? quote(row[1]) : null);
    return { step, field: "checkpoint", expected, found };
  }
}

function compareEnds(session: SessionEngine, log: Log): Mismatch | undefined {
  const replay = session.log;
  const step = replay.steps;
  if (step < log.steps) {
    return {
      step,
      field: "ending",
      expected: replay.ending,
      found: `play until step ${log.steps}`,
    };
  }
  for (const field of ["steps", "ending", "score"] as const) {
    if (replay[field] !== log[field]) {
      return { step, field, expected: replay[field], found: log[field] };
    }
  }
  // The reason for a forfeit cannot be verified, but the scores must be those that it gives. A game
  // that throws is no seat's fault, so it decides nothing.
  const isUndecided = log.stopped === STEP_CAP || (log.stopped === GAME_THREW && !log.scores);
  if (!session.outcome && log.stopped !== null && !isUndecided) {
    session.repeatForfeit(log.stopped, log.scores);
  }
  const [expected, found] = [replay, log].map(({ scores }) => scores?.join(" ") ?? null);
  if (expected !== found) return { step, field: "scores", expected, found };
  const extraInput = log.inputs.find((row) => row[0] > step);
  return extraInput &&
    { step: extraInput[0], field: "input", expected: null, found: extraInput[1] };
}
