import { type Game, hasSeats } from "../../games/core/game.ts";
import { freshSeed, type Given, type Header } from "./header.ts";

/** 69 hours of flappy. It bounds the work that a recording can ask for. */
export const MAX_STEPS = 5_000_000;

/** Whether a name or an ending may stand in a session. */
export function isOneLine(text: unknown): boolean {
  return typeof text === "string" && /^[^\p{Cc}\p{Cs}]{1,1000}$/u.test(text);
}

/** A session without its rows. Ending and score are null while it is unfinished. */
export interface Summary extends Header {
  steps: number;
  ending: string | null;
  score: number | null;
  /** Why play stopped before the game's end, such as `step_cap` or `bot_threw`. */
  stopped: string | null;
  /** Each seat's score, once a game with seats is decided: by its ending, or by a forfeit. */
  scores?: number[];
}

/** Whether a session is over for good: its game has ended, or a seat has forfeited. */
export function isDecided({ ending, scores }: Pick<Summary, "ending" | "scores">): boolean {
  return ending !== null || scores !== undefined;
}

/** The `stopped` of a session that reached its limit on steps, such as `--max-steps`. */
export const STEP_CAP = "step_cap";

/**
 * Whether more steps may be added to a session. A step cap only interrupts play. Any other reason
 * for stopping, such as a bot's failure or an error in the game, is final. `CAN_CONTINUE` in
 * store/sessions/unfinished.ts is this rule in SQL, and a test holds the two together.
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

/** A whole session as data. Rows are in step order, and idle ticks have no input row. */
export interface Log extends Summary {
  inputs: InputRow[];
  draws: DrawRow[];
  checkpoints: CheckpointRow[];
}

/** A session before its set-up. What `given` leaves out is new, now, or the default. */
export function newLog(game: Game, given: Given): Log {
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

/** The index of the first row after `step`. */
export function indexAfter(rows: readonly Row[], step: number): number {
  let low = 0, high = rows.length;
  while (low < high) {
    const middle = low + high >>> 1;
    if (rows[middle][0] <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The rows of the steps from `first` to `last`. */
export function rowsOf<T extends Row>(rows: readonly T[], first: number, last = first): T[] {
  return rows.slice(indexAfter(rows, first - 1), indexAfter(rows, last));
}

/** The rows of each step that has any, in order. */
export function* eventsOf(
  log: Log,
): Generator<{ step: number; input?: InputRow; draws: DrawRow[]; checkpoint?: CheckpointRow }> {
  const tables = [log.inputs, log.draws, log.checkpoints];
  for (let step = -Infinity;;) {
    const after = step;
    step = Math.min(...tables.map((rows) => rows[indexAfter(rows, after)]?.[0] ?? Infinity));
    if (step === Infinity) return;
    const [input] = rowsOf(log.inputs, step), [checkpoint] = rowsOf(log.checkpoints, step);
    yield { step, input, draws: rowsOf(log.draws, step), checkpoint };
  }
}

export function describeDraw([, , label, min, max, value]: DrawRow): string {
  return `${label}=${value} (${min}..${max})`;
}

/** A draw in a command's JSON. */
export function drawJson([step, , label, min, max, value]: DrawRow): Record<string, unknown> {
  return { step, label, min, max, value };
}

export function shortId(id: string): string {
  return id.slice(0, 8);
}
