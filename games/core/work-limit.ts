// Limits on the work that a session can cause, since a few bytes of options can demand hours of it.
// Work is counted rather than timed, so a session is refused either on every machine or on none.
// The limit is off until a front end turns it on, so it does not apply to the library.
// docs/reference/reliability.md says what is counted.

import { InputError } from "./errors.ts";

/** The maximum number of operations for evaluating one session's expressions. */
export const MAX_OPERATIONS = 200_000_000;
/** The maximum number of characters in one frame. */
export const MAX_FRAME_SIZE = 1_000_000;
/** The maximum number of characters in all the frames of an asciicast. */
export const MAX_CAST_SIZE = 2_000_000_000;

/** The work limit was exceeded. This does not mean that the session is false or the game faulty. */
export class WorkLimitError extends InputError {
  override at(place: string): WorkLimitError {
    return new WorkLimitError(`${place}: ${this.message}`, { cause: this });
  }
}

/** Whether the limit is enforced. The setting applies to every session in this thread. */
export const workLimit = { on: false };

/**
 * Call this when `limit` has been exceeded. Throws a `WorkLimitError` if the work limit is on, and
 * otherwise does nothing. `unit` names what was counted, for the message.
 */
export function throwIfLimitOn(limit: number, unit: string): void {
  if (!workLimit.on) return;
  const figure = limit.toString().replace(/\B(?=(\d{3})+$)/g, ",");
  throw new WorkLimitError(`past the work limit of ${figure} ${unit}; --no-work-limit lifts it`);
}

/** Counts one session's operations, and enforces {@link MAX_OPERATIONS}. */
export class Meter {
  #spent = 0;

  spend(operations: number): void {
    this.#spent += operations;
    if (this.#spent > MAX_OPERATIONS) throwIfLimitOn(MAX_OPERATIONS, "operations for a session");
  }
}
