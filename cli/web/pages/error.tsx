import { InputError } from "../../../games/core/errors.ts";
import { type Content, link, type PageContext } from "./layout.tsx";

/** A request that cannot be met, with its HTTP status and a sentence for the visitor. */
export class HttpError extends Error {
  constructor(readonly status: 400 | 403 | 404 | 409 | 429 | 500, message: string) {
    super(message);
  }
}

/** Does `work`, and turns a complaint of bad input into a sentence that begins with `lead`. */
export function orBadRequest<T>(lead: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new HttpError(400, `${lead}: ${error.message}.`) : error;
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
