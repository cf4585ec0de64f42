// Finding a file's damage, and what can still be read around it.

import type { Work } from "../../session/work.ts";
import type { Database } from "./database.ts";
import { TABLES } from "./migrate.ts";
import { BUSY, DatabaseError } from "./errors.ts";

/** How many keys in a row may be unreadable before the rest of `sessions` is taken to be. */
const MAX_GAP = 10_000;

/** Returns what `read` does, or undefined if it meets pages that are damaged or unreadable. */
export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DatabaseError) || error.reason === BUSY) throw error;
  }
}

/**
 * Reads every page of reprise's tables and their indexes, and returns the damaged tables. It yields
 * after each. A thorough check also compares each index with its table.
 */
export function* damagedTables(db: Database, thorough = false): Work<string[]> {
  const check = thorough ? "integrity_check" : "quick_check";
  const damaged: string[] = [];
  // With the schema, SQLite checks the list of free pages.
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
 * Every session that the file still names, in the order in which they were stored. A key is in both
 * `sessions` and the index of ids, so damage to one of them hides nothing.
 */
export function namedSessions(db: Database): SessionKey[] {
  const select = "SELECT key, id FROM sessions";
  const whole = unlessDamaged(() => db.all<SessionKey>(`${select} ORDER BY key`));
  if (whole) return whole;

  const found = new Map<number, SessionKey>();
  let after = 0;
  const keep = (row: SessionKey): void => void found.set(after = row.key, row);
  const readsToEnd = (sql: string, ...values: number[]): boolean =>
    unlessDamaged(() => (db.each(sql, values, keep), true)) ?? false;
  // Each try goes as far as the next damage, and the one after it starts a key further on.
  for (let gap = 0; gap < MAX_GAP; after++) {
    const before = found.size;
    if (readsToEnd(`${select} WHERE key > ? ORDER BY key`, after)) break;
    gap = found.size > before ? 0 : gap + 1;
  }
  if (!readsToEnd(`${select} ORDER BY id`)) readsToEnd(`${select} ORDER BY id DESC`);
  return [...found.values()].sort((a, b) => a.key - b.key);
}
