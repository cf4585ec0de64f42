import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import { readSeed } from "../../games/core/rng.ts";
import { freshSeed } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";
import { Episode } from "./episode.ts";
import { type EnvConfig, observationOf, resetOptions } from "./setup.ts";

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
  /**
   * The result of the latest reset or step: the bytes of the arrays below, in the layout given in
   * docs/training.md.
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

  /** Empty before the first reset, and after a game has thrown. */
  #episodes: Episode[] = [];
  /** The episodes that have taken an action and are not stored yet, with `--record`. */
  readonly #unstored = new Set<Episode>();

  constructor(readonly setup: EnvConfig, readonly count: number) {
    this.actions = observationOf(setup.game).actions;
    this.size = new Episode(setup, 0, setup.options).size();
    const buffer = new ArrayBuffer(count * (23 + 4 * this.size + this.actions.length));
    this.state = new Uint8Array(buffer);
    this.#seeds = new BigInt64Array(buffer, 0, count);
    this.#scores = new Float64Array(buffer, 8 * count, count);
    this.#rewards = new Float32Array(buffer, 16 * count, count);
    this.#observations = new Float32Array(buffer, 20 * count, count * this.size);
    const bytes = this.state.subarray(count * (20 + 4 * this.size));
    this.#terminated = bytes.subarray(0, count);
    this.#truncated = bytes.subarray(count, 2 * count);
    this.#refused = bytes.subarray(2 * count, 3 * count);
    this.#masks = bytes.subarray(3 * count);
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
        if (old && this.#unstored.has(old)) abandoned.push(old);
      }
      this.#store(abandoned);
    });
  }

  /** Plays an action in each environment. Returns how episodes ended, if any did. */
  step(actions: Uint16Array): EndedEpisodes | undefined {
    this.#requireRunning();
    for (let i = 0, { length } = this.actions; i < this.count; i++) {
      if (actions[i] < length) continue;
      throw new InputError(`an action is a number from 0 to ${length - 1}, not ${actions[i]}`);
    }
    return this.#closeOnError(() => {
      const ended = this.#stepAll(actions);
      if (ended.length === 0) return undefined;
      return { ending: ended.map(({ ending }) => ending), session: this.#store(ended) };
    });
  }

  frames(): Frame[] {
    this.#requireRunning();
    return this.#episodes.map((episode) => episode.frame());
  }

  /** Abandons the running episodes. With `--record`, stores those that have taken an action. */
  close(): void {
    this.#episodes = [];
    this.#store([...this.#unstored]);
  }

  /** The hot loop. Returns the episodes that have ended. */
  #stepAll(actions: Uint16Array): Episode[] {
    const episodes = this.#episodes;
    const ended: Episode[] = [];
    const stores = this.setup.store !== undefined;
    for (let i = 0; i < episodes.length; i++) {
      const episode = episodes[i];
      if (episode.terminated || episode.truncated) {
        this.#begin(i, seedAfter(episode.seed), episode.options);
        continue;
      }
      if (stores) this.#unstored.add(episode);
      const before = episode.score;
      this.#refused[i] = episode.act(actions[i]) ? 0 : 1;
      this.#rewards[i] = episode.score - before;
      this.#observe(i, episode);
      if (episode.terminated) this.#terminated[i] = 1;
      else if (episode.truncated) this.#truncated[i] = 1;
      else continue;
      ended.push(episode);
    }
    return ended;
  }

  #begin(i: number, seed: number, options: unknown): void {
    const episode = this.#episodes[i] = new Episode(this.setup, seed, options);
    this.#seeds[i] = BigInt(seed);
    this.#rewards[i] = this.#refused[i] = 0;
    this.#terminated[i] = this.#truncated[i] = 0;
    this.#observe(i, episode);
  }

  #observe(i: number, episode: Episode): void {
    const before = episode.answers;
    episode.observe(this.#observations, i * this.size, this.size);
    this.#scores[i] = episode.score;
    const { answers } = episode;
    if (answers === before) return;
    for (let action = 0, { length } = answers; action < length; action++) {
      this.#masks[i * length + action] = answers[action] === undefined ? 0 : 1;
    }
  }

  /** With `--record`, stores the episodes and returns their session ids. */
  #store(episodes: Episode[]): string[] | undefined {
    if (!this.setup.store) return undefined;
    const logs: Log[] = [];
    try {
      for (const episode of episodes) {
        this.#unstored.delete(episode);
        logs.push(episode.log());
      }
    } finally {
      this.setup.store(logs);
    }
    return logs.map(({ id }) => id);
  }

  /** Runs `work`. If it throws, the step is only partly done, so every episode is abandoned. */
  #closeOnError<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      this.close();
      throw error;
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
