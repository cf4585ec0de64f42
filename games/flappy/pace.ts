/** How long things take, in whole microseconds, at this moment of a game. */
export interface Pace {
  /** The length of a tick. */
  readonly tick: number;
  /** The time to the next lift. */
  readonly lift: number;
  /** The time to the next fall, at a pull from 1 to 4. */
  fall(pull: number): number;
}

export function us(rate: number): number {
  return Math.round(1e6 / rate);
}

/** For speeds that are numbers: all is worked out once. */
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

/** For speeds that are expressions: each use evaluates one afresh. */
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
