import { type Ask, readAnswer, type Refusal } from "../games/ask.ts";
import { at, InputError, quote } from "../games/errors.ts";
import type { Frame } from "../games/frame.ts";
import type { Game, Outcome, Run } from "../games/game.ts";
import { type Rng, SeededRng } from "../games/rng.ts";
import { MAX_FRAME_SIZE, pastLimit, WorkLimitError } from "../games/work-limit.ts";
import { GameError } from "./errors.ts";
import { ForkedRng, forkOf, type Reseed } from "./fork.ts";
import type { Given } from "./header.ts";
import { indexAfter, isOneLine, type Log, MAX_STEPS, newLog } from "./log.ts";
import { type Transition, transitionsOf } from "./transitions.ts";

/** While a game ticks, it has a checkpoint at each multiple of this many steps. */
const CHECKPOINT_TICKS = 100;
/** Equal to no answer. */
const NONE = Symbol();

/** A game being played, whose inputs and draws are logged in memory. `play` starts one. */
export class Session<View = unknown> {
  /** @internal */
  readonly game: Game<unknown, View>;
  /**
   * All that has happened, as data.
   *
   * @internal
   */
  readonly log: Log;
  /**
   * Where a fork's draws began to come from another seed.
   *
   * @internal
   */
  readonly reseeds: readonly Reseed[];
  readonly #keepsRows: boolean;
  #run!: Run<View>;
  #rng!: Rng;
  #outcome: Outcome | undefined;
  /** What the game threw, if it has. Its state cannot be trusted after that. */
  #failure: InputError | undefined;

  // A real-time game repeats one ask, so what is known of it is kept from step to step.
  #ask: Ask | undefined;
  /** The tick's idle input, while the game ticks and can go on. */
  #idle: string | typeof NONE = NONE;
  /** The latest other input that was found legal for this tick. */
  #known: string | typeof NONE = NONE;
  /** The step after which to look at the game even if its ask is the same. */
  #nextLook = 0;

  /**
   * With `rows: false` the log keeps only its header and result, which saves time and memory for a
   * session that nobody will store.
   *
   * @internal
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

  /**
   * Empties the log, and sets the game up again from its header.
   *
   * @internal
   */
  restart(): void {
    Object.assign(this.log, newLog(this.game, this.log));
    this.#outcome = undefined;
    this.#setUp();
  }

  #setUp(): void {
    const { game, reseeds, log: { options, seed, epochMs } } = this;
    this.#rng = reseeds.length ? new ForkedRng(seed, reseeds) : new SeededRng(seed);
    const rng: Rng = { int: (label, min, max) => this.#draw(label, min, max) };
    this.#run = this.#guard(() => game.start(options, { rng, epochMs }));
    this.#guard(() => this.look());
  }

  /** The globally unique id that commands such as `replay` take. */
  get id(): string {
    return this.log.id;
  }

  /** The seed, whether given or fresh. A fork that was given one has that. */
  get seed(): number {
    return this.reseeds.at(-1)?.seed ?? this.log.seed;
  }

  /** The number of answers accepted so far. */
  get steps(): number {
    return this.log.steps;
  }

  /** What the game waits for. It has no meaning once there is an outcome. */
  get ask(): Ask {
    return this.#run.ask;
  }

  /** How the game ended, once it has. */
  get outcome(): Outcome | undefined {
    return this.#outcome;
  }

  /**
   * The final score, or else the one so far.
   *
   * @internal
   */
  get score(): number {
    return this.log.score ?? this.checkpoint().score ?? 0;
  }

  /** What a player may know. In a game with seats: what `seat` may, or else a spectator. */
  view(seat?: number): View {
    return this.#guard(() => this.#run.view(seat));
  }

  /** What a player would see, or with seats what `seat` or else a spectator would. */
  frame(seat?: number): Frame {
    const frame = this.#guard(() => this.game.render(this.#run.view(seat)));
    if (sizeOf(frame) > MAX_FRAME_SIZE) pastLimit(MAX_FRAME_SIZE, "characters for a frame");
    return frame;
  }

  /** @internal */
  checkpoint(): Record<string, number> {
    return this.#guard(() => this.#run.checkpoint());
  }

  /**
   * Plays what a player would type. Returns a refusal, and changes nothing, if it is not legal. If
   * the game throws, the session keeps the steps before, and each later answer throws that error.
   */
  answer(typed: string | number): Refusal | undefined {
    return this.timedAnswer(typed, null);
  }

  /**
   * As `answer`, from a player who took `ms` over it.
   *
   * @internal
   */
  timedAnswer(typed: string | number, ms: number | null): Refusal | undefined {
    // This is the hot loop. V8 inlines it only while it is short, and `#` methods make it longer.
    if (typed !== this.#idle) {
      const input = typed === this.#known ? typed : this.readAndKeep(typed);
      if (typeof input !== "string") return input;
      if (this.#keepsRows) this.logInput(input, ms);
      typed = input;
    }
    const log = this.log, run = this.#run;
    const step = ++log.steps;
    try {
      run.step(typed);
      if (step >= this.#nextLook || run.outcome !== undefined || run.ask !== this.#ask) this.look();
    } catch (cause) {
      throw this.takeBack(cause);
    }
  }

  /**
   * A new session that has the first `at` steps of this one, or all of them. With a `seed`, the draws
   * after those steps come from that seed, and the fork cannot be saved. What was drawn before stays
   * as it is, secrets included. Forking plays the steps again, so its cost grows with `at`.
   *
   * @example
   * ```ts
   * import { fury, play } from "reprise";
   *
   * const session = play(fury, { seed: 7 });
   * session.answer("b4");
   * const other = session.fork({ at: 0 });
   * other.answer("c2");
   * console.log(session.view().hits, other.view().hits);
   * ```
   */
  fork(where: { at?: number; seed?: number } = {}): Session<View> {
    return forkOf(this, where);
  }

  /**
   * The steps so far, from the first, idle ticks included.
   *
   * @example
   * ```ts
   * import { fury, play } from "reprise";
   *
   * const session = play(fury, { seed: 7 });
   * session.answer("b4");
   * for (const { view, input, reward } of session.transitions()) {
   *   console.log(view.turnsLeft, input, reward);
   * }
   * ```
   */
  transitions(): Generator<Transition<View>> {
    return transitionsOf(this.game, { ...this.log }, this.reseeds);
  }

  /**
   * Makes each later answer throw `reason`.
   *
   * @internal
   */
  seal(reason: InputError): void {
    this.#idle = this.#known = NONE;
    this.#failure = reason;
  }

  /**
   * Notes why the session is not played on. The note goes if it is after all.
   *
   * @internal
   */
  stop(reason: string): void {
    this.log.stopped = reason;
    this.#nextLook = 0;
  }

  /**
   * Notes why the player whose turn it is has lost by default. With seats that decides the game:
   * they score 0, and each of the others 1.
   *
   * @internal
   */
  forfeit(reason: string): void {
    const { log } = this;
    this.stop(reason);
    if (log.seats) log.scores = log.seats.map((_, seat) => seat === this.ask.seat ? 0 : 1);
  }

  /** As `read`, and a legal input of a tick need not be read again. */
  private readAndKeep(typed: string | number): string | Refusal {
    const input = this.read(String(typed));
    if (typeof input === "string" && this.#idle !== NONE) this.#known = input;
    return input;
  }

  /** Logs the input of the step to come. An idle tick has no row. */
  private logInput(input: string, ms: number | null): void {
    if (input !== this.#idle) this.log.inputs.push([this.log.steps + 1, input, ms]);
  }

  /** Notes what the game asks now, and logs its state at a prompt, a checkpoint or the end. */
  private look(): void {
    const { steps } = this.log;
    this.log.stopped = null;
    const ask = this.#ask = this.#run.outcome ? undefined : this.#run.ask;
    const ticking = ask?.kind === "tick";
    if (this.log.seats && ask) requireTurn(ask, this.log.seats.length);
    const sinceCheckpoint = steps % CHECKPOINT_TICKS;
    this.#idle = this.#known = ticking && steps < MAX_STEPS ? ask.idle : NONE;
    this.#nextLook = ticking ? steps - sinceCheckpoint + CHECKPOINT_TICKS : steps + 1;
    if (!ticking || (sinceCheckpoint === 0 && steps > 0)) this.#logState();
  }

  /** Takes the step that threw out of the log. */
  private takeBack(cause: unknown): Error {
    const { log } = this;
    const step = log.steps--;
    for (const rows of [log.inputs, log.draws]) rows.length = indexAfter(rows, log.steps);
    return this.#fail(step, cause);
  }

  /**
   * The input that `typed` would be played as, or the reason why it would be refused.
   *
   * @internal
   */
  read(typed: string): string | Refusal {
    if (this.#failure) throw this.#failure;
    if (this.#outcome || this.log.scores) return { refused: "The game is over." };
    try {
      if (this.log.steps === MAX_STEPS) {
        throw new InputError(`a session has at most ${MAX_STEPS} steps`);
      }
      const input = readAnswer(this.#run.ask, typed);
      if (typeof input === "string" || typeof input?.refused === "string") return input;
      throw new InputError(`parse gives ${quote(input)}, not an input or { refused }`);
    } catch (cause) {
      throw this.#fail(this.log.steps + 1, cause);
    }
  }

  #draw(label: string, min: number, max: number): number {
    const value = this.#rng.int(label, min, max);
    if (!this.#keepsRows) return value;
    const { draws, steps: step } = this.log;
    const before = draws.at(-1);
    draws.push([step, before?.[0] === step ? before[1] + 1 : 0, label, min, max, value]);
    return value;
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
    this.#idle = this.#known = NONE;
    return this.#failure ??= cause instanceof WorkLimitError
      ? cause.at(`${this.game.id} stopped at step ${step}`)
      : new GameError(this.game, step, cause);
  }
}

/** The characters of a frame. A game that `check` is to fault may have drawn anything. */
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
