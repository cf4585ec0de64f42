// Checks one game for faults by playing the same answers several times and comparing the runs.

import { type Ask, readAnswer } from "../../games/core/ask.ts";
import { messageOf, quote } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { GameError } from "../../replays/session/errors.ts";
import type { Header } from "../../replays/session/header.ts";
import { rowsOf } from "../../replays/session/log.ts";
import { gameStack, type StackFrame } from "../../replays/session/stack.ts";
import { askProblem, keyWarnings, plainJson, targetsProblem } from "./contract.ts";
import { DrawLimitError, limitDraws } from "./draw-limit.ts";
import { isStringArray } from "./fields.ts";
import { describeCall, type ForbiddenCall, interceptForbiddenCalls } from "./forbidden-calls.ts";
import { progress } from "./progress.ts";

class Fault extends Error {
  constructor(
    readonly kind:
      | "exception"
      | "endless"
      | "invalid_draw"
      | "invalid_ask"
      | "invalid_view"
      | "nondeterminism"
      | "shared_state"
      | "impure_view",
    readonly step: number,
    message: string,
    /** Where in the game's files it happened, if that is known. */
    readonly frames: StackFrame[] = [],
  ) {
    super(message);
  }
}

/** The observable state of a run after one step, keyed by the name that messages give each part. */
type Snapshot = Record<string, string>;

/** Returns the next answer, or undefined to stop. */
export type AnswerSource = (ask: Ask) => string | undefined;

/** Returns a source that gives `texts` in order, and then stops. */
export function fixedAnswers(texts: readonly string[]): AnswerSource {
  let next = 0;
  return () => texts[next++];
}

export interface FaultReport {
  /** Every answer that was typed, including refused ones. */
  typed: string[];
  fault?: Pick<Fault, "kind" | "step" | "message"> & { frames?: StackFrame[] };
  /** The snapshot of each step, with views and frames. Empty if {@link findFault} found a fault. */
  snapshots: Snapshot[];
  warnings: string[];
  /** A forbidden call that the module made as it loaded. Only a worker looks for one. */
  callAtLoad?: ForbiddenCall;
}

/**
 * Plays one game several times (with and without rendering, alone and interleaved with another run)
 * and reports the first fault or difference.
 */
export function findFault(game: Game, header: Header, source: AnswerSource): FaultReport {
  const typed: string[] = [];
  const warnings = new Set<string>();
  progress.send({ header });
  const forbiddenCalls: ForbiddenCall[] = [];
  using _interception = interceptForbiddenCalls(forbiddenCalls);

  const recordingSource = (session: SessionEngine): AnswerSource => (ask) => {
    const text = source(ask);
    if (text === undefined) return;
    progress.send({ index: typed.push(text) - 1, text, step: session.steps + 1 });
    return text;
  };

  function* run(rendering: boolean, first = false): Generator<Snapshot> {
    const replayed = fixedAnswers(typed);
    const draws = { count: 0 };
    const session = new SessionEngine(limitDraws(game, draws), header);
    if (first) requirePlain(session.log.options, "exception", 0, "the options are");
    const requireNoForbiddenCall = (snapshot: Snapshot): Snapshot => {
      const [call] = forbiddenCalls;
      if (!call) return snapshot;
      const message = `the game calls ${describeCall(call)}`;
      throw new Fault("nondeterminism", session.log.steps, message, call.site?.stack);
    };
    do {
      progress.heartbeat();
      draws.count = 0;
      // Validating every listed input is slow, and later runs must give the same asks anyway.
      if (first && !session.outcome) checkAsk(session, warnings);
      yield requireNoForbiddenCall({
        ...captureState(session),
        ...rendering && captureOutput(game, session),
      });
    } while (!session.outcome && advance(session, first ? recordingSource(session) : replayed));
    // Render once at the end of every run, since earlier rendering may have changed only the view.
    yield requireNoForbiddenCall(captureOutput(game, session));
  }

  try {
    const plain = [...run(false, true)];
    compare(plain, run(false), "shared_state", "differs on a second run with the same inputs");
    const snapshots = [...run(true)];
    compare(plain, snapshots, "impure_view", "differs once view() and render() have been called");
    compare(
      snapshots,
      interleave(run(true), run(false)),
      "shared_state",
      "differs beside another run",
    );
    return { typed, snapshots, warnings: [...warnings] };
  } catch (error) {
    return { typed, snapshots: [], warnings: [...warnings], fault: faultOf(error) };
  }
}

/**
 * Converts an error to a fault as plain data, which a worker can send. Rethrows an error that is
 * not the game's.
 */
export function faultOf(error: unknown): FaultReport["fault"] {
  if (error instanceof Fault) {
    return { kind: error.kind, step: error.step, message: error.message, frames: error.frames };
  }
  if (!(error instanceof GameError)) throw error;
  const badDraw = error.cause instanceof RangeError && /^(the|a) draw/.test(error.cause.message);
  const message = error.message.replace(/^.*?: /, "");
  if (error.cause instanceof DrawLimitError) return { kind: "endless", step: error.step, message };
  const kind = badDraw ? "invalid_draw" : "exception";
  return { kind, step: error.step, message, frames: gameStack(error.cause) };
}

/** Tries answers until one is accepted and played. Returns false if the source stops first. */
function advance(session: SessionEngine, source: AnswerSource): boolean {
  for (let text = source(session.ask); text !== undefined; text = source(session.ask)) {
    const input = callGame(session, session.steps + 1, () => readAnswer(session.ask, text));
    if (typeof input !== "string") {
      if (typeof input?.refused === "string") continue;
      const message = `parse(${quote(text)}) gives ${quote(input)}, not an input or { refused }`;
      throw new Fault("invalid_ask", session.log.steps, message);
    }
    if (session.read(input) !== input) {
      const message = `${quote(text)} is read as ${quote(input)}, which does not read as itself`;
      throw new Fault("invalid_ask", session.log.steps, message);
    }
    session.answer(input);
    return true;
  }
  return false;
}

/** Calls game code from outside the engine, and wraps what it throws in a GameError. */
function callGame<T>(session: SessionEngine, step: number, call: () => T): T {
  try {
    return call();
  } catch (cause) {
    if (cause instanceof GameError || cause instanceof WorkLimitError) throw cause;
    throw new GameError(session.game, step, cause);
  }
}

function checkAsk(session: SessionEngine, warnings: Set<string>): void {
  const problem = callGame(session, session.steps, () => askProblem(session.ask));
  if (problem) throw new Fault("invalid_ask", session.log.steps, problem);
  for (const warning of keyWarnings(session.ask)) warnings.add(warning);
}

function captureState(session: SessionEngine): Snapshot {
  const { steps, draws } = session.log;
  const ask = session.outcome ? undefined : session.ask;
  const checkpoint = session.checkpoint();
  for (const [name, value] of Object.entries(checkpoint ?? { result: checkpoint })) {
    if (!Number.isFinite(value)) {
      throw new Fault("invalid_view", steps, `checkpoint ${name} is ${quote(value)}, not a number`);
    }
  }
  const { score, scores } = session.log;
  if (scores && scores[0] !== score) {
    throw new Fault(
      "invalid_view",
      steps,
      `an outcome's score is seat 0's, ${scores[0]}, not ${score}`,
    );
  }
  return {
    "the draws": JSON.stringify(rowsOf(draws, steps).map((draw) => draw.slice(2))),
    "the checkpoint": JSON.stringify(checkpoint),
    "the outcome": JSON.stringify(session.outcome ?? null),
    "the ask": JSON.stringify(ask ?? null),
  };
}

function requirePlain(value: unknown, kind: Fault["kind"], step: number, what: string): string {
  try {
    return plainJson(value);
  } catch (error) {
    throw new Fault(kind, step, `${what} not plain JSON: ${messageOf(error)}`);
  }
}

/** Captures what the player sees or, in a game with seats, what a spectator and each seat see. */
function captureOutput(game: Game, session: SessionEngine): Snapshot {
  const output = captureSeatOutput(game, session);
  for (const seat of session.log.seats?.keys() ?? []) {
    try {
      for (const [part, text] of Object.entries(captureSeatOutput(game, session, seat))) {
        output[`${part} of seat ${seat}`] = text;
      }
    } catch (error) {
      if (error instanceof Fault) error.message = `for seat ${seat}, ${error.message}`;
      throw error;
    }
  }
  return output;
}

function captureSeatOutput(game: Game, session: SessionEngine, seat?: number): Snapshot {
  const step = session.log.steps;
  const json = (): string => requirePlain(session.view(seat), "invalid_view", step, "the view is");
  const view = json();
  const frame = session.frame(seat);
  requireFrame(frame, step);
  const picture = frame.join("\n");
  if (json() !== view || session.frame(seat).join("\n") !== picture) {
    throw new Fault(
      "impure_view",
      step,
      "view() or render() gives another result when called again",
    );
  }
  return {
    "the view": view,
    "the frame": picture,
    ...captureBrowserOutput(game, session, frame, seat),
  };
}

/** Captures the parts that only the browser shows: the narrow frame and the targets. */
function captureBrowserOutput(
  game: Game,
  session: SessionEngine,
  frame: Frame,
  seat?: number,
): Snapshot {
  const { steps } = session;
  const [narrow, targets] = callGame(session, steps, () =>
    [
      game.renderNarrow ? game.renderNarrow(session.view(seat)) : frame,
      game.targets ? game.targets(session.view(seat)) : [],
    ] as const);
  requireFrame(narrow, steps);
  const problem = targetsProblem(targets, frame) ?? targetsProblem(targets, narrow);
  if (problem) throw new Fault("invalid_view", steps, problem);
  return { "the narrow frame": narrow.join("\n"), "the targets": JSON.stringify(targets) };
}

function requireFrame(frame: Frame, step: number): void {
  if (isStringArray(frame)) return;
  throw new Fault("invalid_view", step, `a frame is an array of strings, not ${quote(frame)}`);
}

/** Yields from `run`, while stepping `other` in between, starting one step later. */
function* interleave(run: Iterable<Snapshot>, other: Iterator<Snapshot>): Generator<Snapshot> {
  let step = 0;
  for (const snapshot of run) {
    yield snapshot;
    if (step++ > 0) other.next();
  }
}

/** Throws a fault of `kind` at the first part of `first` that differs in `second`. */
export function compare(
  first: Snapshot[],
  second: Iterable<Snapshot>,
  kind: Fault["kind"],
  how: string,
): void {
  let step = 0;
  for (const snapshot of second) {
    for (const [part, expected] of Object.entries(first[step] ?? {})) {
      if (snapshot[part] === expected) continue;
      const found = snapshot[part] ?? "nothing";
      let from = 0;
      while (expected[from] === found[from]) from++;
      const [a, b] = [expected, found].map((text) => text.slice(Math.max(0, from - 30), from + 30));
      // The last snapshot is an extra one of the last step.
      throw new Fault(kind, Math.min(step, first.length - 2), `${part} ${how}: ${a}, then ${b}`);
    }
    step++;
  }
}
