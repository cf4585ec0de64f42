import { InputError } from "../../../games/core/errors.ts";
import { type Content, link, type PageContext } from "./layout.tsx";

/** A failed request, with its HTTP status and a message to show to the visitor. */
export class HttpError extends Error {
  constructor(readonly status: 400 | 403 | 404 | 409 | 429 | 500, message: string) {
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

const HEADINGS = {
  400: "That will not do",
  403: "Not for now",
  404: "Off the grid",
  409: "Something is amiss",
  429: "Not so fast",
  500: "A wheel came off",
};

export function errorPage(
  context: PageContext,
  { status, message }: Pick<HttpError, "status" | "message">,
): Content {
  return {
    title: HEADINGS[status],
    body: (
      <div class="empty">
        <p class="code" aria-hidden="true">{status}</p>
        <h1>{HEADINGS[status]}</h1>
        <p>{message}</p>
        <a class="button primary" href={link(context, "")}>Back to the games</a>
      </div>
    ),
  };
}
