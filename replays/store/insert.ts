import type { SQLInputValue } from "node:sqlite";
import type { Row } from "../log.ts";
import type { Database } from "./database.ts";

const ROWS = 64;
const statements = new Map<string, string>();

/** An INSERT of `count` rows. Bit n of `varying` is clear if they share one value in column n. */
function insertSql(table: string, columns: number, count: number, varying: number): string {
  const key = `${table} ${count} ${varying}`;
  let sql = statements.get(key);
  if (sql === undefined) {
    const row = (mask: number): string =>
      `(?1, ${Array.from({ length: columns }, (_, n) => mask >> n & 1 ? "?" : `?${n + 2}`)})`;
    // OR FAIL spares SQLite a journal for the statement; the whole transaction is undone anyway.
    sql = `INSERT OR FAIL INTO ${table} VALUES ${[row(0), ...Array(count - 1).fill(row(varying))]}`;
    statements.set(key, sql);
  }
  return sql;
}

/**
 * Inserts a session's rows. Most of the cost is in statements and bound values, so rows go many to
 * a statement, and a value that they share is bound once.
 */
export function insertRows(db: Database, table: string, session: number, rows: Row[]): void {
  for (let done = 0; done < rows.length; done += ROWS) {
    const count = Math.min(ROWS, rows.length - done);
    const first = rows[done];
    let varying = 0;
    for (let i = done + 1; i < done + count; i++) {
      for (let n = 0; n < first.length; n++) if (rows[i][n] !== first[n]) varying |= 1 << n;
    }
    const values: SQLInputValue[] = [session];
    for (let i = done; i < done + count; i++) {
      for (let n = 0; n < first.length; n++) {
        if (i > done && !(varying >> n & 1)) continue;
        const value = rows[i][n];
        values.push(typeof value === "object" && value ? JSON.stringify(value) : value);
      }
    }
    db.run(insertSql(table, first.length, count, varying), ...values);
  }
}
