/**
 * A long computation, written as a generator that yields wherever it can be paused, so that a front
 * end can show progress or cancel it. Each yield gives the fraction done, from 0 to 1, if that is
 * known.
 */
export type Work<Result = void> = Generator<number | void, Result>;

/** Runs `work` to completion without pausing, and returns its result. */
export function runToEnd<Result>(work: Work<Result>): Result {
  while (true) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
