import { type ForfeitResult, type Game, hasSeats } from "../../games/core/game.ts";
import { freshSeed, type Header, type HeaderInit } from "./header.ts";

/** The most steps in a session (69 hours of flappy). Limits the work that a recording can cause. */
export const MAX_STEPS = 5_000_000;

/** Whether `text` is valid as a name or an ending: 1 to 1000 characters, none of them a control. */
export function isOneLine(text: unknown): boolean {
  return typeof text === "string" && /^[^\p{Cc}\p{Cs}]{1,1000}$/u.test(text);
}

/** A log without its rows. `ending` and `score` are null until the game ends. */
export interface Summary extends Header {
  steps: number;
  ending: string | null;
  score: number | null;
  /** Why play stopped before the game's end, such as `step_cap` or `bot_threw`. */
  stopped: string | null;
  /** Each seat's score. Present only once a match is decided. In an aborted match, all are 0. */
  scores?: number[];
  /** What went wrong, if the game crashed or a bot failed. It takes no part in verifying. */
  error?: SessionError;
}

/** The game's set-up, a step, the drawing of a frame, or a bot. */
export const ERROR_SOURCES = ["start", "step", "render", "bot"] as const;

/** The error that stopped a session. */
export interface SessionError {
  /** The step that failed. Unless the source is `start` or `render`, it is after the last one. */
  step: number;
  /** What failed: the game's set-up (`start`), a `step`, drawing (`render`), or a `bot`. */
  source: "start" | "step" | "render" | "bot";
  /** In a game with seats, the seat that answered or whose view was drawn. Otherwise null. */
  seat: number | null;
  /** The answer that led to the error, or null if there was none. It is not among the steps. */
  input: string | null;
  /** The error's message. */
  message: string;
  /** The stack in the game's own files, or the end of a bot's log. Null if it is not known. */
  trace: string | null;
}

/** Whether the game's own code threw. Sessions from before errors were kept have only `stopped`. */
export function hasCrashed({ stopped, error }: Pick<Summary, "stopped" | "error">): boolean {
  return error ? error.source !== "bot" : stopped === GAME_THREW;
}

/** Whether a session has a final result: an ending or, in a match, a forfeit or an abort. */
export function isDecided({ ending, scores }: Pick<Summary, "ending" | "scores">): boolean {
  return ending !== null || scores !== undefined;
}

/** The value of `stopped` for a session that reached a limit on steps, such as `--max-steps`. */
export const STEP_CAP = "step_cap";
/** The value of `stopped` for a session whose game crashed before its end. */
export const GAME_THREW = "game_threw";
/** The value of `stopped` for a match that was given up before every seat had moved. */
export const ABORTED = "aborted";
/**
 * The value of `stopped` for a match that a seat resigned, in any seat's turn. A game that takes a
 * resignation as an answer gives its ending this name too.
 */
export const RESIGNED = "resigned";
/** The value of `stopped` for a match that was lost on the clock. */
export const OUT_OF_TIME = "out_of_time";

/** Returns how a match was decided without an ending, or undefined if it was not. */
export function forfeitOf(
  { ending, stopped, scores }: Pick<Summary, "ending" | "stopped" | "scores">,
): ForfeitResult | undefined {
  if (!scores || ending !== null || stopped === null) return;
  return { reason: stopped, loser: stopped === ABORTED ? null : scores.indexOf(0) };
}

/**
 * Returns the name under which a session's result is listed: its ending, `forfeit` or `aborted`.
 * Returns null unless the session is decided.
 */
export function endingName(session: Pick<Summary, "ending" | "stopped" | "scores">): string | null {
  if (!forfeitOf(session)) return session.ending;
  return session.stopped === ABORTED ? ABORTED : "forfeit";
}

/**
 * Whether more steps may be added to a session. A step cap only interrupts play. Any other reason
 * for stopping, such as a bot's failure or an error in the game, is final. `CAN_CONTINUE` in
 * store/sessions/unfinished.ts is the same rule in SQL, and a test checks that the two agree.
 */
export function canContinue({ ending, stopped }: Pick<Summary, "ending" | "stopped">): boolean {
  return ending === null && (stopped === null || stopped === STEP_CAP);
}

// Step n is the nth input; step 0 is the set-up.
export type InputRow = [step: number, input: string, ms: number | null];
export type DrawRow = [
  step: number,
  ord: number,
  label: string,
  min: number,
  max: number,
  value: number,
];
export type CheckpointRow = [step: number, state: Record<string, number>];
export type Row = InputRow | DrawRow | CheckpointRow;

/** What a bot said and did on the way to one step's answer. It takes no part in verifying. */
export interface StepNotes {
  /** In a game with seats, the seat that answered. */
  seat?: number;
  /** Text or JSON from the bot. */
  note?: unknown;
  /** True if the note was too long, and only the start of its text is kept. */
  cut?: boolean;
  /** The answers that were refused before one was accepted, each with the reason. */
  refused?: { answer: string; reason: string }[];
  /** How long the bot took. */
  thinkMs?: number;
}
/** The last row may be for the step after the last, at which a bot failed or the game crashed. */
export type NotesRow = [step: number, notes: StepNotes];

/** A whole session as data. Rows are in step order, and idle ticks have no input row. */
export interface Log extends Summary {
  inputs: InputRow[];
  draws: DrawRow[];
  checkpoints: CheckpointRow[];
  /** Absent unless there are some. */
  notes?: NotesRow[];
}

/**
 * Returns an empty log. Fields that `given` leaves out get a new id, a fresh seed, the current time
 * or their default.
 */
export function newLog(game: Game, given: HeaderInit): Log {
  const startedMs = given.startedMs ?? Date.now();
  const log: Log = {
    id: given.id ?? crypto.randomUUID(),
    game: game.id,
    rules: game.rules,
    options: given.options ?? {},
    seed: given.seed ?? freshSeed(),
    freshSeed: given.freshSeed ?? given.seed === undefined,
    epochMs: given.epochMs ?? startedMs,
    startedMs,
    origin: given.origin,
    player: given.player,
    city: given.city ?? null,
    parent: given.parent ?? null,
    parentStep: given.parentStep ?? null,
    steps: 0,
    ending: null,
    score: null,
    stopped: null,
    inputs: [],
    draws: [],
    checkpoints: [],
  };
  if (hasSeats(game)) {
    const { origin, player, city } = log;
    log.seats = Array.from(
      { length: game.seats },
      (_, seat) => given.seats?.[seat] ?? { origin, player, city },
    );
  }
  return log;
}

/** Returns the index of the first row after `step`, or `rows.length` if there is none. */
export function indexAfter(rows: readonly (Row | NotesRow)[], step: number): number {
  let low = 0, high = rows.length;
  while (low < high) {
    const middle = low + high >>> 1;
    if (rows[middle][0] <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns the rows of the steps from `first` to `last`, inclusive. */
export function rowsOf<T extends Row | NotesRow>(
  rows: readonly T[],
  first: number,
  last = first,
): T[] {
  return rows.slice(indexAfter(rows, first - 1), indexAfter(rows, last));
}

/** The rows of one step. */
export interface StepRows {
  step: number;
  notes?: StepNotes;
  input?: InputRow;
  draws: DrawRow[];
  checkpoint?: CheckpointRow;
}

/** Yields the log's rows grouped by step, in order. Steps without rows are skipped. */
export function* eventsOf(log: Log): Generator<StepRows> {
  const tables = [log.inputs, log.draws, log.checkpoints, log.notes ?? []];
  for (let step = -Infinity;;) {
    const after = step;
    step = Math.min(...tables.map((rows) => rows[indexAfter(rows, after)]?.[0] ?? Infinity));
    if (step === Infinity) return;
    const [input] = rowsOf(log.inputs, step);
    const [checkpoint] = rowsOf(log.checkpoints, step);
    const notes = log.notes && rowsOf(log.notes, step)[0]?.[1];
    yield { step, notes, input, draws: rowsOf(log.draws, step), checkpoint };
  }
}

export function describeDraw([, , label, min, max, value]: DrawRow): string {
  return `${label}=${value} (${min}..${max})`;
}

/** Returns a draw as it appears in a command's JSON output. */
export function drawJson([step, , label, min, max, value]: DrawRow): Record<string, unknown> {
  return { step, label, min, max, value };
}

export function shortId(id: string): string {
  return id.slice(0, 8);
}
