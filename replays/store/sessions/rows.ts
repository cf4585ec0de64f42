// Writes and reads a session's inputs, draws and checkpoints. A call from JavaScript into SQLite
// costs more than a row does, so each call carries many rows.

import type { SQLInputValue } from "node:sqlite";
import type { Log, Row } from "../../session/log.ts";
import type { Database } from "../db/database.ts";

export const ROW_TABLES = ["inputs", "draws", "checkpoints"] as const;
type Table = typeof ROW_TABLES[number];

const ROWS_PER_STATEMENT = 64;
const insertSqlCache = new Map<string, string>();

/** Adds rows to the session whose key is `session`. */
export function insertRows(db: Database, table: Table, session: number, rows: Row[]): void {
  for (let done = 0; done < rows.length; done += ROWS_PER_STATEMENT) {
    insertBatch(db, table, session, rows.slice(done, done + ROWS_PER_STATEMENT));
  }
}

/**
 * Inserts rows with one statement. A value that all the rows share, such as the label of flappy's
 * draws, is bound once and referred to by its parameter number. That cuts recording time by a
 * fifth.
 */
function insertBatch(db: Database, table: Table, session: number, rows: Row[]): void {
  const [first] = rows;
  const shared = first.map((value, column) => rows.every((row) => row[column] === value));
  const values: SQLInputValue[] = [session];
  for (const row of rows) {
    for (let column = 0; column < row.length; column++) {
      if (shared[column] && row !== first) continue;
      const value = row[column];
      values.push(typeof value === "object" && value ? JSON.stringify(value) : value);
    }
  }
  const shape = `${table} ${rows.length} ${shared}`;
  if (!insertSqlCache.has(shape)) {
    const tuples = rows.map((row) =>
      `(?1, ${shared.map((same, column) => same || row === first ? `?${column + 2}` : "?")})`
    );
    // OR FAIL avoids a statement journal. A failure rolls back the whole transaction anyway.
    insertSqlCache.set(shape, `INSERT OR FAIL INTO ${table} VALUES ${tuples}`);
  }
  db.run(insertSqlCache.get(shape)!, ...values);
}

/**
 * Returns a query for `columns` of the session that meets `condition`, plus one JSON array of rows
 * for each table. Rows come in step order, because that is their table's only key.
 *
 * Most rows of a flappy session repeat the values of the first row in their table. Such an input is
 * shortened to its step, and such a draw to its step and value. That cuts verifying time by a
 * fifth.
 */
export function selectWithRows(columns: string, condition: string): string {
  return `SELECT ${columns},
    (SELECT json_group_array(iif(
       step > i.step AND input = i.input AND ms IS NULL,
       step, json_array(step, input, ms)))
     FROM inputs WHERE session = key) inputs,
    (SELECT json_group_array(iif(
       step > d.step AND ord = 0 AND label = d.label AND min = d.min AND max = d.max,
       json_array(step, value), json_array(step, ord, label, min, max, value)))
     FROM draws WHERE session = key) draws,
    (SELECT json_group_array(json_array(step, json(state)))
     FROM checkpoints WHERE session = key) checkpoints
    FROM sessions LEFT JOIN inputs i ON i.session = key LEFT JOIN draws d ON d.session = key
    WHERE ${condition} LIMIT 1`;
}

/** Parses the rows in a result of {@link selectWithRows}, and expands the shortened ones. */
export function rowsIn(result: Record<string, unknown>): Pick<Log, Table> {
  const [inputs, draws, checkpoints] = ROW_TABLES.map((name) => JSON.parse(result[name] as string));
  const [, input] = inputs[0] ?? [];
  const [, , label, min, max] = draws[0] ?? [];
  for (let i = 0; i < inputs.length; i++) {
    if (typeof inputs[i] === "number") inputs[i] = [inputs[i], input, null];
  }
  for (let i = 0; i < draws.length; i++) {
    if (draws[i].length === 2) draws[i] = [draws[i][0], 0, label, min, max, draws[i][1]];
  }
  return { inputs, draws, checkpoints };
}
