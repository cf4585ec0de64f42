import type { HttpError } from "../errors.ts";
import { type Content, link, type PageContext } from "./layout.tsx";

const HEADINGS = {
  400: "That will not do",
  403: "Not for now",
  404: "Off the grid",
  409: "Something is amiss",
  429: "Not so fast",
  500: "A wheel came off",
  503: "Not available just now",
};

export function errorPage(
  context: PageContext,
  { status, message }: Pick<HttpError, "status" | "message">,
): Content {
  return {
    title: HEADINGS[status],
    isError: true,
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
