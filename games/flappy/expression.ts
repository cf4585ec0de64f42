/** What an expression can read. */
export interface Values {
  readonly score: number;
  readonly high: number;
  /** `sum(checkerboard)`. */
  readonly gapSum: number;
  /** `start_time`, in milliseconds. */
  readonly epochMs: number;
  /** The game clock, in microseconds. */
  readonly clock: number;
}

export function compile(source: string): (values: Values) => number {
  throw new Error(source);
}
