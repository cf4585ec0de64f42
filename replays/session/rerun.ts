// Plays a session's answers under today's game, and says what has changed.

import { InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { crashedSession, drawAll } from "./crash.ts";
import { BadInput, Cursor } from "./cursor.ts";
import { SessionEngine } from "./engine.ts";
import { GameError } from "./errors.ts";
import {
  describeDraw,
  type DrawRow,
  endingName,
  GAME_THREW,
  hasCrashed,
  type Log,
  type Row,
  rowsOf,
  type Summary,
} from "./log.ts";
import { runToEnd, type Work } from "./work.ts";

/** One value that has changed. Null stands for no value. */
export interface Change {
  /** Such as `draw roll`, `checkpoint food`, `ending` or `score`. */
  field: string;
  old: string | number | null;
  new: string | number | null;
}

/** An answer that the game no longer takes. At step 0, it is the options that it does not take. */
export interface Misfit {
  step: number;
  /** Null at step 0, and for an idle tick. */
  answer: string | null;
  reason: string;
}

export interface Rerun {
  /** Today's session, after the last answer that fits. Absent if the options are refused. */
  session?: SessionEngine;
  /** The first step, among those that were played, at which any value differs. */
  difference?: { step: number; changes: Change[] };
  misfit?: Misfit;
  /** What the game throws today, in a step or while drawing. */
  crash?: GameError;
  /** How many answers are left over because the game now ends sooner. */
  unplayed: number;
}

export type Result = Pick<Summary, "steps" | "ending" | "score" | "scores" | "stopped" | "error">;

const BATCH_STEPS = 1000;

/**
 * Plays the answers of `old` under `game`, whichever version of the rules `old` names. Play goes on
 * past a difference for as long as the answers fit, and includes the answer that once crashed the
 * game. The last picture is drawn. Throws only a `WorkLimitError`.
 */
export function rerun(game: Game, old: Log): Rerun {
  return runToEnd(rerunInBatches(game, old));
}

/**
 * Like {@link rerun}, but yields its progress after each batch of steps. With `drawsEachStep`, a
 * crash in any picture that a player would see is found too, which takes many times as long.
 */
export function* rerunInBatches(game: Game, old: Log, drawsEachStep = false): Work<Rerun> {
  let session: SessionEngine | undefined;
  let misfit: Misfit | undefined;
  let crash: GameError | undefined;
  try {
    session = new SessionEngine(game, old);
    misfit = yield* playAnswers(session, old, drawsEachStep);
    drawAll(session);
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof WorkLimitError) throw error;
    if (!(error instanceof GameError)) return { misfit: refusedOptions(error), unplayed: 0 };
    crash = error;
    session ??= crashedSession(error)!;
  }
  const answers = old.steps + (fatalAnswer(old) === null ? 0 : 1);
  const unplayed = session.outcome ? answers - session.steps : 0;
  const difference = firstDifference(old, session.log, !misfit && !crash);
  return { session, difference, misfit, crash, unplayed };
}

export function refusedOptions({ message }: InputError): Misfit {
  return { step: 0, answer: null, reason: message };
}

/** Returns the answer that crashed the game, or null if none did. */
export function fatalAnswer({ error }: Log): string | null {
  return error?.source === "step" ? error.input : null;
}

/**
 * Plays every answer, and repeats a forfeit or a stop. Returns the first answer that does not fit.
 */
function* playAnswers(
  session: SessionEngine,
  old: Log,
  drawsEachStep: boolean,
): Work<Misfit | undefined> {
  try {
    for (const cursor = new Cursor(session.game, old, session); !cursor.atEnd;) {
      if (drawsEachStep) session.frame(session.ask.seat);
      cursor.forward();
      if (cursor.step % BATCH_STEPS === 0) yield cursor.step / old.steps;
    }
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    return misfitOf(session, error.found);
  }
  if (session.outcome) return;
  const fatal = fatalAnswer(old);
  if (fatal !== null) return session.answer(fatal) && misfitOf(session, fatal);
  if (old.stopped === null) return;
  if (old.scores) session.repeatForfeit(old.stopped, old.scores);
  else if (!old.error || old.stopped !== GAME_THREW) session.stop(old.stopped);
}

function misfitOf(session: SessionEngine, answer: string | null): Misfit {
  const step = session.steps + 1;
  if (answer === null) return { step, answer, reason: `The game now asks: ${session.ask.prompt}` };
  const input = session.read(answer);
  const reason = typeof input === "string" ? `It now means ${quote(input)}.` : input.refused;
  return { step, answer, reason };
}

/** Compares the steps that both logs have. `isWhole` says whether today's play has a result too. */
function firstDifference(old: Log, now: Log, isWhole: boolean): Rerun["difference"] {
  const seats = changed("seats", old.seats?.length, now.seats?.length);
  if (seats.length) return { step: 0, changes: seats };
  // A set-up that crashed leaves no rows to compare.
  const isStarted = [old, now].every(({ error }) => error?.source !== "start");
  const last = isStarted ? Math.min(old.steps, now.steps) : -1;
  const ends = isWhole && now.steps <= old.steps ? resultChanges(old, now) : [];
  const step = Math.min(
    firstUnlikeStep(old.draws, now.draws, (a, b) => a.every((value, i) => value === b[i])),
    firstUnlikeStep(old.checkpoints, now.checkpoints, (a, b) => !stateChanges(a[1], b[1]).length),
    ends.length ? now.steps : Infinity,
  );
  if (step <= last) {
    const [before, after] = [old, now].map((log) => rowsOf(log.checkpoints, step)[0]?.[1]);
    const endChanges = step === now.steps ? ends : [];
    // A real-time game has a checkpoint where it ends, so a moved end is change enough.
    const states = (before && after) || !endChanges.length ? stateChanges(before, after) : [];
    const draws = drawChange(rowsOf(old.draws, step), rowsOf(now.draws, step));
    return { step, changes: [...draws, ...states, ...endChanges] };
  }
  if (isWhole && old.error && hasCrashed(old)) {
    return { step: old.error.step, changes: changed("crash", old.error.message, null) };
  }
}

function firstUnlikeStep<T extends Row>(a: T[], b: T[], isSame: (a: T, b: T) => boolean): number {
  let i = 0;
  while (i < a.length && i < b.length && a[i][0] === b[i][0] && isSame(a[i], b[i])) i++;
  return Math.min(a[i]?.[0] ?? Infinity, b[i]?.[0] ?? Infinity);
}

/**
 * Returns the change, if there is one. Values are compared as they are stored, which is as JSON.
 */
function changed(field: string, old: Change["old"] = null, now: Change["new"] = null): Change[] {
  return old === now || JSON.stringify(old) === JSON.stringify(now)
    ? []
    : [{ field, old, new: now }];
}

function stateChanges(old: Record<string, number> = {}, now: typeof old = {}): Change[] {
  const valueIn = (state: typeof old, name: string): number | null =>
    Object.hasOwn(state, name) ? state[name] : null;
  return Object.keys({ ...old, ...now })
    .flatMap((name) => changed(`checkpoint ${name}`, valueIn(old, name), valueIn(now, name)));
}

/** Returns the first of a step's draws that differs. Those after it usually follow from it. */
function drawChange(old: DrawRow[], now: DrawRow[]): Change[] {
  for (let i = 0; i < Math.max(old.length, now.length); i++) {
    const [a, b] = [old[i], now[i]].map((draw) => draw && describeDraw(draw));
    if (a !== b) return changed(`draw ${(old[i] ?? now[i])[2]}`, a, b);
  }
  return [];
}

/** Returns the changes in the ending and the score, as they are at today's last step. */
function resultChanges(old: Log, now: Log): Change[] {
  const before: Partial<Log> = old.steps === now.steps ? old : {};
  return [
    ...changed("ending", before.ending, now.ending),
    ...old.seats
      ? changed("scores", before.scores?.join(" "), now.scores?.join(" "))
      : changed("score", before.score, now.score),
  ];
}

/**
 * Describes how a session ended, as in `won, score 30`. Two results are alike if their texts are.
 */
export function resultText(result: Result): string {
  const ending = endingName(result);
  if (ending === null) return result.error && hasCrashed(result) ? "a crash" : "unfinished";
  const { score, scores } = result;
  return `${ending}, ${scores ? `scores ${scores.join(" and ")}` : `score ${score}`}`;
}

export function changeText({ field, old, new: now }: Change): string {
  if (field === "crash") return `it no longer crashes with ${quote(old)}`;
  // A draw whose range has changed is described with its label, which `field` has already.
  const label = `${field.replace(/^draw /, "")}=`;
  const [before, after] = [old, now].map((value) => String(value ?? "none").replace(label, ""));
  return `${field} was ${before}, and is now ${after}`;
}

export function misfitText({ step, answer, reason }: Misfit): string {
  if (step === 0) return `The options no longer fit: ${reason}`;
  const what = answer === null ? "an idle tick" : `the answer ${quote(answer)}`;
  return `At step ${step}, ${what} no longer fits. ${reason}`;
}

/** Says in one line what has changed, or that nothing has. A crash is left to the caller. */
export function rerunText({ difference, misfit, unplayed, session }: Rerun): string {
  const first = difference?.changes.slice(0, 1).map(changeText);
  return [
    difference && `Step ${difference.step} is the first to differ: ${first}.`,
    misfit && misfitText(misfit),
    unplayed > 0 && `The game now ends at step ${session!.steps}.`,
  ].filter(Boolean).join(" ") || "No step differs.";
}
