/** The current durations of a tick, a lift and a fall, in whole microseconds. */
export interface Pace {
  /** The length of a tick. */
  readonly tick: number;
  /** The time to the next lift. */
  readonly lift: number;
  /** The time to the next fall, at a pull from 1 to 4. */
  fall(pull: number): number;
}

/** Converts a rate per second to the time between events, in whole microseconds. */
export function us(rate: number): number {
  return Math.round(1e6 / rate);
}

/** The pace when both speeds are numbers. Every duration is computed once. */
export class FixedPace implements Pace {
  readonly tick: number = 0;
  readonly lift: number = 0;
  readonly #falls: readonly number[];

  constructor(speedV: number, speedH: number) {
    this.tick = us(speedV);
    this.lift = us(4 * speedH);
    this.#falls = [0, us(speedH), us(2 * speedH), us(3 * speedH), us(4 * speedH)];
  }

  fall(pull: number): number {
    return this.#falls[pull];
  }
}

/** The pace when either speed is an expression. The speed is read again on every use. */
export class ChangingPace implements Pace {
  constructor(readonly speedV: () => number, readonly speedH: () => number) {}

  get tick(): number {
    return us(this.speedV());
  }

  get lift(): number {
    return us(4 * this.speedH());
  }

  fall(pull: number): number {
    return us(pull * this.speedH());
  }
}
