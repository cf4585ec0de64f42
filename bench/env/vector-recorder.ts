import { EpisodeRecord } from "./episode-record.ts";
import type { Episode } from "./episode.ts";
import { type EnvConfig, SAVE_AFTER_MS } from "./setup.ts";

const ILLEGAL = { refused: "That action is not legal now." };

/** Does the work of `--record` for a `Vector`: it collects notes, and decides when to store. */
export class VectorRecorder {
  /** The records of the episodes that have taken an action and are not wholly stored. */
  readonly #unstored = new Set<EpisodeRecord>();
  /** The records that a crash may be in, apart from those: the episodes that have yet to act. */
  readonly #fresh = new Set<EpisodeRecord>();
  #repliedAt = 0;
  /** The time that the trainer has spent on steps that are not stored. */
  #unsavedMs = 0;

  constructor(readonly setup: EnvConfig, readonly count: number) {}

  newRecord(seed: number, options: unknown): EpisodeRecord {
    const record = new EpisodeRecord(this.setup, seed, options);
    this.#fresh.add(record);
    return record;
  }

  afterReset(abandoned: Episode[]): void {
    const records = abandoned.map(({ record }) => record!);
    for (const record of records) this.#fresh.delete(record);
    this.#store(records.filter((record) => this.#unstored.has(record)));
    this.#repliedAt = performance.now();
  }

  beforeStep(episodes: Episode[], actions: Uint16Array, notes?: unknown[]): void {
    const thinkMs = performance.now() - this.#repliedAt;
    this.#unsavedMs += thinkMs;
    episodes.forEach(({ record, terminated, truncated, answers }, i) => {
      if (!record || terminated || truncated) return;
      if (this.#fresh.delete(record)) this.#unstored.add(record);
      const { pending } = record;
      pending.addTry(notes?.[i], thinkMs);
      // A policy that ignores the mask makes more illegal actions than legal ones, so only an
      // agent's are kept.
      if (pending.isAgent && answers[actions[i]] === undefined) {
        pending.addRefusal(this.setup.game.observation!.actions[actions[i]], ILLEGAL);
      }
    });
  }

  /** Stores the episodes that have `ended`, and returns their session ids. */
  afterStep(ended: Episode[]): string[] {
    for (const { record, truncated } of ended) record!.truncated = truncated;
    const ids = this.#store(ended.map(({ record }) => record!));
    if (this.#unsavedMs >= SAVE_AFTER_MS * this.count) {
      this.#unsavedMs = 0;
      this.setup.storeSoFar?.([...this.#unstored].map((record) => record.logSoFar()));
    }
    this.#repliedAt = performance.now();
    return ids;
  }

  /** Stores every episode that has taken an action or crashed. Returns the id of a crashed one. */
  storeAll(): string | undefined {
    const records = [...this.#unstored, ...[...this.#fresh].filter(({ crash }) => crash)];
    this.#fresh.clear();
    return this.#store(records)[records.findIndex(({ crash }) => crash)];
  }

  #store(records: EpisodeRecord[]): string[] {
    if (records.length === 0) return [];
    for (const record of records) this.#unstored.delete(record);
    const logs = records.map((record) => record.finalLog());
    this.setup.store!(logs);
    return logs.map(({ id }) => id);
  }
}
