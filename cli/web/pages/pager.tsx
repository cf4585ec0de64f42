// Links between the pages of a long list. The page's number is in the query, as `page`. A second
// list on the same page has a field of its own, whose name ends in `-page`.

import type { JSX } from "preact";
import { HttpError } from "../errors.ts";
import type { PageContext } from "./layout.tsx";

export type PageField = "page" | `${string}-page`;

export function isPageField(field: string): field is PageField {
  return /(^|-)page$/.test(field);
}

/** Returns the number of the page that was asked for. The first is 1. */
export function pageNumber({ query }: PageContext, field: PageField = "page"): number {
  const page = query[field] ?? "1";
  if (/^[1-9]\d{0,8}$/.test(page)) return Number(page);
  throw new HttpError(400, "A page's number must be a whole number, from 1.");
}

interface Props {
  context: PageContext;
  field?: PageField;
  /** The id of the element that the list starts at, if that is not the top of the page. */
  anchor?: string;
}

/** Returns the address of another page of the same list. */
export function pageLink({ context, field = "page", anchor }: Props, page: number): string {
  const query = { ...context.query as Record<string, string>, [field]: String(page) };
  return `?${new URLSearchParams(query)}${anchor ? `#${anchor}` : ""}`;
}

/** Renders nothing if the list has only one page, or in a static site, which takes no query. */
export function Pager({ hasNext, ...props }: Props & { hasNext: boolean }): JSX.Element | null {
  const page = pageNumber(props.context, props.field);
  if (!props.context.visitor || (page === 1 && !hasNext)) return null;
  return (
    <nav class="pager" aria-label={props.anchor ? `Pages of the ${props.anchor}` : "Pages"}>
      {page > 1 && <a rel="prev" href={pageLink(props, page - 1)}>Previous</a>}
      <span>Page {page}</span>
      {hasNext && <a rel="next" href={pageLink(props, page + 1)}>Next</a>}
    </nav>
  );
}
