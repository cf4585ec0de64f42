import type { SQLInputValue } from "node:sqlite";
import { InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";
import {
  type DrawRow,
  indexAfter,
  type InputRow,
  type Log,
  type Row,
  rowsOf,
  type Summary,
} from "../log.ts";
import { playerKey } from "../names.ts";
import { sleep } from "./connect.ts";
import type { Database } from "./database.ts";
import { insertRows } from "./insert.ts";
import { notePlayer } from "./players.ts";
import { settleDuplicates, type Unranked, whyUnranked } from "./ranking.ts";

/** A session as the database lists it. */
export interface Listed extends Summary {
  unranked: Unranked | null;
}

const TABLES = ["inputs", "draws", "checkpoints"] as const;
/** Rows of one table in one transaction. Longer ones would keep a live game from saving. */
const SLICE = 2000;
/** What a session's own row and its indexes cost, counted in other rows. */
const SESSION_WEIGHT = 20;

/**
 * Appends what the database lacks of `log`. Each transaction holds whole steps, so whatever
 * interrupts it leaves a valid session.
 */
export function saveSession(db: Database, game: Game, log: Log): void {
  while (db.transaction(() => saveSlice(db, game, log)) < log.steps) sleep(3);
}

/** Saves many sessions, several to a commit, since a short game costs less than its commit. */
export class SessionWriter {
  readonly #waiting: Log[] = [];
  #rows = 0;

  constructor(readonly db: Database, readonly game: Game) {}

  /** The session is stored by the next `flush` at the latest. */
  add(log: Log): void {
    const rows = log.inputs.length + log.draws.length + log.checkpoints.length + SESSION_WEIGHT;
    if (this.#rows + rows > 2 * SLICE) this.flush();
    if (rows > SLICE) {
      this.flush();
      return saveSession(this.db, this.game, log);
    }
    this.#waiting.push(log);
    this.#rows += rows;
  }

  flush(): void {
    const logs = this.#waiting.splice(0);
    this.#rows = 0;
    if (logs.length === 0) return;
    this.db.transaction(() => logs.forEach((log) => saveSlice(this.db, this.game, log)));
  }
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
  return db.insert(
    `INSERT INTO sessions (id, game, rules, options, seed, fresh_seed, epoch_ms, started_ms, origin,
       player, city, player_key, parent, parent_step, unranked, steps, ending, score, stopped)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[log.id, log.game, log.rules, JSON.stringify(log.options ?? {}), log.seed],
    ...[Number(log.freshSeed), log.epochMs, log.startedMs, log.origin, player, city],
    city === null ? null : playerKey({ name: player, city }),
    ...[log.parent, log.parentStep, whyUnranked(game, log), ...result],
  );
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

/**
 * A table's rows cross from SQLite as one JSON text, in step order since that is the table's only
 * key. Writing and parsing that text is most of what verifying costs, so a row that is like its
 * table's first but for its step (and a draw's value) crosses as one number.
 */
const LOAD = `SELECT ${SUMMARY} summary,
  (SELECT json_group_array(iif(
     input = i.input AND ms IS NULL AND step > i.step, step, json_array(step, input, ms)))
   FROM inputs WHERE session = key) inputs,
  (SELECT json_group_array(iif(
     label = d.label AND min = d.min AND max = d.max AND ord = 0 AND step > d.step
       AND step >> 24 = 0 AND value >> 8 = 0,
     step << 8 | value, json_array(step, ord, label, min, max, value)))
   FROM draws WHERE session = key) draws,
  (SELECT json_group_array(json_array(step, json(state)))
   FROM checkpoints WHERE session = key) checkpoints
  FROM sessions LEFT JOIN inputs i ON i.session = key LEFT JOIN draws d ON d.session = key
  WHERE id = ? LIMIT 1`;

export function loadSession(db: Database, id: string): (Log & Listed) | undefined {
  const stored = db.get<Record<string, string>>(LOAD, id);
  if (!stored) return;
  const log: Log & Listed = JSON.parse(stored.summary);
  log.inputs = unpack<InputRow>(stored.inputs, (step, first) => [step, first[1], null]);
  log.draws = unpack<DrawRow>(
    stored.draws,
    (bits, first) => [bits >>> 8, 0, first[2], first[3], first[4], bits & 255],
  );
  log.checkpoints = JSON.parse(stored.checkpoints);
  return log;
}

function unpack<T extends Row>(json: string, expand: (packed: number, first: T) => T): T[] {
  const rows: (T | number)[] = JSON.parse(json);
  return rows.map((row) => typeof row === "number" ? expand(row, rows[0] as T) : row);
}

/** Every id, in the order in which the sessions were stored. */
export function sessionIds(db: Database): string[] {
  return db.all<{ id: string }>("SELECT id FROM sessions ORDER BY key").map(({ id }) => id);
}

export function holdsGame(db: Database, game: string): boolean {
  return db.get("SELECT 1 FROM sessions WHERE game = ? LIMIT 1", game) !== undefined;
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
  db.transaction(() => {
    const gone = db.get<{ game: string; seed: number }>(
      "DELETE FROM sessions WHERE id = ? RETURNING game, seed",
      id,
    );
    if (gone) settleDuplicates(db, gone);
  });
}
