import { type Ask, readAnswer } from "../../games/core/ask.ts";
import { messageOf, quote } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { GameError } from "../../replays/session/errors.ts";
import type { Header } from "../../replays/session/header.ts";
import { rowsOf } from "../../replays/session/log.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { askProblem, plainJson, targetsProblem } from "./contract.ts";
import { isStrings } from "./fields.ts";
import { Endless, limitDraws, progress } from "./endless.ts";
import { setTraps } from "./traps.ts";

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
  ) {
    super(message);
  }
}

/** What can be seen of a run after one step, by the name of each part. */
type Trace = Record<string, string>;

/** Gives the next thing to type, or nothing to stop. */
export type Typist = (ask: Ask) => string | undefined;

export function typing(texts: readonly string[]): Typist {
  let next = 0;
  return () => texts[next++];
}

export interface Examination {
  /** What was typed, refused answers included. */
  typed: string[];
  fault?: Pick<Fault, "kind" | "step" | "message">;
  /** Without a fault, all that was seen. */
  seen: Trace[];
}

/** Plays one game several times, in ways that must agree. */
export function examine(game: Game, header: Header, typist: Typist): Examination {
  const typed: string[] = [];
  progress.tell({ header });
  let call: string | undefined;
  using _traps = setTraps((name) => call ??= name);

  const noting = (session: SessionEngine): Typist => (ask) => {
    const text = typist(ask);
    if (text === undefined) return;
    progress.tell({ index: typed.push(text) - 1, text, step: session.steps + 1 });
    return text;
  };

  function* run(looking: boolean, first = false): Generator<Trace> {
    const again = typing(typed), draws = { count: 0 };
    const session = new SessionEngine(limitDraws(game, draws), header);
    if (first) requirePlain(session.log.options, "exception", 0, "the options are");
    const untrapped = (trace: Trace): Trace => {
      if (call) throw new Fault("nondeterminism", session.log.steps, `the game calls ${call}`);
      return trace;
    };
    do {
      progress.beat();
      draws.count = 0;
      // Reading every listed input is slow, and the later runs must give the same asks.
      if (first && !session.outcome) checkAsk(session);
      yield untrapped({ ...observe(session), ...looking && look(game, session) });
    } while (!session.outcome && advance(session, first ? noting(session) : again));
    // Every run looks once at its end, since earlier looks may have changed only the view.
    yield untrapped(look(game, session));
  }

  try {
    const plain = [...run(false, true)];
    compare(plain, run(false), "shared_state", "differs on a second run with the same inputs");
    const seen = [...run(true)];
    compare(plain, seen, "impure_view", "differs once view() and render() have been called");
    compare(seen, beside(run(true), run(false)), "shared_state", "differs beside another run");
    return { typed, seen };
  } catch (error) {
    return { typed, seen: [], fault: faultOf(error) };
  }
}

/** As plain data, which a worker can send. */
export function faultOf(error: unknown): Examination["fault"] {
  if (error instanceof Fault) return { kind: error.kind, step: error.step, message: error.message };
  if (!(error instanceof GameError)) throw error;
  const badDraw = error.cause instanceof RangeError && /^(the|a) draw/.test(error.cause.message);
  const message = error.message.replace(/^.*?: /, "");
  if (error.cause instanceof Endless) return { kind: "endless", step: error.step, message };
  return { kind: badDraw ? "invalid_draw" : "exception", step: error.step, message };
}

/** Types until an answer is accepted. Returns false if the typist stops first. */
function advance(session: SessionEngine, typist: Typist): boolean {
  for (let text = typist(session.ask); text !== undefined; text = typist(session.ask)) {
    const input = guarded(session, session.steps + 1, () => readAnswer(session.ask, text));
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

/** Runs code of the game's that the session is not asked to run. */
function guarded<T>(session: SessionEngine, step: number, call: () => T): T {
  try {
    return call();
  } catch (cause) {
    if (cause instanceof GameError || cause instanceof WorkLimitError) throw cause;
    throw new GameError(session.game, step, cause);
  }
}

function checkAsk(session: SessionEngine): void {
  const problem = guarded(session, session.steps, () => askProblem(session.ask));
  if (problem) throw new Fault("invalid_ask", session.log.steps, problem);
}

function observe(session: SessionEngine): Trace {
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

/** What a player sees, or with seats what a spectator and each seat do. */
function look(game: Game, session: SessionEngine): Trace {
  const seen = lookFrom(game, session);
  for (const seat of session.log.seats?.keys() ?? []) {
    try {
      for (const [part, text] of Object.entries(lookFrom(game, session, seat))) {
        seen[`${part} of seat ${seat}`] = text;
      }
    } catch (error) {
      if (error instanceof Fault) error.message = `for seat ${seat}, ${error.message}`;
      throw error;
    }
  }
  return seen;
}

function lookFrom(game: Game, session: SessionEngine, seat?: number): Trace {
  const step = session.log.steps;
  const json = (): string => requirePlain(session.view(seat), "invalid_view", step, "the view is");
  const view = json(), frame = session.frame(seat);
  requireFrame(frame, step);
  const picture = frame.join("\n");
  if (json() !== view || session.frame(seat).join("\n") !== picture) {
    throw new Fault(
      "impure_view",
      step,
      "view() or render() gives another result when called again",
    );
  }
  return { "the view": view, "the frame": picture, ...lookInPage(game, session, frame, seat) };
}

/** What only a browser shows. */
function lookInPage(game: Game, session: SessionEngine, frame: Frame, seat?: number): Trace {
  const { steps } = session;
  const [narrow, targets] = guarded(session, steps, () =>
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
  if (isStrings(frame)) return;
  throw new Fault("invalid_view", step, `a frame is an array of strings, not ${quote(frame)}`);
}

/** `run`, while `other` starts a step later and keeps pace. */
function* beside(run: Iterable<Trace>, other: Iterator<Trace>): Generator<Trace> {
  let step = 0;
  for (const trace of run) {
    yield trace;
    if (step++ > 0) other.next();
  }
}

export function compare(
  first: Trace[],
  second: Iterable<Trace>,
  kind: Fault["kind"],
  how: string,
): void {
  let step = 0;
  for (const trace of second) {
    for (const [part, expected] of Object.entries(first[step] ?? {})) {
      if (trace[part] === expected) continue;
      const found = trace[part] ?? "nothing";
      let from = 0;
      while (expected[from] === found[from]) from++;
      const [a, b] = [expected, found].map((text) => text.slice(Math.max(0, from - 30), from + 30));
      // The last trace is a second look at the last step.
      throw new Fault(kind, Math.min(step, first.length - 2), `${part} ${how}: ${a}, then ${b}`);
    }
    step++;
  }
}
