// The form that filters a board or statistics through the page's query. A static site omits it.

import type { ComponentChildren, JSX } from "preact";
import { readDate } from "../../../replays/reports/dates.ts";
import { zoneAt } from "../../../replays/reports/times.ts";
import type { Filter } from "../../../replays/store/sessions/filter.ts";
import { orBadRequest } from "../errors.ts";
import { link, type PageContext } from "./layout.tsx";
import { isPageField } from "./pager.tsx";

export function readFilter({ query }: PageContext): Filter {
  const date = (use: "since" | "until"): number | undefined =>
    query[use]
      ? orBadRequest("That date cannot be used", () => readDate(query[use]!, use))
      : undefined;
  return {
    sinceMs: date("since"),
    untilMs: date("until"),
    imported: query.local ? false : undefined,
  };
}

export function Filters(
  { context, children }: { context: PageContext; children?: ComponentChildren },
): JSX.Element | null {
  if (!context.visitor) return null;
  const { query } = context;
  const zone = zoneAt(Date.now());
  return (
    <details class="filters" open={!Object.keys(query).every(isPageField)}>
      <summary>Filter</summary>
      <form>
        <label class="field">
          From ({zone})<input type="date" name="since" value={query.since} />
        </label>
        <label class="field">
          To ({zone})<input type="date" name="until" value={query.until} />
        </label>
        {children}
        <Checkbox context={context} name="local">Leave out imported games</Checkbox>
        <button type="submit" class="button">Show</button>
      </form>
    </details>
  );
}

/** Takes the place of a board or of statistics if the filter leaves nothing. `what` is plural. */
export function NoMatch({ context, what }: { context: PageContext; what: string }): JSX.Element {
  return (
    <div class="empty">
      <p class="big">No {what} match this filter.</p>
      <p>
        <a href={link(context, context.route)}>Clear the filter</a>
      </p>
    </div>
  );
}

export function Checkbox(
  { context, name, children }: { context: PageContext; name: string; children: string },
): JSX.Element {
  return (
    <label class="tick">
      <input type="checkbox" name={name} value="1" checked={!!context.query[name]} />
      {children}
    </label>
  );
}
