/**
 * Long work, written as a generator that yields wherever it can pause. A front end may then show
 * progress or stop in between. What it yields is the share that is done, from 0 to 1, if it knows.
 */
export type Work<Result = void> = Generator<number | void, Result>;

/** Does all of `work` at once. */
export function finish<Result>(work: Work<Result>): Result {
  while (true) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
