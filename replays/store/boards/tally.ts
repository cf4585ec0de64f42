// Counts sessions in groups, as GROUP BY does, from the cache if there is one.

import type { Database } from "../db/database.ts";
import type { Condition } from "../sessions/filter.ts";
import { type Aggregate, aggregateOf, isCached, rowsOf, type Source } from "./cache.ts";

/** The values that some sessions share, and how many sessions have them. */
export type Group<Values> = Readonly<Values & { count: number }>;

/**
 * Groups sessions by the values of `columns`, and returns the groups in no order. A cache returns
 * the same object for a group until one of its sessions changes.
 */
export function countBy<Values extends object>(
  db: Database,
  columns: Record<keyof Values, string | Condition>,
  { where, cacheAs }: Pick<Source, "where" | "cacheAs">,
): Group<Values>[] {
  const named = Object.entries<string | Condition>(columns).map(([name, column]): Condition => {
    const [sql, ...values] = typeof column === "string" ? [column] : column;
    return [`${sql} "${name}"`, ...values];
  });
  const source = (total: string): Source => ({
    columns: [
      [...named.map(([sql]) => sql), total].join(", "),
      ...named.flatMap(([, ...values]) => values),
    ],
    where,
    groupBy: named.map((_, i) => i + 1).join(", "),
    cacheAs,
  });
  return isCached(db, { cacheAs })
    ? aggregateOf(db, source("json_group_array(key) keys"), () => new Tally<Values>()).groups
    : rowsOf(db, source("count(*) count"));
}

export function countOf(groups: readonly { count: number }[]): number {
  return groups.reduce((sum, { count }) => sum + count, 0);
}

interface Bucket<Values> {
  /** The group's values as JSON. */
  id: string;
  count: number;
  /** The result that was last handed out, unless a session of the group has changed since. */
  group?: Group<Values>;
}

class Tally<Values> implements Aggregate<Values & { keys: string }> {
  readonly #buckets = new Map<string, Bucket<Values>>();
  readonly #bySession = new Map<number, Bucket<Values>>();

  get groups(): Group<Values>[] {
    return [...this.#buckets.values()]
      .map((bucket) => bucket.group ??= { ...JSON.parse(bucket.id), count: bucket.count });
  }

  /** `keys` is a JSON array of the sessions that have the values. */
  add({ keys, ...values }: Values & { keys: string }): void {
    const id = JSON.stringify(values);
    const bucket = this.#buckets.get(id) ?? { id, count: 0 };
    this.#buckets.set(id, bucket);
    bucket.group = undefined;
    for (const key of JSON.parse(keys) as number[]) {
      this.#bySession.set(key, bucket);
      bucket.count++;
    }
  }

  remove(key: number): void {
    const bucket = this.#bySession.get(key);
    if (!bucket) return;
    if (--bucket.count === 0) this.#buckets.delete(bucket.id);
    bucket.group = undefined;
    this.#bySession.delete(key);
  }
}
