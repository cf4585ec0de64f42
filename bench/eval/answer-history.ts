/** A running hash of a game's answers, which shows whether another game repeats them. */
export class AnswerHistory {
  #count = 0;
  #hash = 0;

  /** If `earlier` is given, only as many answers as it holds are hashed. */
  constructor(readonly earlier?: AnswerHistory) {}

  /** Whether this game began with all the answers of the earlier one. */
  get repeats(): boolean {
    return this.#count === this.earlier!.#count && this.#hash === this.earlier!.#hash;
  }

  add(typed: string): void {
    if (this.earlier && this.#count === this.earlier.#count) return;
    // FNV-1a, with the count mixed in to separate one answer from the next.
    let hash = this.#hash ^ ++this.#count;
    for (let i = 0; i < typed.length; i++) hash = Math.imul(hash ^ typed.charCodeAt(i), 0x01000193);
    this.#hash = hash;
  }
}
