import { builtInGame } from "../../games/catalog.ts";
import { type Ask, readAnswer, tickInputs } from "../../games/core/ask.ts";
import { InputError, quote } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import { hasSeats, type Run } from "../../games/core/game.ts";
import type { Observation } from "../../games/core/observation.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import { requireFrame, requireSeatedAsk, scoresOf } from "../../replays/session/engine.ts";
import { GameError } from "../../replays/session/errors.ts";
import type { EpisodeRecord } from "./episode-record.ts";
import { type EnvConfig, EPOCH_MS } from "./setup.ts";

type Answers = readonly (string | number | undefined)[];

/**
 * Returns each action's name if `ask` accepts it, or else undefined. A choice must match exactly:
 * abbreviations do not count.
 */
function legalAnswers(ask: Ask, actions: readonly string[]): Answers {
  const listed = ask.kind === "tick" ? tickInputs(ask) : ask.kind === "choice" ? ask.choices : null;
  return actions.map((name) =>
    (listed ? listed.includes(name) : typeof readAnswer(ask, name) === "string") ? name : undefined
  );
}

/**
 * One game, played by action index and observed as numbers. Creating a `SessionEngine` costs more
 * than a short episode, so this steps the run directly, and its `record`, if it has one,
 * builds the session on demand.
 */
export class Episode {
  score = 0;
  /** In a game with seats, the seat that must act, or at the end the one that acted last. */
  seat = 0;
  terminated = false;
  truncated = false;
  /**
   * The answer that each action gives at this step, or undefined if the action is illegal. The
   * array stays the same object while the same tick ask repeats.
   */
  answers: Answers = [];

  readonly #setup: EnvConfig;
  readonly #observation: Observation;
  readonly #encodeRun: Observation["encodeRun"];
  readonly #run: Run;
  /** The number of seats, or 0 in a game for one player. */
  readonly #seats: number;
  /** The tick ask for which `answers` is cached, if any. */
  #tick: Ask | undefined = undefined;
  #steps = 0;
  /**
   * The number of illegal actions. They count towards the step cap, since otherwise a policy that
   * repeats one would never finish.
   */
  #refusals = 0;

  /** `options` must already have been validated by the game. */
  constructor(
    setup: EnvConfig,
    readonly seed: number,
    readonly options: unknown,
    readonly record?: EpisodeRecord,
  ) {
    const { game } = this.#setup = setup;
    this.#observation = game.observation!;
    this.#encodeRun = builtInGame(game.id) === game ? this.#observation.encodeRun : undefined;
    this.#seats = hasSeats(game) ? game.seats : 0;
    try {
      this.#run = game.start(options, { rng: new SeededRng(seed), epochMs: EPOCH_MS });
      this.#answerReactions();
      // A game that is over from the start ends at the first action, with its score as the reward.
      if (!this.#run.outcome) this.score = this.#run.checkpoint().score ?? 0;
    } catch (cause) {
      throw this.#wrapError(cause);
    }
  }

  get ending(): string | null {
    return this.#run.outcome?.ending ?? null;
  }

  /** In a game with seats, returns each seat's score, or undefined until the episode has ended. */
  scores(): number[] | undefined {
    try {
      return this.terminated ? scoresOf(this.#run.outcome!, this.#seats) : undefined;
    } catch (cause) {
      throw this.#wrapError(cause);
    }
  }

  /** Plays an action. Returns false, and leaves the game unchanged, if the action is illegal. */
  act(action: number): boolean {
    const run = this.#run;
    const answer = this.answers[action];
    try {
      if (answer === undefined) this.#refusals++;
      else if (!run.outcome && this.#steps < this.#setup.maxSteps) {
        this.record?.addAnswer(answer);
        this.#play(run.ask === this.#tick ? answer as string : this.#read(answer));
        if (run.ask !== this.#tick) this.#answerReactions();
      }
      const { outcome } = run;
      const score = outcome ? outcome.score : run.checkpoint().score ?? 0;
      if (!Number.isFinite(score)) throw new InputError(`its score is ${quote(score)}`);
      this.score = score;
      if (outcome) this.terminated = true;
      else this.truncated = this.#steps + this.#refusals >= this.#setup.maxSteps;
    } catch (cause) {
      throw this.#wrapError(cause);
    }
    return answer !== undefined;
  }

  /**
   * Writes the `size` numbers of the observation from the index `at`, and updates `answers`. A game
   * with seats needs a call for each `seat`.
   */
  observe(numbers: Float32Array, at: number, size: number, seat?: number): void {
    const run = this.#run;
    try {
      let view: unknown;
      if (this.#encodeRun) this.#encodeRun(run, numbers, at);
      else copyChecked(this.#observation.encode(view = run.view(seat)), numbers, at, size);
      if (run.outcome || this.#steps >= this.#setup.maxSteps) {
        // No action will be played, but a trainer's mask must always allow at least one.
        this.answers = this.#observation.actions;
      } else if (run.ask !== this.#tick) this.#updateAnswers(view, seat);
    } catch (cause) {
      throw this.#wrapError(cause, seat);
    }
  }

  /** Returns the length of this step's observation. */
  size(): number {
    try {
      const numbers = this.#observation.encode(this.#run.view(this.#seats ? 0 : undefined));
      if (numbers?.length > 0) return numbers.length;
      throw new InputError(`observation.encode must give a list of numbers, not ${quote(numbers)}`);
    } catch (cause) {
      throw this.#wrapError(cause);
    }
  }

  /** Renders the view of `seat`, or by default a spectator's. */
  frame(seat?: number): Frame {
    try {
      return requireFrame(this.#setup.game.render(this.#run.view(seat)));
    } catch (cause) {
      throw this.#wrapError(cause, seat);
    }
  }

  #play(input: string): void {
    this.#steps++;
    this.#run.step(input);
  }

  /**
   * Answers the asks for a reaction time, as the runner does for a bot, and finds whose turn it is.
   */
  #answerReactions(): void {
    const run = this.#run;
    const { maxSteps, reactionMs } = this.#setup;
    while (!run.outcome && run.ask.kind === "reaction" && this.#steps < maxSteps) {
      this.record?.addReaction(String(reactionMs));
      this.#play(String(reactionMs));
    }
    if (this.#seats === 0 || run.outcome) return;
    requireSeatedAsk(run.ask, this.#seats);
    this.seat = run.ask.seat!;
  }

  #read(answer: string | number): string {
    const input = readAnswer(this.#run.ask, String(answer));
    if (typeof input === "string") return input;
    throw new InputError(`observation.answers gave ${quote(answer)}, but: ${input.refused}`);
  }

  /** Does nothing if `view` is for a `seat` that is not to act. */
  #updateAnswers(view: unknown, seat = this.seat): void {
    if (seat !== this.seat) return;
    const observation = this.#observation;
    const { actions } = observation;
    const { ask } = this.#run;
    const answers = observation.answers
      ? observation.answers(view ?? this.#run.view(), ask)
      : legalAnswers(ask, actions);
    if (!Array.isArray(answers) || answers.length !== actions.length) {
      throw new InputError(
        `observation.answers must give a list of ${actions.length}, not ${quote(answers)}`,
      );
    }
    if (answers.every((answer) => answer === undefined || answer === null)) {
      throw new InputError(`no action of its observation is legal at the ask ${quote(ask.id)}`);
    }
    // Share `actions` between episodes where possible, so it stays in the CPU cache. Copy any other
    // list, since the game may reuse its array for another episode.
    this.answers = actions.every((name, i) => answers[i] === name)
      ? actions
      : answers.map((answer) => answer ?? undefined);
    this.#tick = ask.kind === "tick" && !observation.answers ? ask : undefined;
  }

  #wrapError(cause: unknown, seat: number | null = null): InputError {
    const { game } = this.#setup;
    const error = cause instanceof WorkLimitError
      ? cause.at(`${game.id} stopped at step ${this.#steps}`)
      : new GameError(game, this.#steps, cause);
    if (this.record && error instanceof GameError) this.record.crash = { cause, seat };
    return error.at(`seed ${this.seed}`);
  }
}

function copyChecked(given: ArrayLike<number>, into: Float32Array, at: number, size: number): void {
  if (given?.length !== size) {
    throw new InputError(
      `observation.encode must always give ${size} numbers, and gave ${given?.length ?? "none"}`,
    );
  }
  for (let i = 0; i < size; i++) {
    const number = into[at + i] = given[i];
    if (number >= -1 && number <= 1) continue;
    throw new InputError(
      `observation.encode must give numbers from -1 to 1, and gave ${quote(number)} at index ${i}`,
    );
  }
}
