import type { Pending, Reply } from "../../replays/play/driver.ts";

/** A running hash of the answers that come from other processes, which shows if a game repeats. */
export class Trail {
  #count = 0;
  #hash = 0;

  /** With `earlier`, it takes in only as many answers as that one has. */
  constructor(readonly earlier?: Trail) {}

  /** Whether this game began with all the answers of the earlier one. */
  get repeats(): boolean {
    return this.#count === this.earlier!.#count && this.#hash === this.earlier!.#hash;
  }

  readonly watch = (reply: Pending): Pending =>
    reply instanceof Promise ? reply.then(this.#add) : reply;

  readonly #add = (reply: Reply | undefined): Reply | undefined => {
    if (!reply || (this.earlier && this.#count === this.earlier.#count)) return reply;
    // FNV-1a, with the count between one answer and the next.
    let hash = this.#hash ^ ++this.#count;
    for (let i = 0; i < reply.typed.length; i++) {
      hash = Math.imul(hash ^ reply.typed.charCodeAt(i), 0x01000193);
    }
    this.#hash = hash;
    return reply;
  };
}
