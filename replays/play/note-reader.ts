/**
 * The scroll position in a step's notes, while they fill a display that cannot scroll by itself.
 */
export class NoteReader {
  #top = 0;
  #height = 1;

  /** Scrolls, if `key` is one for that. */
  scroll(key: string): void {
    const page = Math.max(1, this.#height - 1);
    const lines = new Map([
      ["up", -1],
      ["down", 1],
      ["pageup", -page],
      ["pagedown", page],
      ["space", page],
      ["home", -Infinity],
      ["end", Infinity],
    ]).get(key);
    this.#top += lines ?? 0;
  }

  /** Returns the first line to show, when `height` of `total` lines fit. */
  top(total: number, height: number): number {
    this.#height = height;
    return this.#top = Math.max(0, Math.min(this.#top, total - height));
  }
}
