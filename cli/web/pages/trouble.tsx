import { InputError } from "../../../games/errors.ts";
import { type Content, link, type Place } from "./layout.tsx";

/** A request that cannot be met, with its HTTP status and a sentence for the visitor. */
export class Trouble extends Error {
  constructor(readonly status: 400 | 403 | 404 | 409 | 429 | 500, message: string) {
    super(message);
  }
}

/** Does `work`, and turns a complaint of bad input into a sentence that begins with `lead`. */
export function sentence<T>(lead: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new Trouble(400, `${lead}: ${error.message}.`) : error;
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

export function troublePage(
  place: Place,
  { status, message }: Pick<Trouble, "status" | "message">,
): Content {
  return {
    title: HEADINGS[status],
    body: (
      <div class="empty">
        <p class="code" aria-hidden="true">{status}</p>
        <h1>{HEADINGS[status]}</h1>
        <p>{message}</p>
        <a class="button primary" href={link(place, "")}>Back to the games</a>
      </div>
    ),
  };
}
