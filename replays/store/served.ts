// The queries of a server: who owns a game, what a spectator has missed, and lists for its pages.

import type { Game } from "../../games/game.ts";
import type { InputRow, Log, Summary } from "../log.ts";
import type { Database } from "./database.ts";
import { saveSlice } from "./sessions.ts";

/** A session that is played through the server. `owner` is set until it has first been stored. */
export interface Served {
  game: Game;
  log: Log;
  owner?: string;
}

/** Stores them all in one commit. Returns those that have been deleted meanwhile, and stay so. */
export function saveServed<T extends Served>(db: Database, sessions: Iterable<T>): Set<T> {
  const deleted = new Set<T>();
  db.transaction(() => {
    for (const served of sessions) {
      const { game, log, owner } = served;
      if (!owner && !db.get("SELECT 1 FROM sessions WHERE id = ?", log.id)) deleted.add(served);
      else while (saveSlice(db, game, log).steps < log.steps);
      if (owner) {
        db.run("INSERT INTO owners SELECT key, ? FROM sessions WHERE id = ?", owner, log.id);
      }
    }
  });
  return deleted;
}

/** A session's line in a list. */
export type Entry = Pick<
  Summary,
  | "id"
  | "game"
  | "player"
  | "city"
  | "startedMs"
  | "steps"
  | "ending"
  | "score"
  | "stopped"
  | "parent"
>;

const ENTRY = "id, game, player, city, started_ms startedMs, steps, ending, score, stopped, parent";

export function isOwner(db: Database, id: string, owner: string): boolean {
  const sql = "SELECT 1 FROM sessions JOIN owners ON session = key WHERE id = ? AND owner = ?";
  return db.get(sql, id, owner) !== undefined;
}

/** The last game that `owner` began, with those `options` if they are given. */
export function latestOwned(
  db: Database,
  owner: string,
  game: string,
  options?: unknown,
): Entry | undefined {
  return db.get(
    `SELECT ${ENTRY} FROM owners CROSS JOIN sessions ON session = key
     WHERE owner = ? AND game = ? AND coalesce(options = ?, 1) AND parent IS NULL
     ORDER BY session DESC LIMIT 1`,
    ...[owner, game, options === undefined ? null : JSON.stringify(options)],
  );
}

export function unfinishedOwned(db: Database, owner: string, limit: number): Entry[] {
  return db.all(
    `SELECT ${ENTRY} FROM owners CROSS JOIN sessions ON session = key
     WHERE owner = ? AND ending IS NULL AND stopped IS NULL AND steps > 0
     ORDER BY session DESC LIMIT ?`,
    ...[owner, limit],
  );
}

/** Deletes the games that were opened before `ms` and never got an answer. */
export function dropUnplayed(db: Database, ms: number): void {
  db.run(
    `DELETE FROM sessions WHERE key IN (SELECT session FROM owners) AND steps = 0 AND started_ms < ?`,
    ms,
  );
}

/** The finished games that people played last. */
export function latestFinished(db: Database, games: string[], limit: number): Entry[] {
  return db.all(
    `SELECT ${ENTRY} FROM sessions NOT INDEXED
     WHERE origin = 'live' AND ending IS NOT NULL AND parent IS NULL
       AND game IN (SELECT value FROM json_each(?))
     ORDER BY key DESC LIMIT ?`,
    ...[JSON.stringify(games), limit],
  );
}

export function entriesOf(db: Database, ids: string[]): Entry[] {
  const sql =
    `SELECT ${ENTRY} FROM sessions WHERE id IN (SELECT value FROM json_each(?)) ORDER BY key DESC`;
  return db.all(sql, JSON.stringify(ids));
}

/** Whether another session, which drew this one's seed fresh, is still being played. */
export function sharesOpenSeed(db: Database, { id, game, seed }: Summary): boolean {
  const sql = `SELECT 1 FROM sessions
    WHERE game = ? AND seed = ? AND ending IS NULL AND fresh_seed = 1 AND id <> ?`;
  return db.get(sql, game, seed, id) !== undefined;
}

/** Where a session stands now, with its inputs after the step `after`. */
export function progressOf(
  db: Database,
  id: string,
  after: number,
): (Pick<Summary, "steps" | "ending" | "score"> & { inputs: InputRow[] }) | undefined {
  const row = db.get<Pick<Summary, "steps" | "ending" | "score"> & { inputs: string }>(
    `SELECT steps, ending, score, (
       SELECT json_group_array(json_array(step, input, ms)) FROM inputs
       WHERE session = key AND step > ?) inputs
     FROM sessions WHERE id = ?`,
    ...[after, id],
  );
  return row && { ...row, inputs: JSON.parse(row.inputs) };
}
