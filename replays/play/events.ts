import type { DisplayEvent } from "./display.ts";

/** Queues a display's events. Once `closed` is aborted, `next` always returns a `quit` event. */
export class EventQueue<Key extends { text?: string }> {
  readonly #events: DisplayEvent<Key>[] = [];
  #wake: (() => void) | undefined;

  constructor(readonly closed: AbortSignal) {}

  /** Whether keys have been typed ahead, as in a paste. */
  get hasQueuedKeys(): boolean {
    return this.#events.some((event) => event.key);
  }

  emit(event: Omit<DisplayEvent<Key>, "at">): void {
    this.#events.push({ ...event, at: performance.now() });
    this.#wake?.();
  }

  putBack(event: DisplayEvent<Key>): void {
    this.#events.unshift(event);
  }

  /** Resolves to the next event, or to undefined at `deadline` (by `performance.now()`). */
  async next(deadline = Infinity): Promise<DisplayEvent<Key> | undefined> {
    // Wait once even if the deadline has passed, so that the event loop can handle keys and
    // signals.
    for (let waited = false; !this.closed.aborted; waited = true) {
      const remainingMs = deadline - performance.now();
      if (this.#events.length || (waited && remainingMs < 1)) return this.#events.shift();
      const { promise, resolve } = Promise.withResolvers<void>();
      const wake = this.#wake = (): void => resolve();
      const timer = setTimeout(wake, Math.min(Math.max(0, remainingMs), 1e9));
      this.closed.addEventListener("abort", wake);
      await promise;
      this.closed.removeEventListener("abort", wake);
      clearTimeout(timer);
    }
    return { name: "quit", at: performance.now() };
  }
}
