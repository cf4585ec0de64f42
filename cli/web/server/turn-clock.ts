// The clock of one turn, which counts only the time in which the server was running.

const TICK_MS = 250;
/** A longer gap between two ticks means that the process was suspended or stalled. */
const STALL_MS = 1000;
/** After a stall this long, pages may have given up their sockets. */
const LONG_STALL_MS = 4000;
/** The least time that is left after a long stall, in which a page can connect again. */
const RECONNECT_MS = 15_000;

export interface TurnClockListener {
  expired(): void;
  /** Called when the server runs again. The pages' clocks have then run on, and are wrong. */
  stalled(): void;
}

export class TurnClock {
  #leftMs: number;
  #tickedAt: number;
  /** The same moment by the wall clock, which alone runs while the machine sleeps. */
  #tickedAtWall: number;
  readonly #timer = setInterval(() => this.tick(), TICK_MS);

  /** `now` must be a clock that cannot be set. */
  constructor(
    readonly turnMs: number,
    readonly listener: TurnClockListener,
    readonly now = (): number => performance.now(),
    readonly wallNow = (): number => Date.now(),
  ) {
    this.#leftMs = turnMs;
    this.#tickedAt = now();
    this.#tickedAtWall = wallNow();
  }

  /** Whether the server has just come out of a stall that no tick has reported yet. */
  get isStalled(): boolean {
    return this.now() - this.#tickedAt > STALL_MS;
  }

  get leftMs(): number {
    const sinceTickMs = this.isStalled ? 0 : this.now() - this.#tickedAt;
    return Math.max(0, Math.round(this.#leftMs - sinceTickMs));
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  /** Counts the time since the last tick. The clock's own timer calls this. */
  tick(): void {
    const now = this.now();
    const wallNow = this.wallNow();
    const runMs = now - this.#tickedAt;
    // A wall clock that is set forward looks like a sleep, which can only give a player time.
    const gapMs = Math.max(runMs, wallNow - this.#tickedAtWall);
    this.#tickedAt = now;
    this.#tickedAtWall = wallNow;
    if (gapMs > LONG_STALL_MS) {
      this.#leftMs = Math.max(this.#leftMs, Math.min(this.turnMs, RECONNECT_MS));
    }
    if (gapMs > STALL_MS) return this.listener.stalled();
    this.#leftMs -= runMs;
    if (this.#leftMs > 0) return;
    this.stop();
    this.listener.expired();
  }
}
