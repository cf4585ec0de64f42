// A few bytes of settings can ask for hours of work. Such work is counted, not timed, so a session
// is refused on every machine or on none. The limit is off until a front end turns it on, so the
// library has none. docs/reliability.md states what is counted.

import { InputError } from "./errors.ts";

/** The operations that one session's expressions may take. */
export const MAX_OPERATIONS = 200_000_000;
/** The characters of one frame. */
export const MAX_FRAME_SIZE = 1_000_000;
/** The characters of all the frames of a cast. */
export const MAX_CAST_SIZE = 2_000_000_000;

/** Work was cut short. That says nothing on whether the session is true, or its game sound. */
export class WorkLimitError extends InputError {
  override at(place: string): WorkLimitError {
    return new WorkLimitError(`${place}: ${this.message}`, { cause: this });
  }
}

/** Holds for every session of this thread. */
export const workLimit = { on: false };

/** Refuses work that has passed `limit`, if the limit is on. `unit` says what was counted. */
export function pastLimit(limit: number, unit: string): void {
  if (!workLimit.on) return;
  const figure = limit.toString().replace(/\B(?=(\d{3})+$)/g, ",");
  throw new WorkLimitError(`past the work limit of ${figure} ${unit}; --no-work-limit lifts it`);
}

/** Counts the operations of one session. */
export class Meter {
  #spent = 0;

  spend(operations: number): void {
    this.#spent += operations;
    if (this.#spent > MAX_OPERATIONS) pastLimit(MAX_OPERATIONS, "operations for a session");
  }
}
