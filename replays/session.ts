import type { Ask } from "../games/ask.ts";
import { at, InputError, messageOf, quote } from "../games/errors.ts";
import type { Frame } from "../games/frame.ts";
import type { Game, Outcome, Run } from "../games/game.ts";
import { type Rng, SeededRng } from "../games/rng.ts";
import { type Given, type Header, newHeader } from "./header.ts";
import { indexAfter, isOneLine, type Log, MAX_STEPS } from "./log.ts";

/** Stands for the idle input at a prompt. No input can hold it. */
const NO_IDLE = "\0";

/** A game threw. Its log holds the steps before the one that failed. */
export class GameError extends InputError {
  constructor(game: Game, readonly step: number, cause: unknown) {
    // A bug needs its place in the author's module; a bad setting explains itself.
    const place = cause instanceof Error && !(cause instanceof InputError) &&
      cause.stack?.match(/file:[^\s)]+/g)?.find((url) => !url.includes("/games/rng.ts:"));
    const where = place ? ` (${place.split("/").at(-1)})` : "";
    super(`${game.id} stopped at step ${step}: ${messageOf(cause)}${where}`, { cause });
  }
}

export function startSession<View>(game: Game<unknown, View>, given: Given): Session<View> {
  return new Session(game, newHeader(game, given));
}

/** The one place that steps a game and logs it. */
export class Session<View = unknown> {
  readonly log: Log;
  /** Whether rows are added to the log. A session that nobody will store runs faster without. */
  logging = true;
  readonly #run: Run<View>;
  readonly #rng: SeededRng;
  // While a game repeats one tick, `step` has nothing to look at until the step `#due`.
  #ask: Ask | null = null;
  #idle = NO_IDLE;
  #due = 0;

  constructor(readonly game: Game<unknown, View>, header: Header) {
    const options = at(game.id, () => game.options(header.options));
    // Spelt out, so that every log has one shape and `step` stays fast.
    this.log = {
      id: header.id,
      game: header.game,
      rules: header.rules,
      options,
      seed: header.seed,
      freshSeed: header.freshSeed,
      epochMs: header.epochMs,
      startedMs: header.startedMs,
      origin: header.origin,
      player: header.player,
      city: header.city,
      parent: header.parent,
      parentStep: header.parentStep,
      steps: 0,
      ending: null,
      score: null,
      stopped: null,
      inputs: [],
      draws: [],
      checkpoints: [],
    };
    this.#rng = new SeededRng(header.seed);
    const rng: Rng = { int: (label, min, max) => this.#draw(label, min, max) };
    this.#run = this.#guard(() => game.start(options, { rng, epochMs: header.epochMs }));
    this.#guard(() => this.#settle());
  }

  get ask(): Ask {
    return this.#run.ask;
  }

  get outcome(): Outcome | undefined {
    return this.#run.outcome;
  }

  /** The final score, or else the one so far. */
  get score(): number {
    return this.log.score ?? this.checkpoint().score ?? 0;
  }

  #draw(label: string, min: number, max: number): number {
    const value = this.#rng.int(label, min, max);
    if (this.logging === false) return value;
    const { draws, steps: step } = this.log;
    const before = draws.length > 0 ? draws[draws.length - 1] : undefined;
    const ord = before !== undefined && before[0] === step ? before[1] + 1 : 0;
    draws.push([step, ord, label, min, max, value]);
    return value;
  }

  /** Plays a canonical input (see `readAnswer`), which the player took `ms` to give. */
  step(input: string, ms: number | null = null): void {
    const run = this.#run;
    const step = ++this.log.steps;
    if (this.logging === true && input !== this.#idle) this.log.inputs.push([step, input, ms]);
    try {
      run.step(input);
      if (step >= this.#due || run.outcome !== undefined || run.ask !== this.#ask) this.#settle();
    } catch (cause) {
      throw this.#failed(cause);
    }
  }

  /** Takes the step that threw out of the log. */
  #failed(cause: unknown): GameError {
    const { log } = this;
    const step = log.steps--;
    for (const rows of [log.inputs, log.draws]) rows.length = indexAfter(rows, log.steps);
    return new GameError(this.game, step, cause);
  }

  /** Logs a checkpoint at each prompt, each hundredth step and the ending. */
  #settle(): void {
    const run = this.#run, step = this.log.steps;
    if (step > MAX_STEPS) throw new InputError(`a session has at most ${MAX_STEPS} steps`);
    const { outcome } = run;
    const ask = this.#ask = outcome ? null : run.ask;
    const ticking = ask?.kind === "tick";
    this.#idle = ticking ? ask.idle : NO_IDLE;
    const hundredth = this.logging ? step - step % 100 + 100 : Infinity;
    this.#due = ticking ? Math.min(hundredth, MAX_STEPS + 1) : step + 1;
    if (ticking && (step % 100 !== 0 || step === 0)) return;
    if (outcome && !(isOneLine(outcome.ending) && Number.isFinite(outcome.score))) {
      const needs = "an ending on one line and a finite score";
      throw new TypeError(`an outcome needs ${needs}, not ${quote(outcome)}`);
    }
    if (this.logging) this.log.checkpoints.push([step, { ...run.checkpoint() }]);
    if (outcome) {
      this.log.ending = outcome.ending;
      this.log.score = outcome.score;
    }
  }

  view(): View {
    return this.#guard(() => this.#run.view());
  }

  frame(): Frame {
    return this.#guard(() => this.game.render(this.#run.view()));
  }

  checkpoint(): Record<string, number> {
    return this.#guard(() => this.#run.checkpoint());
  }

  #guard<T>(call: () => T): T {
    try {
      return call();
    } catch (cause) {
      throw new GameError(this.game, this.log.steps, cause);
    }
  }
}

/** `game` as it was under the version `rules`. */
export function underRules(game: Game, rules: number): Game {
  const found = [game, ...game.earlier ?? []].find((version) => version.rules === rules);
  if (found) return found;
  throw new InputError(
    `it needs version ${rules} of ${game.id}'s rules, and this ${game.id} has ${game.rules}` +
      (rules > game.rules ? "; upgrade to run it" : " without that one in `earlier`"),
  );
}
