import { type Ask, readAnswer, type Refusal } from "../../games/core/ask.ts";
import { type ColourOptions, colourRenderOf } from "../../games/core/colour-render.ts";
import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { ForfeitResult, Game, Outcome, Run, Target } from "../../games/core/game.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { MAX_FRAME_SIZE, throwIfLimitOn, WorkLimitError } from "../../games/core/work-limit.ts";
import { GameError } from "./errors.ts";
import type { HeaderInit } from "./header.ts";
import {
  ABORTED,
  forfeitOf,
  GAME_THREW,
  indexAfter,
  isDecided,
  isOneLine,
  type Log,
  MAX_STEPS,
  newLog,
  RESIGNED,
  type SessionError,
} from "./log.ts";
import { ForkedRng, type Reseed } from "./reseed.ts";
import { describeThrown } from "./stack.ts";

/** A real-time game gets a checkpoint at each multiple of this many steps. */
const CHECKPOINT_TICKS = 100;
/** A sentinel that never equals an answer. */
const NONE = Symbol();

/**
 * Runs one session: validates each answer, steps the game, and logs the inputs, draws and
 * checkpoints in memory. This class is internal. Users of the library get the `Session` in
 * replays/api, which wraps it.
 */
export class SessionEngine<View = unknown> {
  readonly game: Game<unknown, View>;
  /** The session's data so far. */
  readonly log: Log;
  /** The points at which a fork switched to another seed. Empty for other sessions. */
  readonly reseeds: readonly Reseed[];
  /**
   * The forfeit that views show. A `Cursor` sets it at the end of a forfeited log, and so leaves
   * the engine's own log as it is.
   */
  shownForfeit: ForfeitResult | undefined;
  readonly #keepsRows: boolean;
  #run!: Run<View>;
  #outcome: Outcome | undefined;
  /** Set once the game has thrown. The run's state cannot be trusted after that. */
  #failure: InputError | undefined;
  /** In a match: the seat that was last asked, and a bit for each seat that has moved. */
  #turn = 0;
  #movedSeats = 0;

  // A real-time game repeats the same ask at every tick. These fields cache what is known about
  // that ask, so that most ticks skip both the parsing of the answer and `afterStep`.
  #ask: Ask | undefined;
  /** The current tick's idle input. `NONE` at other asks, at `MAX_STEPS` and after an error. */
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
    given: HeaderInit,
    { rows = true, reseeds = [] as readonly Reseed[] } = {},
  ) {
    const log = this.log = newLog(game, given);
    log.options = withErrorPlace(game.id, () => game.options(log.options));
    this.game = game;
    this.reseeds = reseeds;
    this.#keepsRows = rows;
    this.#setUp();
  }

  /** Empties the log, and sets the game up again from its header. */
  restart(): void {
    Object.assign(this.log, newLog(this.game, this.log));
    this.#outcome = this.shownForfeit = undefined;
    this.#movedSeats = 0;
    this.#setUp();
  }

  #setUp(): void {
    const { game, reseeds, log: { options, seed, epochMs } } = this;
    const source = reseeds.length ? new ForkedRng(seed, reseeds) : new SeededRng(seed);
    const rng = this.#keepsRows ? this.#loggingRng(source) : source;
    try {
      this.#run = game.start(options, { rng, epochMs });
      this.#afterStep();
    } catch (cause) {
      this.log.draws.length = 0;
      throw this.#fail(cause, { source: "start", step: 0, seat: null, input: null });
    }
  }

  get id(): string {
    return this.log.id;
  }

  /** The seed that draws currently come from. In a fork it may differ from the log's seed. */
  get seed(): number {
    return this.reseeds.at(-1)?.seed ?? this.log.seed;
  }

  get steps(): number {
    return this.log.steps;
  }

  /** The question that the game is waiting on. Meaningless after an outcome or a crash. */
  get ask(): Ask {
    return this.#run?.ask;
  }

  get outcome(): Outcome | undefined {
    return this.#outcome;
  }

  /** The seats of a match that have not moved yet. An answer that resigns is not a move. */
  get unmovedSeats(): number[] {
    return [...this.log.seats?.keys() ?? []].filter((seat) => !(this.#movedSeats & 1 << seat));
  }

  /** The final score, or the score so far if the game has not ended. */
  get score(): number {
    return this.log.score ?? this.checkpoint().score ?? 0;
  }

  /**
   * Returns what a player may know. In a match, that is `seat`'s view, or by default a spectator's.
   * `names` gives the seats' players, for a game that shows them.
   */
  view(seat?: number, names?: readonly string[]): View {
    return this.#guard(() => {
      const { game, shownForfeit } = this;
      const view = shownForfeit ? this.#run.view(seat, shownForfeit) : this.#run.view(seat);
      return names && game.withNames ? game.withNames(view, names) : view;
    }, seat);
  }

  /**
   * Renders {@link view}. With `narrow`, renders it for a phone, if the game can. With `colour`,
   * renders the game's coloured frame, if it has one. Throws if the frame is too large.
   */
  frame(seat?: number, names?: readonly string[], narrow = false, colour?: ColourOptions): Frame {
    const { game } = this;
    const view = this.view(seat, names);
    const render = narrow && game.renderNarrow || game.render;
    const frame = this.#guard(() => {
      const inColour = colour && colourRenderOf(render)?.(view, this.#run, colour);
      return inColour ?? requireFrame(render.call(game, view));
    }, seat);
    const size = frame.reduce((sum, line) => sum + line.length, 0);
    if (size > MAX_FRAME_SIZE) throwIfLimitOn(MAX_FRAME_SIZE, "characters for a frame");
    return frame;
  }

  /** Returns the places in `seat`'s frame that answer the current question when they are chosen. */
  targets(seat?: number): readonly Target[] {
    const { game } = this;
    return game.targets ? this.#guard(() => [...game.targets!(this.view(seat)) ?? []], seat) : [];
  }

  checkpoint(): Record<string, number> {
    return this.#guard(() => this.#run.checkpoint());
  }

  /**
   * Plays an answer. `ms` is the time that the player took over it. If the answer is not legal,
   * returns a refusal and changes nothing. If the game throws, the log keeps the earlier steps and
   * the error, and every later call throws the same error.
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
      throw this.#undoFailedStep(cause, typed);
    }
  }

  /**
   * Records why play stopped before the game's end. The reason is cleared by the next step, if
   * there is one. Does nothing if the session is already decided.
   */
  stop(reason: string): void {
    if (isDecided(this.log)) return;
    this.log.stopped = reason;
    this.#nextCheck = 0;
  }

  /**
   * Like {@link stop}, for when a player loses by their own fault. This decides a match: `loser`,
   * by default the seat whose turn it is, scores 0, and every other seat scores 1.
   */
  forfeit(reason: string, loser?: number): void {
    this.#decide(reason, (seat) => seat === (loser ?? this.ask.seat) ? 0 : 1);
  }

  /** Decides a match with no winner, if a seat has yet to move. Returns whether it did. */
  abort(): boolean {
    if (this.unmovedSeats.length === 0) return false;
    this.#decide(ABORTED, () => 0);
    return true;
  }

  #decide(reason: string, scoreOf: (seat: number) => number): void {
    const { log } = this;
    this.stop(reason);
    if (log.seats) log.scores ??= log.seats.map((_, seat) => scoreOf(seat));
    this.shownForfeit = forfeitOf(log);
  }

  /**
   * Repeats the forfeit or abort that `stopped` names, as far as the rules allow it. Any seat may
   * resign, so only then is the loser taken from `scores`.
   */
  repeatForfeit(stopped: string, scores: readonly number[] = []): void {
    if (stopped === ABORTED) return void this.abort();
    const loser = scores.indexOf(0);
    this.forfeit(stopped, stopped === RESIGNED && loser >= 0 ? loser : undefined);
  }

  /** Logs the input of the next step, unless it is an idle tick. */
  #logInput(input: string, ms: number | null): void {
    if (input !== this.#idle) this.log.inputs.push([this.log.steps + 1, input, ms]);
  }

  /**
   * Caches the current ask. Logs a checkpoint at each prompt, every `CHECKPOINT_TICKS` steps of a
   * real-time game, and at the end.
   */
  #afterStep(): void {
    const { steps } = this.log;
    this.log.stopped = null;
    const ask = this.#run.outcome ? undefined : this.#run.ask;
    const isSameAsk = ask === this.#ask;
    this.#ask = ask;
    const ticking = ask?.kind === "tick";
    if (this.log.seats && ask) requireSeatedAsk(ask, this.log.seats.length);
    const sinceCheckpoint = steps % CHECKPOINT_TICKS;
    this.#idle = ticking && steps < MAX_STEPS ? ask.idle : NONE;
    if (!isSameAsk || this.#idle === NONE) this.#lastLegal = this.#idle;
    this.#nextCheck = ticking ? steps - sinceCheckpoint + CHECKPOINT_TICKS : steps + 1;
    if (!ticking || (sinceCheckpoint === 0 && steps > 0)) this.#logState();
    if (this.log.seats) this.#passTurn(ask);
  }

  /** Notes that the seat that was asked has moved, and whose turn it is now. */
  #passTurn(ask: Ask | undefined): void {
    const hasMoved = this.log.steps > 0 && this.#run.outcome?.ending !== RESIGNED;
    if (hasMoved) this.#movedSeats |= 1 << this.#turn;
    if (ask) this.#turn = ask.seat!;
  }

  /** Removes the step that threw from the log, and returns the error to throw. */
  #undoFailedStep(cause: unknown, input: string): Error {
    const { log } = this;
    log.steps--;
    for (const rows of [log.inputs, log.draws]) rows.length = indexAfter(rows, log.steps);
    return this.#failAnswer(cause, input);
  }

  #failAnswer(cause: unknown, input: string): Error {
    const { steps, seats } = this.log;
    const seat = seats ? this.#turn : null;
    return this.#fail(cause, { source: "step", step: steps + 1, seat, input });
  }

  /** Returns the canonical input for `typed`, or a refusal if it is not legal. Plays nothing. */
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
      throw this.#failAnswer(cause, typed);
    }
  }

  /** Wraps `source` so that each draw is logged. */
  #loggingRng(source: Rng): Rng {
    const { log } = this;
    return {
      int(label, min, max): number {
        const value = source.int(label, min, max);
        const { draws, steps: step } = log;
        const previous = draws.at(-1);
        draws.push([step, previous?.[0] === step ? previous[1] + 1 : 0, label, min, max, value]);
        return value;
      },
    };
  }

  /** Logs a checkpoint, and the outcome if there is one. */
  #logState(): void {
    const { log } = this;
    const { outcome } = this.#run;
    if (outcome && !(isOneLine(outcome.ending) && Number.isFinite(outcome.score))) {
      const needs = "an ending on one line and a finite score";
      throw new TypeError(`an outcome needs ${needs}, not ${quote(outcome)}`);
    }
    const scores = outcome && log.seats && scoresOf(outcome, log.seats.length);
    if (this.#keepsRows) log.checkpoints.push([log.steps, { ...this.#run.checkpoint() }]);
    if (!outcome) return;
    this.#outcome = outcome;
    if (scores) log.scores = scores;
    log.ending = outcome.ending;
    log.score = outcome.score;
  }

  /** Calls game code that only reads the state. If that throws, the session is marked as failed. */
  #guard<T>(call: () => T, seat: number | null = null): T {
    if (!this.#run) throw this.#failure;
    try {
      return call();
    } catch (cause) {
      throw this.#fail(cause, { source: "render", step: this.log.steps, seat, input: null });
    }
  }

  /**
   * Marks the session as failed, logs the crash, and returns the error to throw, which is always
   * the first one. Reaching the work limit is no crash, since the limit can be lifted.
   */
  #fail(cause: unknown, where: Omit<SessionError, "message" | "trace">): InputError {
    this.#idle = this.#lastLegal = NONE;
    if (this.#failure) return this.#failure;
    if (cause instanceof WorkLimitError) {
      return this.#failure = cause.at(`${this.game.id} stopped at step ${where.step}`);
    }
    this.log.error ??= { ...where, ...describeThrown(cause) };
    if (this.log.error.source !== "bot") this.stop(GAME_THREW);
    return this.#failure = new GameError(this.game, where.step, cause, this);
  }
}

export function requireFrame(frame: Frame): Frame {
  if (Array.isArray(frame) && frame.every((line) => typeof line === "string")) return frame;
  throw new TypeError(`a frame must be an array of strings, not ${quote(frame)}`);
}

export function requireSeatedAsk({ id, kind, seat }: Ask, seats: number): void {
  if (kind === "tick") throw new TypeError("a game with seats takes turns, so it cannot tick");
  if (seat === undefined || !Number.isInteger(seat) || seat < 0 || seat >= seats) {
    const needs = `a seat from 0 to ${seats - 1}`;
    throw new TypeError(`the ask ${quote(id)} needs ${needs}, not ${quote(seat)}`);
  }
}

export function scoresOf({ scores }: Outcome, seats: number): number[] {
  if (Array.isArray(scores) && scores.length === seats && scores.every(Number.isFinite)) {
    return [...scores];
  }
  throw new TypeError(`an outcome needs scores for ${seats} seats, not ${quote(scores)}`);
}
