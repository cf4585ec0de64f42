import type { Log, Row } from "../../session/log.ts";
import type { Work } from "../../session/work.ts";
import type { Database } from "../db/database.ts";
import { ROW_TABLES } from "./rows.ts";
import { summaryOf } from "./sessions.ts";

const SLICE_STEPS = 2000;
const ROW_JSON = {
  inputs: "step, input, ms",
  draws: "step, ord, label, min, max, value",
  checkpoints: "step, json(state)",
};

/**
 * Loads a session without its notes, and yields after each slice of its steps. The slices are not
 * one snapshot, so the caller should hold the session's lock.
 */
export function* loadInSlices(db: Database, id: string): Work<Log | undefined> {
  const summary = summaryOf(db, id);
  if (!summary) return;
  const log: Log = { ...summary, inputs: [], draws: [], checkpoints: [] };
  for (let first = 0; first <= log.steps; first += SLICE_STEPS) {
    for (const table of ROW_TABLES) {
      const { json } = db.get<{ json: string }>(
        `SELECT json_group_array(json_array(${ROW_JSON[table]})) json FROM ${table}
         WHERE session = (SELECT key FROM sessions WHERE id = ?) AND step BETWEEN ? AND ?`,
        id,
        first,
        first + SLICE_STEPS - 1,
      )!;
      const rows: Row[] = log[table];
      for (const row of JSON.parse(json)) rows.push(row);
    }
    yield;
  }
  return log;
}
