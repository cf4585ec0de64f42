import { type Ask, readAnswer, type Refusal } from "../../games/core/ask.ts";
import { at, InputError, quote } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Game, Outcome, Run } from "../../games/core/game.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { MAX_FRAME_SIZE, pastLimit, WorkLimitError } from "../../games/core/work-limit.ts";
import { GameError } from "./errors.ts";
import type { Given } from "./header.ts";
import { indexAfter, isDecided, isOneLine, type Log, MAX_STEPS, newLog } from "./log.ts";
import { ForkedRng, type Reseed } from "./reseed.ts";

/** While a game ticks, it has a checkpoint at each multiple of this many steps. */
const CHECKPOINT_TICKS = 100;
/** A value that is equal to no answer. */
const NONE = Symbol();

/**
 * Runs one game: checks each answer, steps the game, and logs the inputs, draws and checkpoints in
 * memory. Programs never get this class. They get the `Session` of replays/api, which wraps it.
 */
export class SessionEngine<View = unknown> {
  readonly game: Game<unknown, View>;
  /** All that has happened, as data. */
  readonly log: Log;
  /** For a fork: the steps at which its draws began to come from another seed. */
  readonly reseeds: readonly Reseed[];
  readonly #keepsRows: boolean;
  #run!: Run<View>;
  #outcome: Outcome | undefined;
  /** What the game threw, if it has. Its state cannot be trusted after that. */
  #failure: InputError | undefined;

  // A real-time game repeats the same ask at every tick. These fields cache what is known about that
  // ask, so that most ticks skip both the parsing of the answer and `afterStep`.
  #ask: Ask | undefined;
  /** The tick's idle input, while the game ticks and can go on. */
  #idle: string | typeof NONE = NONE;
  /** The latest input that was legal for this tick. Caching it speeds flappy up by a fifth. */
  #lastLegal: string | typeof NONE = NONE;
  /** The step at which `afterStep` must run even if the ask is the same. */
  #nextCheck = 0;

  /**
   * With `rows: false` the log keeps only its header and result, which saves time and memory for a
   * session that nobody will store.
   */
  constructor(
    game: Game<unknown, View>,
    given: Given,
    { rows = true, reseeds = [] as readonly Reseed[] } = {},
  ) {
    const log = this.log = newLog(game, given);
    log.options = at(game.id, () => game.options(log.options));
    this.game = game;
    this.reseeds = reseeds;
    this.#keepsRows = rows;
    this.#setUp();
  }

  /** Empties the log, and sets the game up again from its header. */
  restart(): void {
    Object.assign(this.log, newLog(this.game, this.log));
    this.#outcome = undefined;
    this.#setUp();
  }

  #setUp(): void {
    const { game, reseeds, log: { options, seed, epochMs } } = this;
    const source = reseeds.length ? new ForkedRng(seed, reseeds) : new SeededRng(seed);
    const rng = this.#keepsRows ? this.#logging(source) : source;
    this.#run = this.#guard(() => game.start(options, { rng, epochMs }));
    this.#guard(() => this.#afterStep());
  }

  get id(): string {
    return this.log.id;
  }

  /** The seed that the draws come from now, which for a fork may not be the log's. */
  get seed(): number {
    return this.reseeds.at(-1)?.seed ?? this.log.seed;
  }

  get steps(): number {
    return this.log.steps;
  }

  /** What the game waits for. It has no meaning once there is an outcome. */
  get ask(): Ask {
    return this.#run.ask;
  }

  get outcome(): Outcome | undefined {
    return this.#outcome;
  }

  /** The final score, or else the one so far. */
  get score(): number {
    return this.log.score ?? this.checkpoint().score ?? 0;
  }

  /** What a player may know. In a game with seats: what `seat` may, or else a spectator. */
  view(seat?: number): View {
    return this.#guard(() => this.#run.view(seat));
  }

  /** The picture of {@link view}. */
  frame(seat?: number): Frame {
    const frame = this.#guard(() => this.game.render(this.#run.view(seat)));
    if (sizeOf(frame) > MAX_FRAME_SIZE) pastLimit(MAX_FRAME_SIZE, "characters for a frame");
    return frame;
  }

  checkpoint(): Record<string, number> {
    return this.#guard(() => this.#run.checkpoint());
  }

  /**
   * Plays what a player typed, who took `ms` over it. Returns a refusal, and changes nothing, if it
   * is not legal. If the game throws, the log keeps the steps before, and each later answer throws
   * the same error.
   */
  answer(typed: string | number, ms: number | null = null): Refusal | undefined {
    // V8 inlines this hot method only while it is short, so the rare cases are in other methods.
    if (typed !== this.#idle) {
      const input = this.read(typed);
      if (typeof input !== "string") return input;
      if (this.#keepsRows) this.#logInput(input, ms);
      typed = input;
    }
    const log = this.log, run = this.#run;
    const step = ++log.steps;
    try {
      run.step(typed);
      if (step >= this.#nextCheck || run.outcome !== undefined || run.ask !== this.#ask) {
        this.#afterStep();
      }
    } catch (cause) {
      throw this.#undoFailedStep(cause);
    }
  }

  /**
   * Notes why play has stopped before the game's end. The note is cleared if play goes on after all.
   * A session that is decided keeps its result.
   */
  stop(reason: string): void {
    if (isDecided(this.log)) return;
    this.log.stopped = reason;
    this.#nextCheck = 0;
  }

  /**
   * As {@link stop}, when the player whose turn it is has lost by their own fault. With seats that
   * decides the game: they score 0, and each of the others 1.
   */
  forfeit(reason: string): void {
    const { log } = this;
    this.stop(reason);
    if (log.seats) log.scores ??= log.seats.map((_, seat) => seat === this.ask.seat ? 0 : 1);
  }

  /** Logs the input of the step to come. An idle tick has no row. */
  #logInput(input: string, ms: number | null): void {
    if (input !== this.#idle) this.log.inputs.push([this.log.steps + 1, input, ms]);
  }

  /** Caches what the game asks now, and logs its state at a prompt, a checkpoint or the end. */
  #afterStep(): void {
    const { steps } = this.log;
    this.log.stopped = null;
    const ask = this.#run.outcome ? undefined : this.#run.ask, isSameAsk = ask === this.#ask;
    this.#ask = ask;
    const ticking = ask?.kind === "tick";
    if (this.log.seats && ask) requireTurn(ask, this.log.seats.length);
    const sinceCheckpoint = steps % CHECKPOINT_TICKS;
    this.#idle = ticking && steps < MAX_STEPS ? ask.idle : NONE;
    if (!isSameAsk || this.#idle === NONE) this.#lastLegal = this.#idle;
    this.#nextCheck = ticking ? steps - sinceCheckpoint + CHECKPOINT_TICKS : steps + 1;
    if (!ticking || (sinceCheckpoint === 0 && steps > 0)) this.#logState();
  }

  /** Takes the step that threw out of the log. */
  #undoFailedStep(cause: unknown): Error {
    const { log } = this;
    const step = log.steps--;
    for (const rows of [log.inputs, log.draws]) rows.length = indexAfter(rows, log.steps);
    return this.#fail(step, cause);
  }

  /** The input that `typed` would be played as, or the reason why it would be refused. */
  read(typed: string | number): string | Refusal {
    return typed === this.#lastLegal ? typed : this.#parse(String(typed));
  }

  #parse(typed: string): string | Refusal {
    if (this.#failure) throw this.#failure;
    if (this.#outcome || this.log.scores) return { refused: "The game is over." };
    try {
      if (this.log.steps === MAX_STEPS) {
        throw new InputError(`a session has at most ${MAX_STEPS} steps`);
      }
      const input = readAnswer(this.#run.ask, typed);
      if (typeof input === "string" && this.#idle !== NONE) this.#lastLegal = input;
      if (typeof input === "string" || typeof input?.refused === "string") return input;
      throw new InputError(`parse gives ${quote(input)}, not an input or { refused }`);
    } catch (cause) {
      throw this.#fail(this.log.steps + 1, cause);
    }
  }

  /** A generator that draws from `source`, and logs each draw. */
  #logging(source: Rng): Rng {
    const { log } = this;
    return {
      int(label, min, max): number {
        const value = source.int(label, min, max), { draws, steps: step } = log;
        const before = draws.at(-1);
        draws.push([step, before?.[0] === step ? before[1] + 1 : 0, label, min, max, value]);
        return value;
      },
    };
  }

  /** Logs a checkpoint, and the outcome if there is one. */
  #logState(): void {
    const { log } = this, { outcome } = this.#run;
    if (outcome && !(isOneLine(outcome.ending) && Number.isFinite(outcome.score))) {
      const needs = "an ending on one line and a finite score";
      throw new TypeError(`an outcome needs ${needs}, not ${quote(outcome)}`);
    }
    if (outcome && log.seats) log.scores = scoresOf(outcome, log.seats.length);
    if (this.#keepsRows) log.checkpoints.push([log.steps, { ...this.#run.checkpoint() }]);
    if (!outcome) return;
    this.#outcome = outcome;
    log.ending = outcome.ending;
    log.score = outcome.score;
  }

  /** Calls the game's own code. */
  #guard<T>(call: () => T): T {
    try {
      return call();
    } catch (cause) {
      throw this.#fail(this.log.steps, cause);
    }
  }

  #fail(step: number, cause: unknown): InputError {
    this.#idle = this.#lastLegal = NONE;
    return this.#failure ??= cause instanceof WorkLimitError
      ? cause.at(`${this.game.id} stopped at step ${step}`)
      : new GameError(this.game, step, cause);
  }
}

/** The number of characters in a frame. A faulty game's `render` may return anything. */
function sizeOf(frame: Frame): number {
  return Array.isArray(frame) ? frame.reduce((sum, line) => sum + (line?.length ?? 0), 0) : 0;
}

function requireTurn({ id, kind, seat }: Ask, seats: number): void {
  if (kind === "tick") throw new TypeError("a game with seats takes turns, so it cannot tick");
  if (seat === undefined || !Number.isInteger(seat) || seat < 0 || seat >= seats) {
    const needs = `a seat from 0 to ${seats - 1}`;
    throw new TypeError(`the ask ${quote(id)} needs ${needs}, not ${quote(seat)}`);
  }
}

function scoresOf({ scores }: Outcome, seats: number): number[] {
  if (Array.isArray(scores) && scores.length === seats && scores.every(Number.isFinite)) {
    return [...scores];
  }
  throw new TypeError(`an outcome needs scores for ${seats} seats, not ${quote(scores)}`);
}
