// Iterates over stored sessions, with only one in memory at a time.

import type { Log } from "../../session/log.ts";
import type { Database } from "../db/database.ts";
import { conditionOf, type Filter } from "./filter.ts";
import { DECIDED } from "./seat-rows.ts";
import { loadSession } from "./sessions.ts";

/**
 * The number of ids read per query. No query stays open between pages, because an open reader stops
 * writers from emptying the WAL.
 */
const PAGE_SIZE = 1000;

export interface Selection extends Filter {
  /** Only the decided sessions that are ranked. */
  ranked?: boolean;
  /** Only this many finished sessions, the best first. */
  top?: number;
}

/**
 * Returns the number of matching sessions, and an iterator over their logs: earliest first, or best
 * first with `top`. Sessions stored after this call are not included.
 */
export function selectSessions(
  db: Database,
  { ranked, top, ...filter }: Selection,
): { count: number; logs: Iterable<Log> } {
  const [condition, ...values] = conditionOf(db, filter);
  const where = ranked ? `${condition} AND unranked IS NULL AND ${DECIDED}` : condition;
  // A session may have been deleted since its id was read.
  const load = ({ id }: { id: string }): Log[] => [loadSession(db, id) ?? []].flat();
  if (top !== undefined) {
    const best = db.all<{ id: string }>(
      `SELECT id FROM sessions WHERE ${where} AND ending IS NOT NULL
       ORDER BY score DESC, started_ms, id LIMIT ?`,
      ...values,
      top,
    );
    return { count: best.length, logs: best.values().flatMap(load) };
  }
  const { count, last } = db.get<{ count: number; last: number }>(
    `SELECT count(*) count, coalesce(max(key), 0) last FROM sessions WHERE ${where}`,
    ...values,
  )!;
  function* logs(): Generator<Log> {
    for (let after = 0;;) {
      const page = db.all<{ key: number; id: string }>(
        `SELECT key, id FROM sessions NOT INDEXED
         WHERE ${where} AND key > ? AND key <= ? ORDER BY key LIMIT ${PAGE_SIZE}`,
        ...values,
        after,
        last,
      );
      yield* page.values().flatMap(load);
      if (page.length < PAGE_SIZE) return;
      after = page.at(-1)!.key;
    }
  }
  return { count, logs: logs() };
}
