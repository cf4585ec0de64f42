// Keeps what boards compute from sessions in memory, and updates it incrementally. Triggers list
// each changed session in the table `session_changes`, so a cache stays exact whoever writes to the
// file.

import type { Database } from "../db/database.ts";
import type { Condition } from "../sessions/filter.ts";

/** A value that is computed from sessions, and can take a session out again. */
export interface Aggregate<Row> {
  add(row: Row): void;
  /** Does nothing if the session with this key was not added. */
  remove(key: number): void;
}

/** The clauses of the query on `sessions` that gives an aggregate its rows. */
export interface Source {
  columns: Condition;
  where: Condition;
  groupBy?: string;
  /**
   * A name to cache the aggregate under. Give one only if `where` excludes bots' unranked sessions,
   * and if the triggers on `session_changes` cover all that the query reads.
   */
  cacheAs?: string;
}

/** A row of `session_changes`. Its random stamp tells it from a later row with the same key. */
interface Change {
  key: number;
  stamp: number;
}

interface Entry {
  /** The {@link Source} as JSON. */
  source: string;
  aggregate: Aggregate<never>;
  /** The last change that the aggregate includes. */
  seen: Change;
}

const caches = new WeakMap<Database, Map<string, Entry>>();

/**
 * Makes a connection keep ranks, totals, ratings and statistics in memory from their first use.
 * That use is slower, so this suits a connection that stays open.
 */
export function cacheBoards(db: Database): void {
  if (!caches.has(db)) caches.set(db, new Map());
}

export function isCached(db: Database, { cacheAs }: Pick<Source, "cacheAs">): boolean {
  return cacheAs !== undefined && caches.has(db);
}

/** Runs `read` on one snapshot of the database, which other connections' writes do not change. */
export function inSnapshot<T>(db: Database, read: () => T): T {
  db.all("SAVEPOINT snapshot");
  try {
    return read();
  } finally {
    db.all("RELEASE snapshot");
  }
}

/** Returns the aggregate of a source's rows. A cached one reads only the sessions that changed. */
export function aggregateOf<Row, Result extends Aggregate<Row>>(
  db: Database,
  source: Source,
  create: () => Result,
): Result {
  if (!isCached(db, source)) return addRows(db, source, create());
  const cache = caches.get(db)!;
  const name = source.cacheAs!;
  const json = JSON.stringify(source);
  const entry = cache.get(name);
  // The entry is stored again at the end, so an error cannot leave it half updated.
  cache.delete(name);
  return inSnapshot(db, () => {
    const changed = entry?.source === json ? changedSince(db, entry.seen) : undefined;
    const aggregate = changed
      ? update(db, source, entry!.aggregate as Result, changed)
      : addRows(db, source, create());
    // A file of an older format has no changes, so nothing of it is kept.
    const seen = db.get<Change>("SELECT key, stamp FROM session_changes ORDER BY key DESC LIMIT 1");
    if (seen) cache.set(name, { source: json, aggregate, seen });
    return aggregate;
  });
}

/**
 * Returns the keys of the sessions that changed after `seen`. Returns undefined if `seen` itself is
 * gone, as it is after many changes, a rollback, or a backup being restored over the file.
 */
function changedSince(db: Database, { key, stamp }: Change): number[] | undefined {
  if (!db.get("SELECT 1 FROM session_changes WHERE key = ? AND stamp = ?", key, stamp)) return;
  return db.all<{ session: number }>(
    "SELECT DISTINCT session FROM session_changes WHERE key > ?",
    key,
  )
    .map(({ session }) => session);
}

function update<Row, Result extends Aggregate<Row>>(
  db: Database,
  source: Source,
  aggregate: Result,
  changed: number[],
): Result {
  for (const key of changed) aggregate.remove(key);
  const [condition, ...values] = source.where;
  // The `+` keeps SQLite from scanning an index for the condition, so it looks the keys up.
  const sql = `key IN (SELECT value FROM json_each(?)) AND +(${condition})`;
  return addRows(db, { ...source, where: [sql, JSON.stringify(changed), ...values] }, aggregate);
}

function addRows<Row, Result extends Aggregate<Row>>(
  db: Database,
  source: Source,
  aggregate: Result,
): Result {
  for (const row of rowsOf<Row>(db, source)) aggregate.add(row);
  return aggregate;
}

export function rowsOf<Row>(db: Database, { columns, where, groupBy }: Source): Row[] {
  return db.all(
    `SELECT ${columns[0]} FROM sessions WHERE ${where[0]} ${groupBy ? `GROUP BY ${groupBy}` : ""}`,
    ...columns.slice(1),
    ...where.slice(1),
  );
}
