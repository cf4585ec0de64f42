import type { SQLInputValue } from "node:sqlite";
import { InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import { indexAfter, type Log, type Row, rowsOf, type Summary } from "../log.ts";
import { type Database, sleep } from "./database.ts";
import { notePlayer, playerKey } from "./players.ts";
import { settleDuplicates, type Unranked, whyUnranked } from "./ranking.ts";

/** A session as the database lists it. */
export interface Listed extends Summary {
  unranked: Unranked | null;
}

const TABLES = ["inputs", "draws", "checkpoints"] as const;
/** Rows of one table in one transaction. Longer ones would keep a live game from saving. */
const SLICE = 2000;

/**
 * Appends what the database lacks of `log`. Each transaction holds whole steps, so whatever
 * interrupts it leaves a valid session.
 */
export function saveSession(db: Database, game: Game, log: Log): void {
  while (db.transaction("write", () => saveSlice(db, game, log)) < log.steps) sleep(3);
}

/** Returns the steps that are stored afterwards. */
function saveSlice(db: Database, game: Game, log: Log): number {
  const stored = db.get<{ key: number; steps: number }>(
    "SELECT key, steps FROM sessions WHERE id = ?",
    log.id,
  );
  const after = stored?.steps ?? -1;
  if (after > log.steps) return after;
  const steps = Math.min(
    log.steps,
    ...TABLES.map((name) => log[name][indexAfter(log[name], after) + SLICE]?.[0] ?? Infinity),
  );
  const { ending = null, score = null, stopped = null } = steps === log.steps ? log : {};
  // A plain number would be stored as a real, and read "30.0" in sqlite3.
  const result = [steps, ending, Number.isSafeInteger(score) ? BigInt(score!) : score, stopped];
  const key = stored?.key ?? insertSession(db, game, log, result);
  if (stored) {
    db.run(
      "UPDATE sessions SET steps = ?, ending = ?, score = ?, stopped = coalesce(?, stopped) " +
        "WHERE key = ?",
      ...result,
      key,
    );
  }
  for (const name of TABLES) insertRows(db, name, key, rowsOf<Row>(log[name], after + 1, steps));
  if (ending !== null && log.freshSeed) settleDuplicates(db, log);
  return steps;
}

function insertSession(db: Database, game: Game, log: Log, result: SQLInputValue[]): number {
  const { player, city } = log;
  if (city !== null) notePlayer(db, { name: player, city }, log.startedMs);
  return db.get<{ key: number }>(
    `INSERT INTO sessions (id, game, rules, options, seed, fresh_seed, epoch_ms, started_ms, origin,
       player, city, player_key, parent, parent_step, unranked, steps, ending, score, stopped)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key`,
    ...[log.id, log.game, log.rules, JSON.stringify(log.options ?? {}), log.seed],
    ...[Number(log.freshSeed), log.epochMs, log.startedMs, log.origin, player, city],
    city === null ? null : playerKey({ name: player, city }),
    ...[log.parent, log.parentStep, whyUnranked(game, log), ...result],
  )!.key;
}

const inserts = new Map<string, string>();

/** Many rows to a statement is three times as fast as one. Powers of two keep statements few. */
function insertRows(db: Database, table: string, key: number, rows: Row[]): void {
  for (let done = 0, count = 64; done < rows.length; done += count) {
    while (done + count > rows.length) count >>= 1;
    let sql = inserts.get(table + count);
    if (!sql) {
      const row = `(?1${",?".repeat(rows[0].length)})`;
      inserts.set(table + count, sql = `INSERT INTO ${table} VALUES ${Array(count).fill(row)}`);
    }
    const values: SQLInputValue[] = [key];
    for (let i = done; i < done + count; i++) {
      for (const value of rows[i]) {
        values.push(typeof value === "object" && value ? JSON.stringify(value) : value);
      }
    }
    db.run(sql, ...values);
  }
}

const SUMMARY = `json_object('id', id, 'game', game, 'rules', rules, 'options', json(options),
  'seed', seed, 'freshSeed', json(iif(fresh_seed, 'true', 'false')), 'epochMs', epoch_ms,
  'startedMs', started_ms, 'origin', origin, 'player', player, 'city', city, 'parent', parent,
  'parentStep', parent_step, 'steps', steps, 'ending', ending, 'score', score, 'stopped', stopped,
  'unranked', unranked)`;

/** The sessions that `clause`, a WHERE, ORDER BY or LIMIT, picks. */
export function selectSessions(db: Database, clause: string, ...values: SQLInputValue[]): Listed[] {
  return db.all<{ json: string }>(`SELECT ${SUMMARY} json FROM sessions ${clause}`, ...values)
    .map(({ json }) => JSON.parse(json));
}

/** One JSON text for a table's rows crosses from SQLite several times as fast as the rows do. */
function rowsAsJson(table: string, columns: string, order: string): string {
  return `(SELECT json_group_array(json_array(${columns}))
    FROM (SELECT * FROM ${table} WHERE session = key ORDER BY ${order})) ${table}`;
}

const LOAD = `SELECT ${SUMMARY} summary, ${rowsAsJson("inputs", "step, input, ms", "step")},
  ${rowsAsJson("draws", "step, ord, label, min, max, value", "step, ord")},
  ${rowsAsJson("checkpoints", "step, json(state)", "step")} FROM sessions WHERE id = ?`;

export function loadSession(db: Database, id: string): (Log & Listed) | undefined {
  const row = db.get<Record<string, string>>(LOAD, id);
  if (!row) return;
  const log = JSON.parse(row.summary);
  for (const name of TABLES) log[name] = JSON.parse(row[name]);
  return log;
}

/** Every id, in the order in which the sessions were stored. */
export function sessionIds(db: Database): string[] {
  return db.all<{ id: string }>("SELECT id FROM sessions ORDER BY key").map(({ id }) => id);
}

/** The session that `name` stands for: an id, the start of just one, or `last`. */
export function findSession(db: Database, name: string): Log & Listed {
  const start = name.trim().toLowerCase();
  const ids =
    (start === "last"
      ? db.all<{ id: string }>("SELECT id FROM sessions ORDER BY key DESC LIMIT 1")
      : db.all<{ id: string }>(
        "SELECT id FROM sessions WHERE id >= ?1 AND id < ?1 || '~' AND ?1 <> '' ORDER BY id LIMIT 4",
        start,
      )).map(({ id }) => id);
  if (ids.length > 1 && ids[0] !== start) {
    throw new InputError(`more than one session starts with ${quote(name)}: ${ids.join(", ")}`);
  }
  const log = ids.length ? loadSession(db, ids[0]) : undefined;
  if (log) return log;
  throw new InputError(
    start === "last"
      ? `there is no session in ${db.path} yet`
      : `there is no session ${quote(name)} in ${db.path}, and no file of that name`,
  );
}

/** Branches hold their own copy of the steps that they share, so they outlive their parent. */
export function deleteSession(db: Database, id: string): void {
  db.transaction("write", () => {
    const gone = db.get<{ key: number; game: string; seed: number }>(
      "DELETE FROM sessions WHERE id = ? RETURNING key, game, seed",
      id,
    );
    if (!gone) return;
    for (const name of TABLES) db.run(`DELETE FROM ${name} WHERE session = ?`, gone.key);
    settleDuplicates(db, gone);
  });
}
