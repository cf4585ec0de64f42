// Finds the damaged tables in a database, and the sessions that can still be read.

import type { Work } from "../../session/work.ts";
import type { Database } from "./database.ts";
import { BUSY, DatabaseError } from "./errors.ts";
import { TABLES } from "./migrate.ts";

/** A scan of `sessions` gives up after this many consecutive unreadable keys. */
const MAX_GAP = 10_000;

/** Returns the result of `read`, or undefined if it hits damaged or unreadable pages. */
export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DatabaseError) || error.reason === BUSY) throw error;
  }
}

/**
 * Reads every page of reprise's tables and their indexes, and returns the names of the damaged
 * tables. Yields after each table. A `thorough` check also compares each index with its table.
 */
export function* damagedTables(db: Database, thorough = false): Work<string[]> {
  const check = thorough ? "integrity_check" : "quick_check";
  const damaged: string[] = [];
  // Checking `sqlite_schema` also checks the list of free pages.
  for (const table of ["sqlite_schema", ...TABLES]) {
    const result = unlessDamaged(() => db.get<Record<string, string>>(`PRAGMA ${check}(${table})`));
    if (result?.[check] !== "ok") damaged.push(table);
    yield;
  }
  return damaged;
}

export interface SessionKey {
  key: number;
  id: string;
}

/**
 * Returns the key and id of every session that can still be found, in the order they were stored.
 * Both are in the `sessions` table and in its index of ids, so damage to only one of the two loses
 * no entry.
 */
export function readableSessionKeys(db: Database): SessionKey[] {
  const select = "SELECT key, id FROM sessions";
  const all = unlessDamaged(() => db.all<SessionKey>(`${select} ORDER BY key`));
  if (all) return all;

  const found = new Map<number, SessionKey>();
  let after = 0;
  const keep = (row: SessionKey): void => void found.set(after = row.key, row);
  const scan = (sql: string, ...values: number[]): boolean =>
    unlessDamaged(() => (db.each(sql, values, keep), true)) ?? false;
  // Each scan stops at the next damaged page. The following scan starts one key further on.
  for (let gap = 0; gap < MAX_GAP; after++) {
    const before = found.size;
    if (scan(`${select} WHERE key > ? ORDER BY key`, after)) break;
    gap = found.size > before ? 0 : gap + 1;
  }
  if (!scan(`${select} ORDER BY id`)) scan(`${select} ORDER BY id DESC`);
  return [...found.values()].sort((a, b) => a.key - b.key);
}
