// Narrowing a board or statistics, by the page's query. A static site has no such form.

import type { ComponentChildren, JSX } from "preact";
import type { Filter } from "../../../replays/store/filter.ts";
import { readDate } from "../../dates.ts";
import type { Place } from "./layout.tsx";
import { sentence } from "./trouble.tsx";

export function filterIn({ query }: Place): Filter {
  const date = (use: "since" | "until"): number | undefined =>
    query[use] ? sentence("That date cannot be used", () => readDate(query[use]!, use)) : undefined;
  return {
    sinceMs: date("since"),
    untilMs: date("until"),
    imported: query.local ? false : undefined,
  };
}

export function Filters(
  { place, children }: { place: Place; children?: ComponentChildren },
): JSX.Element | null {
  if (!place.visitor) return null;
  const { query } = place;
  return (
    <details class="filters" open={Object.keys(query).length > 0}>
      <summary>Filter</summary>
      <form>
        <label class="field">
          From<input type="date" name="since" value={query.since} />
        </label>
        <label class="field">
          To<input type="date" name="until" value={query.until} />
        </label>
        {children}
        <Tick place={place} name="local">Leave out imported games</Tick>
        <button type="submit" class="button">Show</button>
      </form>
    </details>
  );
}

export function Tick(
  { place, name, children }: { place: Place; name: string; children: string },
): JSX.Element {
  return (
    <label class="tick">
      <input type="checkbox" name={name} value="1" checked={!!place.query[name]} />
      {children}
    </label>
  );
}
