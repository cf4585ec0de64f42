// Writes and reads what lies beside a session's log: its error and its steps' notes.

import { lengthOf } from "../../play/notes.ts";
import type { Log, NotesRow, SessionError } from "../../session/log.ts";
import type { Database } from "../db/database.ts";

/** An expression for a SELECT from `sessions` that gives the error as JSON, or else null. */
export const ERROR_JSON = `(SELECT json_object('step', step, 'source', source, 'seat', seat,
  'input', input, 'message', message, 'trace', trace) FROM session_errors WHERE session = key)`;

/** An expression for a SELECT from `sessions` that gives the notes, for {@link notesIn}. */
export const NOTES_JSON = `(SELECT json_group_array(
  json_array(step, seat, note, cut, refused, think_ms) ORDER BY step)
  FROM step_notes WHERE session = key)`;

/** A session keeps the first error that is saved for it. */
export function saveError(db: Database, session: number, error: SessionError): void {
  const { step, source, seat, input, message, trace } = error;
  const sql = "INSERT INTO session_errors VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
  db.run(sql, session, step, source, seat, input, message, trace);
}

/** Estimates the cost of storing one step's notes, in ordinary rows. */
export function notesCost([, notes]: NotesRow): number {
  return 3 + Math.floor(lengthOf(notes) / 500);
}

export function saveNotes(db: Database, session: number, rows: NotesRow[]): void {
  const json = (value: unknown): string | null => JSON.stringify(value) ?? null;
  const sql = "INSERT INTO step_notes VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
  for (const [step, { seat = null, note, cut = false, refused, thinkMs = null }] of rows) {
    db.run(sql, session, step, seat, json(note), Number(cut), json(refused), thinkMs);
  }
}

type StoredNotes = [number, number | null, string | null, number, string | null, number | null];

export function notesIn(json: string): Pick<Log, "notes"> {
  const rows = (JSON.parse(json) as StoredNotes[]).map((
    [step, seat, note, cut, refused, thinkMs],
  ): NotesRow => [step, {
    ...seat !== null && { seat },
    ...note !== null && { note: JSON.parse(note) },
    ...cut === 1 && { cut: true },
    ...refused !== null && { refused: JSON.parse(refused) },
    ...thinkMs !== null && { thinkMs },
  }]);
  return rows.length ? { notes: rows } : {};
}
