import { InputError } from "../../games/core/errors.ts";

/** A failed request, with its HTTP status and a message to show to the visitor. */
export class HttpError extends Error {
  constructor(readonly status: 400 | 403 | 404 | 409 | 429 | 500 | 503, message: string) {
    super(message);
  }
}

/** Runs `work`, and turns an `InputError` into a 400 error whose message begins with `prefix`. */
export function orBadRequest<T>(prefix: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new HttpError(400, `${prefix}: ${error.message}.`) : error;
  }
}
