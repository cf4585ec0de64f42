// Links between the pages of a long list. The page's number is in the query, as `page`.

import type { JSX } from "preact";
import { HttpError } from "../errors.ts";
import type { PageContext } from "./layout.tsx";

/** Returns the number of the page that was asked for. The first is 1. */
export function pageNumber({ query: { page = "1" } }: PageContext): number {
  if (/^[1-9]\d{0,8}$/.test(page)) return Number(page);
  throw new HttpError(400, "A page's number must be a whole number, from 1.");
}

/** Renders nothing if the list has only one page, or in a static site, which takes no query. */
export function Pager(
  { context, hasNext }: { context: PageContext; hasNext: boolean },
): JSX.Element | null {
  const page = pageNumber(context);
  if (!context.visitor || (page === 1 && !hasNext)) return null;
  const href = (page: number): string =>
    `?${new URLSearchParams({ ...context.query as Record<string, string>, page: String(page) })}`;
  return (
    <nav class="pager" aria-label="Pages">
      {page > 1 && <a rel="prev" href={href(page - 1)}>Previous</a>}
      <span>Page {page}</span>
      {hasNext && <a rel="next" href={href(page + 1)}>Next</a>}
    </nav>
  );
}
