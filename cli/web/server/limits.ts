// Rate and size limits for clients. The per-address limits are high, because a whole school may
// share one address.

/** A fixed-window rate limiter. It counts by key, and resets all counts after each period. */
export class RateLimiter {
  readonly #used = new Map<string, number>();
  #periodStart = performance.now();

  constructor(readonly limit: number, readonly periodMs = 10_000) {}

  /**
   * Adds `cost` to `key`'s count. Returns false if that is over the limit. A negative cost refunds.
   */
  take(key = "", cost = 1): boolean {
    if (performance.now() - this.#periodStart > this.periodMs) {
      this.#periodStart = performance.now();
      this.#used.clear();
    }
    const used = (this.#used.get(key) ?? 0) + cost;
    this.#used.set(key, used);
    return used <= this.limit;
  }
}

/** The most requests from one address in ten seconds. */
export const MAX_REQUESTS = 3000;
/** The most messages on one socket in ten seconds. */
export const MAX_MESSAGES = 2500;
/** The longest message on a socket. A longer one closes the socket before it has been read. */
export const MAX_MESSAGE_BYTES = 65_536;
export const MAX_FORM_BYTES = 4096;

const MAX_SOCKETS = { all: 2000, address: 1000, browser: 12 };

/** Limits the open sockets of players and spectators: in total, per address and per browser. */
export class SocketLimiter {
  readonly #open = new Map<string, number>();

  /**
   * Counts a new socket and returns a function that releases it, or returns undefined at a limit.
   */
  acquire(address: string, browser: string): (() => void) | undefined {
    const limits = Object.entries({
      "all": MAX_SOCKETS.all,
      [`address ${address}`]: MAX_SOCKETS.address,
      [`browser ${browser}`]: MAX_SOCKETS.browser,
    });
    if (limits.some(([key, limit]) => (this.#open.get(key) ?? 0) >= limit)) return;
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
