import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { BadInput, Cursor } from "./cursor.ts";
import { SessionEngine } from "./engine.ts";
import { GameError, VerificationError } from "./errors.ts";
import {
  type CheckpointRow,
  describeDraw,
  type DrawRow,
  type Log,
  type Row,
  STEP_CAP,
} from "./log.ts";
import { finish, type Work } from "./work.ts";

/** The first place where a session differs from what its seed, options and inputs give. */
export interface Mismatch {
  /** The step: 0 for the set-up, n for the nth input. */
  readonly step: number;
  /** What differs, such as `draw roll`, `checkpoint high`, `input` or `score`. */
  readonly field: string;
  /** What running the game again gives. Null stands for nothing. */
  readonly expected: string | number | null;
  /** What the session holds. Null stands for nothing. */
  readonly found: string | number | null;
}

export function describeMismatch({ step, field, expected, found }: Mismatch): string {
  return `step ${step}, ${field}: expected ${expected ?? "none"}, found ${found ?? "none"}`;
}

export function requireMatch(mismatch: Mismatch | undefined): void {
  if (mismatch) throw new VerificationError(`it does not verify: ${describeMismatch(mismatch)}`);
}

export function requireVerified(game: Game, log: Log): void {
  requireMatch(verify(game, log));
}

/** Runs `log` again and compares every draw, every checkpoint and the outcome. */
export function verify(game: Game, log: Log): Mismatch | undefined {
  return finish(verifying(game, log));
}

/** Comparing as it goes keeps a false claim of millions of steps cheap to refuse. */
const STRIDE = 1000;

/** As {@link verify}, in strides. */
export function* verifying(game: Game, log: Log): Work<Mismatch | undefined> {
  let cursor: Cursor;
  try {
    cursor = new Cursor(game, log, new SessionEngine(game, log));
  } catch (error) {
    return failure(error);
  }
  const replay = cursor.session.log;
  const [expected, found] = [replay, log].map(({ seats }) => seats?.length ?? null);
  if (expected !== found) return { step: 0, field: "seats", expected, found };
  const draws = comparer(replay.draws, log.draws, compareDraws);
  const checkpoints = comparer(replay.checkpoints, log.checkpoints, compareCheckpoints);
  while (true) {
    let stop: Mismatch | undefined;
    try {
      cursor.seek(cursor.step + STRIDE);
    } catch (error) {
      stop = failure(error);
    }
    const done = !stop && cursor.atEnd;
    const upTo = done ? Infinity : cursor.step;
    // Within a step the order is that of cause and effect, and the sort keeps it.
    const [first] = [draws(upTo), done ? compareEnds(cursor.session, log) : stop, checkpoints(upTo)]
      .filter((mismatch) => mismatch !== undefined).sort((a, b) => a.step - b.step);
    if (first || done) return first;
    yield cursor.step / log.steps;
  }
}

function failure(error: unknown): Mismatch {
  if (error instanceof BadInput) {
    return { step: error.step, field: "input", expected: error.expected, found: error.found };
  }
  if (!(error instanceof InputError) || error instanceof WorkLimitError) throw error;
  const [step, field] = error instanceof GameError ? [error.step, "game"] : [0, "options"];
  return { step, field, expected: "no error", found: messageOf(error.cause) };
}

/** Compares two growing lists of rows, going on from where the last call stopped. */
function comparer<T extends Row>(
  expected: T[],
  found: T[],
  compare: (step: number, expected?: T, found?: T) => Mismatch | undefined,
): (upTo: number) => Mismatch | undefined {
  let i = 0;
  return (upTo) => {
    for (; i < expected.length || (i < found.length && found[i][0] <= upTo); i++) {
      const a: T | undefined = expected[i], b: T | undefined = found[i];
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

/** A field as it would be stored: JSON has no NaN or infinity, and writes null for them. */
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
      const expected = fieldOf(a, name), found = fieldOf(b, name);
      if (expected !== found) return { step, field: `checkpoint ${name}`, expected, found };
    }
  }
  if (!a || !b) {
    const [expected, found] = [a, b].map((row) => row ? quote(row[1]) : null);
    return { step, field: "checkpoint", expected, found };
  }
}

function compareEnds(session: SessionEngine, log: Log): Mismatch | undefined {
  const replay = session.log, step = replay.steps;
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
  // Nothing can prove why a seat forfeited, but only the one whose turn it was can have done so.
  if (!session.outcome && log.stopped !== null && log.stopped !== STEP_CAP) {
    session.forfeit(log.stopped);
  }
  const [expected, found] = [replay, log].map(({ scores }) => scores?.join(" ") ?? null);
  if (expected !== found) return { step, field: "scores", expected, found };
  const late = log.inputs.find((row) => row[0] > step);
  return late && { step: late[0], field: "input", expected: null, found: late[1] };
}
