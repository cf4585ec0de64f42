// A session's inputs, draws and checkpoints, into their tables and out again. Each crossing between
// JavaScript and SQLite costs more than a row does, so rows cross many at a time.

import type { SQLInputValue } from "node:sqlite";
import type { Log, Row } from "../log.ts";
import type { Database } from "./database.ts";

export const ROW_TABLES = ["inputs", "draws", "checkpoints"] as const;
type Table = typeof ROW_TABLES[number];

const ROWS_A_STATEMENT = 64;
/** For each table, the statements that insert one row, two rows, and so on. */
const INSERTS: Record<Table, string[]> = { inputs: [], draws: [], checkpoints: [] };

function insertSql(table: Table, columns: number, count: number): string {
  // OR FAIL spares SQLite a journal for the statement; the whole transaction is undone anyway.
  return INSERTS[table][count] ??= `INSERT OR FAIL INTO ${table} VALUES ${
    Array(count).fill(`(?1${", ?".repeat(columns)})`)
  }`;
}

/** Adds rows to the session whose key is `session`. */
export function insertRows(db: Database, table: Table, session: number, rows: Row[]): void {
  for (let done = 0; done < rows.length; done += ROWS_A_STATEMENT) {
    const batch = rows.slice(done, done + ROWS_A_STATEMENT);
    const values: SQLInputValue[] = [session];
    for (const row of batch) {
      for (const value of row) {
        values.push(typeof value === "object" && value ? JSON.stringify(value) : value);
      }
    }
    db.run(insertSql(table, batch[0].length, batch.length), ...values);
  }
}

/**
 * For a SELECT from `sessions`: a column for each table, with the session's rows as JSON. They come
 * in step order, since that is the table's only key.
 */
export const ROW_COLUMNS = `
  (SELECT json_group_array(json_array(step, input, ms))
   FROM inputs WHERE session = key) inputs,
  (SELECT json_group_array(json_array(step, ord, label, min, max, value))
   FROM draws WHERE session = key) draws,
  (SELECT json_group_array(json_array(step, json(state)))
   FROM checkpoints WHERE session = key) checkpoints`;

/** The rows in a result that has {@link ROW_COLUMNS}. */
export function rowsIn(result: Record<string, unknown>): Pick<Log, Table> {
  const [inputs, draws, checkpoints] = ROW_TABLES.map((name) => JSON.parse(result[name] as string));
  return { inputs, draws, checkpoints };
}
