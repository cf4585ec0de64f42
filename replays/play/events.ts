import type { DisplayEvent } from "./display.ts";

/** A display's events, kept until the core asks for them. Once `closed`, each is a `quit`. */
export class EventQueue<Key extends { text?: string }> {
  readonly #events: DisplayEvent<Key>[] = [];
  #wake: (() => void) | undefined;

  constructor(readonly closed: AbortSignal) {}

  /** Whether keys have been typed ahead, as in a paste. */
  get holdsKeys(): boolean {
    return this.#events.some((event) => event.key);
  }

  emit(event: Omit<DisplayEvent<Key>, "at">): void {
    this.#events.push({ ...event, at: performance.now() });
    this.#wake?.();
  }

  putBack(event: DisplayEvent<Key>): void {
    this.#events.unshift(event);
  }

  /** The next event, or nothing if `deadline` (by `performance.now()`) comes first. */
  async next(deadline = Infinity): Promise<DisplayEvent<Key> | undefined> {
    // Even past the deadline it waits once, so that keys and signals get their turn.
    for (let waited = false; !this.closed.aborted; waited = true) {
      const left = deadline - performance.now();
      if (this.#events.length || (waited && left < 1)) return this.#events.shift();
      const { promise, resolve } = Promise.withResolvers<void>();
      const wake = this.#wake = (): void => resolve();
      const timer = setTimeout(wake, Math.min(Math.max(0, left), 1e9));
      this.closed.addEventListener("abort", wake);
      await promise;
      this.closed.removeEventListener("abort", wake);
      clearTimeout(timer);
    }
    return { name: "quit", at: performance.now() };
  }
}
