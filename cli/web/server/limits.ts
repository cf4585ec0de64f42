// What one client may ask of the server. A whole school may come from one address.

/** Counts by key, and starts again from nothing after each period. */
export class RateLimiter {
  readonly #used = new Map<string, number>();
  #since = performance.now();

  constructor(readonly most: number, readonly periodMs = 10_000) {}

  /** Returns false once `key` has had its share. A cost below 0 gives some of it back. */
  take(key = "", cost = 1): boolean {
    if (performance.now() - this.#since > this.periodMs) {
      this.#since = performance.now();
      this.#used.clear();
    }
    const used = (this.#used.get(key) ?? 0) + cost;
    this.#used.set(key, used);
    return used <= this.most;
  }
}

/** Requests from an address, and messages on a socket, in ten seconds. */
export const MAX_REQUESTS = 3000, MAX_MESSAGES = 2500;
/** The characters of a socket's message, and the bytes of a form. */
export const MAX_MESSAGE = 32_768, MAX_FORM = 4096;

const MAX_SOCKETS = { all: 2000, address: 1000, owner: 12 };

/** Counts the open sockets, which are the open games and the spectators. */
export class Sockets {
  readonly #open = new Map<string, number>();

  /** Returns a function that frees the place, or nothing if there is none. */
  admit(address: string, owner: string): (() => void) | undefined {
    const limits = Object.entries({
      "all": MAX_SOCKETS.all,
      [`address ${address}`]: MAX_SOCKETS.address,
      [`owner ${owner}`]: MAX_SOCKETS.owner,
    });
    if (limits.some(([key, most]) => (this.#open.get(key) ?? 0) >= most)) return;
    const count = (change: number): void => {
      for (const [key] of limits) {
        const open = (this.#open.get(key) ?? 0) + change;
        if (open === 0) this.#open.delete(key);
        else this.#open.set(key, open);
      }
    };
    count(1);
    return () => count(-1);
  }
}
