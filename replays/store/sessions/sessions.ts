// Saves, lists, loads and deletes stored sessions.

import type { SQLInputValue } from "node:sqlite";
import { InputError, quote } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import {
  indexAfter,
  isDecided,
  type Log,
  type Row,
  rowsOf,
  type Summary,
} from "../../session/log.ts";
import { registeredPlayers } from "../../session/seats.ts";
import {
  type Copies,
  demoteDuplicate,
  promoteDuplicate,
  type Unranked,
  unrankIfUnplayed,
  whyUnranked,
} from "../boards/ranking.ts";
import { addLocalPlayer } from "../club/players.ts";
import { letOtherWritersIn } from "../db/connect.ts";
import type { Database } from "../db/database.ts";
import { ERROR_JSON, NOTES_JSON, notesCost, notesIn, saveError, saveNotes } from "./annotations.ts";
import { HEADER_COLUMNS, HEADER_JSON, headerValues, scoreValue } from "./columns.ts";
import { type Condition, conditionOf, type Filter, IMPORTED } from "./filter.ts";
import { insertRows, ROW_TABLES, rowsIn, selectWithRows } from "./rows.ts";
import { insertSeats, keyOf, saveScores, SEATS_JSON, seatsIn } from "./seat-rows.ts";

/** A stored session's summary, with the fields that only the database has. */
export interface StoredSummary extends Summary {
  unranked: Unranked | null;
  /** Whether an import created or extended the session. */
  imported: boolean;
}

/** The rows written to each table per transaction. Longer transactions would delay live saves. */
const SLICE_ROWS = 2000;

/** Estimates the cost of storing a session, in rows. Its `sessions` row and indexes count as 20. */
export function writeCost(log: Log): number {
  const notes = log.notes?.reduce((sum, row) => sum + notesCost(row), 0) ?? 0;
  return log.inputs.length + log.draws.length + log.checkpoints.length + notes + 20;
}

/** Returns the step at which the notes after step `after` fill a slice, or else Infinity. */
function notesSliceEnd({ notes = [] }: Log, after: number): number {
  for (let i = indexAfter(notes, after), cost = 0; i < notes.length; i++) {
    if ((cost += notesCost(notes[i])) >= SLICE_ROWS) return notes[i][0];
  }
  return Infinity;
}

/**
 * Appends the unsaved steps of `log`. Each transaction writes only complete steps, so an
 * interruption always leaves a valid session.
 */
export function saveSession(db: Database, game: Game, log: Log): void {
  while (db.transaction(() => saveSlice(db, game, log)).steps < log.steps) letOtherWritersIn();
}

/** Saves sessions in batches, because a commit costs more than writing a short session does. */
export class SessionWriter {
  readonly #queue: Log[] = [];
  #rows = 0;

  constructor(readonly db: Database, readonly game: Game) {}

  /** The session is stored by the next `flush` at the latest. */
  add(log: Log): void {
    const rows = writeCost(log);
    if (this.#rows + rows > 2 * SLICE_ROWS) this.flush();
    if (rows > SLICE_ROWS) {
      this.flush();
      return saveSession(this.db, this.game, log);
    }
    this.#queue.push(log);
    this.#rows += rows;
  }

  flush(): void {
    const logs = this.#queue.splice(0);
    this.#rows = 0;
    if (logs.length === 0) return;
    this.db.transaction(() => logs.forEach((log) => saveSlice(this.db, this.game, log)));
  }
}

/**
 * Stores the next slice of `log`. Must be called inside a transaction. Returns the total number of
 * steps stored and, if the session finished as a copy of a ranked one, which of the two is ranked.
 */
export function saveSlice(
  db: Database,
  game: Game,
  log: Log,
  { imported = false } = {},
): { steps: number; copies?: Copies } {
  const stored = db.get<{ key: number; steps: number }>(
    "SELECT key, steps FROM sessions WHERE id = ?",
    log.id,
  );
  const after = stored?.steps ?? -1;
  if (after > log.steps) return { steps: after };
  const steps = Math.min(
    log.steps,
    notesSliceEnd(log, after),
    ...ROW_TABLES.map((name) =>
      log[name][indexAfter(log[name], after) + SLICE_ROWS]?.[0] ?? Infinity
    ),
  );
  const isWhole = steps === log.steps;
  const { ending = null, score = null, stopped = null, scores } = isWhole ? log : {};
  const result = [steps, ending, scoreValue(score), stopped];
  const key = stored?.key ?? insertSession(db, game, log, result);
  if (stored) {
    db.run(
      // The stored reason for stopping is kept until another step is added.
      `UPDATE sessions SET steps = ?1, ending = ?2, score = ?3,
         stopped = coalesce(?4, iif(steps = ?1, stopped, NULL)) WHERE key = ?5`,
      ...result,
      key,
    );
  }
  for (const name of ROW_TABLES) {
    insertRows(db, name, key, rowsOf<Row>(log[name], after + 1, steps));
  }
  if (log.notes) saveNotes(db, key, rowsOf(log.notes, after + 1, isWhole ? Infinity : steps));
  if (log.error && isWhole) saveError(db, key, log.error);
  if (scores) saveScores(db, key, scores);
  if (scores && stored) unrankIfUnplayed(db, game, log);
  if (imported) {
    const sql = "INSERT INTO imported_sessions VALUES (?, ?) ON CONFLICT DO NOTHING";
    db.run(sql, key, stored ? 1 : 0);
  } else if (!stored && log.parent === null) {
    for (const player of registeredPlayers(log)) addLocalPlayer(db, player, log.startedMs);
  } else if (stored && ending !== null && !log.freshSeed) {
    const sql = "UPDATE attempts SET finished_ms = ? WHERE session = ? AND finished_ms IS NULL";
    db.run(sql, Date.now(), key);
  }
  const mayBeDuplicate = log.freshSeed && isDecided({ ending, scores });
  return { steps, copies: mayBeDuplicate ? demoteDuplicate(db, log) : undefined };
}

const COLUMNS = [
  ...HEADER_COLUMNS,
  "player_key",
  "unranked",
  "steps",
  "ending",
  "score",
  "stopped",
];
const INSERT = `INSERT INTO sessions (${COLUMNS}) VALUES (${COLUMNS.map(() => "?")})`;

function insertSession(db: Database, game: Game, log: Log, result: SQLInputValue[]): number {
  const values = [...headerValues(log), keyOf(log), whyUnranked(game, log), ...result];
  const key = db.insert(INSERT, ...values);
  if (log.seats) insertSeats(db, key, log.seats);
  return key;
}

/**
 * The columns of a {@link StoredSummary}. The score is outside the JSON, where SQLite may round it.
 */
const LISTED = `${HEADER_JSON} header, steps, ending, score, stopped, unranked,
  ${IMPORTED} imported, ${SEATS_JSON} seats, ${ERROR_JSON} error`;
type ListedRow = Record<string, unknown> & { header: string; seats: string; error: string | null };

function parseListed(row: ListedRow): StoredSummary {
  const { steps, ending, score, stopped, unranked } = row;
  const imported = row.imported === 1;
  return Object.assign(
    JSON.parse(row.header),
    {
      steps,
      ending,
      score,
      stopped,
      unranked,
      imported,
    },
    seatsIn(row.seats),
    row.error && { error: JSON.parse(row.error) },
  );
}

/** Returns the sessions that meet a condition, latest first. */
export function sessionsWhere(
  db: Database,
  [sql, ...values]: Condition,
  limit = -1,
): StoredSummary[] {
  return db.all<ListedRow>(
    `SELECT ${LISTED} FROM sessions WHERE ${sql} ORDER BY key DESC LIMIT ?`,
    ...values,
    limit,
  ).map(parseListed);
}

export function latestSessions(db: Database, filter: Filter, limit = -1): StoredSummary[] {
  return sessionsWhere(db, conditionOf(db, filter), limit);
}

export function summaryOf(db: Database, id: string): StoredSummary | undefined {
  return sessionsWhere(db, ["id = ?", id])[0];
}

export function branchesOf(db: Database, id: string): StoredSummary[] {
  return sessionsWhere(db, ["parent = ?", id]).reverse();
}

const LOADED = `${LISTED}, ${NOTES_JSON} notes`;
// Each is a single statement, so it reads a consistent snapshot of a session that is being played.
const BY_ID = selectWithRows(LOADED, "id = ?");
const BY_KEY = selectWithRows(LOADED, "key = ?2 AND +id = ?1");

/** Loads a session with its rows. Passing `key` bypasses the index of ids, which may be damaged. */
export function loadSession(
  db: Database,
  id: string,
  key?: number,
): (Log & StoredSummary) | undefined {
  const stored = key === undefined
    ? db.get<ListedRow>(BY_ID, id)
    : db.get<ListedRow>(BY_KEY, id, key);
  return stored &&
    Object.assign(parseListed(stored), rowsIn(stored), notesIn(stored.notes as string));
}

export function hasSessionsOf(db: Database, game: string): boolean {
  return db.get("SELECT 1 FROM sessions WHERE game = ? LIMIT 1", game) !== undefined;
}

/** Loads the session given by an id, a unique prefix of one, or `last`. Throws if there is none. */
export function findSession(db: Database, name: string): Log & StoredSummary {
  const prefix = name.trim().toLowerCase();
  const rows = prefix === "last"
    ? db.all<{ id: string }>("SELECT id FROM sessions ORDER BY key DESC LIMIT 1")
    : db.all<{ id: string }>(
      "SELECT id FROM sessions WHERE id >= ?1 AND id < ?1 || '~' AND ?1 <> '' ORDER BY id LIMIT 4",
      prefix,
    );
  const ids = rows.map(({ id }) => id);
  if (ids.length > 1 && ids[0] !== prefix) {
    throw new InputError(`more than one session starts with ${quote(name)}: ${ids.join(", ")}`);
  }
  const log = ids.length ? loadSession(db, ids[0]) : undefined;
  if (log) return log;
  throw new InputError(
    prefix === "last"
      ? `there is no session in ${db.path} yet`
      : `there is no session ${quote(name)} in ${db.path}`,
  );
}

/** Deletes a session. Its branches remain, because each has its own copy of the shared steps. */
export function deleteSession(db: Database, id: string): void {
  db.transaction(() => {
    const deleted = db.get<{ game: string; seed: number }>(
      "DELETE FROM sessions WHERE id = ? RETURNING game, seed",
      id,
    );
    if (deleted) promoteDuplicate(db, deleted);
  });
}
