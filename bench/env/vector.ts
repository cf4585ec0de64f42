import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import { hasSeats } from "../../games/core/game.ts";
import { readSeed } from "../../games/core/rng.ts";
import { plainScreen } from "../../replays/play/text.ts";
import { freshSeed } from "../../replays/session/header.ts";
import { Episode } from "./episode.ts";
import { type EnvConfig, observationOf, resetOptions } from "./setup.ts";
import { VectorRecorder } from "./vector-recorder.ts";

/** The endings and session ids of the episodes that ended in one step, in environment order. */
export interface EndedEpisodes {
  ending: (string | null)[];
  session?: string[];
}

/**
 * The increment from one seed to the next: the odd number nearest to 2^53 divided by the golden
 * ratio. It visits every seed before repeating one, and keeps environments that started on
 * neighbouring seeds from overlapping for as long as possible.
 */
const STRIDE = 5_566_755_282_872_655;
const SEED_COUNT = Number.MAX_SAFE_INTEGER + 1;

function seedAfter(seed: number): number {
  return seed < SEED_COUNT - STRIDE ? seed + STRIDE : seed - (SEED_COUNT - STRIDE);
}

/** Many games that are stepped together. Each resets automatically on the step after it ends. */
export class Vector {
  readonly actions: readonly string[];
  /** The length of one observation. */
  readonly size: number;
  /** The number of seats, if the game has them. */
  readonly seats: number | undefined;
  /**
   * The result of the latest reset or step: the bytes of the arrays below, in the layout given in
   * docs/bots/training.md.
   */
  readonly state: Uint8Array;
  readonly #seeds: BigInt64Array;
  readonly #scores: Float64Array;
  readonly #rewards: Float32Array;
  readonly #observations: Float32Array;
  readonly #terminated: Uint8Array;
  readonly #truncated: Uint8Array;
  readonly #refused: Uint8Array;
  readonly #masks: Uint8Array;
  readonly #turns: Uint8Array;

  /** Empty before the first reset, and after a game has thrown. */
  #episodes: Episode[] = [];
  readonly #recorder: VectorRecorder | undefined;

  constructor(readonly setup: EnvConfig, readonly count: number) {
    const { game, options } = setup;
    this.#recorder = setup.store && new VectorRecorder(setup, count);
    this.actions = observationOf(game).actions;
    this.seats = hasSeats(game) ? game.seats : undefined;
    this.size = this.#closeOnError(() => this.#newEpisode(0, options).size());
    const rows = count * (this.seats ?? 1), masks = count * this.actions.length;
    const firstByte = 8 * count + rows * (12 + 4 * this.size);
    const buffer = new ArrayBuffer(firstByte + 3 * count + masks + (this.seats ? count : 0));
    this.state = new Uint8Array(buffer);
    this.#seeds = new BigInt64Array(buffer, 0, count);
    this.#scores = new Float64Array(buffer, 8 * count, rows);
    this.#rewards = new Float32Array(buffer, 8 * count + 8 * rows, rows);
    this.#observations = new Float32Array(buffer, 8 * count + 12 * rows, rows * this.size);
    const bytes = this.state.subarray(firstByte);
    this.#terminated = bytes.subarray(0, count);
    this.#truncated = bytes.subarray(count, 2 * count);
    this.#refused = bytes.subarray(2 * count, 3 * count);
    this.#masks = bytes.subarray(3 * count, 3 * count + masks);
    this.#turns = bytes.subarray(3 * count + masks);
  }

  /** Begins a new episode in every environment, or in those that `mask` marks. */
  reset({ seeds, mask, options }: Record<string, unknown>): void {
    const { game } = this.setup;
    const given = this.#readList("seeds", seeds)?.map((seed) =>
      seed === null ? null : readSeed(seed)
    );
    const chosen = this.#readList("mask", mask);
    if (chosen && !chosen.every(Boolean)) this.#requireRunning();
    const merged = resetOptions(this.setup, options);
    const checked = withErrorPlace(game.id, () => game.options(merged));
    this.#closeOnError(() => {
      const abandoned: Episode[] = [];
      for (let i = 0; i < this.count; i++) {
        if (chosen && !chosen[i]) continue;
        const old = this.#episodes.at(i);
        this.#begin(i, given?.[i] ?? (old ? seedAfter(old.seed) : freshSeed()), checked);
        if (old) abandoned.push(old);
      }
      this.#recorder?.afterReset(abandoned);
    });
  }

  /**
   * Plays an action in each environment. `notes` may list a note for each. Returns how episodes
   * ended, if any did.
   */
  step(actions: Uint16Array, notes?: unknown): EndedEpisodes | undefined {
    this.#requireRunning();
    const noteList = this.#readList("notes", notes);
    for (let i = 0, { length } = this.actions; i < this.count; i++) {
      if (actions[i] < length) continue;
      throw new InputError(`an action is a number from 0 to ${length - 1}, not ${actions[i]}`);
    }
    return this.#closeOnError(() => {
      this.#recorder?.beforeStep(this.#episodes, actions, noteList);
      const ended = this.#stepAll(actions);
      const session = this.#recorder?.afterStep(ended);
      if (ended.length > 0) return { ending: ended.map(({ ending }) => ending), session };
    });
  }

  /** Returns each game's frame. In a game with seats, that is a spectator's. */
  frames(): Frame[] {
    this.#requireRunning();
    return this.#closeOnError(() => this.#episodes.map((episode) => episode.frame()));
  }

  /** Returns each game's screen as plain text, or in a game with seats, one for each seat. */
  screens(): string[] {
    const seats = this.seats ? [...Array(this.seats).keys()] : [undefined];
    return this.#closeOnError(() =>
      this.#episodes.flatMap((episode) => seats.map((seat) => plainScreen(episode.frame(seat))))
    );
  }

  /** Abandons the running episodes. With `--record`, stores those that have taken an action. */
  close(): void {
    this.#episodes = [];
    this.#recorder?.storeAll();
  }

  /** The hot loop. Returns the episodes that have ended. */
  #stepAll(actions: Uint16Array): Episode[] {
    const episodes = this.#episodes;
    const ended: Episode[] = [];
    for (let i = 0; i < episodes.length; i++) {
      const episode = episodes[i];
      if (episode.terminated || episode.truncated) {
        this.#begin(i, seedAfter(episode.seed), episode.options);
        continue;
      }
      this.#refused[i] = episode.act(actions[i]) ? 0 : 1;
      this.#observe(i, episode);
      if (episode.terminated) this.#terminated[i] = 1;
      else if (episode.truncated) this.#truncated[i] = 1;
      else continue;
      ended.push(episode);
    }
    return ended;
  }

  #newEpisode(seed: number, options: unknown): Episode {
    return new Episode(this.setup, seed, options, this.#recorder?.newRecord(seed, options));
  }

  #begin(i: number, seed: number, options: unknown): void {
    const episode = this.#episodes[i] = this.#newEpisode(seed, options);
    this.#seeds[i] = BigInt(seed);
    this.#terminated[i] = this.#truncated[i] = this.#refused[i] = 0;
    // The score that an episode starts with is no reward.
    if (this.seats === undefined) this.#scores[i] = episode.score;
    this.#observe(i, episode);
  }

  #observe(i: number, episode: Episode): void {
    const before = episode.answers;
    if (this.seats === undefined) {
      episode.observe(this.#observations, i * this.size, this.size);
      this.#rewards[i] = episode.score - this.#scores[i];
      this.#scores[i] = episode.score;
    } else this.#observeSeats(i, episode, this.seats);
    const { answers } = episode;
    if (answers === before) return;
    for (let action = 0, { length } = answers; action < length; action++) {
      this.#masks[i * length + action] = answers[action] === undefined ? 0 : 1;
    }
  }

  /** A seat has a score only once its match has ended, so that score is also its only reward. */
  #observeSeats(i: number, episode: Episode, seats: number): void {
    const scores = episode.scores();
    this.#turns[i] = episode.seat;
    for (let seat = 0, row = i * seats; seat < seats; seat++, row++) {
      episode.observe(this.#observations, row * this.size, this.size, seat);
      this.#rewards[row] = this.#scores[row] = scores?.[seat] ?? 0;
    }
  }

  /** Runs `work`. If it throws, the step is only partly done, so every episode is abandoned. */
  #closeOnError<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      this.#episodes = [];
      const id = this.#recorder?.storeAll();
      if (!id || !(error instanceof InputError)) throw error;
      throw new InputError(`${error.message}; it is stored as the session ${id}`, { cause: error });
    }
  }

  #requireRunning(): void {
    if (this.#episodes.length === 0) throw new InputError("no episode is running; reset them all");
  }

  #readList(name: string, given: unknown): unknown[] | undefined {
    if (given === undefined || given === null) return undefined;
    if (Array.isArray(given) && given.length === this.count) return given;
    throw new InputError(`"${name}" must be a list of ${this.count}, not ${quote(given)}`);
  }
}
