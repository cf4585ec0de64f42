// Finds the sessions that others may watch, and fetches the new steps of a live one.

import type { InputRow, NotesRow, Summary } from "../../session/log.ts";
import { type Player, playerKey } from "../../session/names.ts";
import { SECRET } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { notesIn } from "./annotations.ts";
import { DECIDED } from "./seat-rows.ts";
import { sessionsWhere, type StoredSummary, summaryOf } from "./sessions.ts";
import { CAN_CONTINUE } from "./unfinished.ts";

const IN_JSON_LIST = "IN (SELECT value FROM json_each(?))";

/**
 * Returns the latest finished sessions played by people, excluding branches and secret sessions.
 */
export function latestFinished(db: Database, games: string[], limit: number): StoredSummary[] {
  // `sessions_live` has them in order, and no bot's. A unary plus rules the other indexes out.
  return sessionsWhere(db, [
    `origin = 'live' AND +${DECIDED} AND +parent IS NULL AND +game ${IN_JSON_LIST}
     AND NOT +${SECRET}`,
    JSON.stringify(games),
  ], limit);
}

/** Returns the latest finished sessions, except other players' rounds of an open challenge. */
export function latestWatchable(
  db: Database,
  player: Player | undefined,
  limit: number,
): StoredSummary[] {
  const own = player ? playerKey(player) : null;
  return sessionsWhere(db, [`${DECIDED} AND (NOT ${SECRET} OR player_key = ?)`, own], limit);
}

/**
 * The games that have an unfinished session with a fresh seed. The index of those sessions starts
 * with the game, so naming each game lets SQLite look a seed up without reading the whole index.
 */
const OPEN_GAMES = `WITH RECURSIVE games (id) AS (
  SELECT min(game) FROM sessions WHERE fresh_seed = 1 AND ending IS NULL
  UNION ALL
  SELECT (SELECT min(game) FROM sessions WHERE fresh_seed = 1 AND ending IS NULL AND game > games.id)
  FROM games WHERE id IS NOT NULL) SELECT id FROM games`;

/**
 * Returns the sessions, of any game, that can go on and whose secrets `session` holds: those that
 * its seed was drawn for, which may include itself, and the matches that it descends from.
 */
export function runningWithSeed(
  db: Database,
  { seed, parent }: Summary,
): Pick<Summary, "id" | "game">[] {
  return db.all(
    `WITH RECURSIVE ancestors (id) AS (
       VALUES (?) UNION SELECT parent FROM sessions JOIN ancestors USING (id))
     SELECT id, game FROM sessions
     WHERE game IN (${OPEN_GAMES}) AND seed = ? AND fresh_seed = 1 AND ${CAN_CONTINUE}
     UNION ALL
     SELECT id, game FROM sessions WHERE id IN ancestors AND ${CAN_CONTINUE}
       AND EXISTS (SELECT 1 FROM seats WHERE session = key)`,
    parent,
    seed,
  );
}

/** Returns the session that has the id `start`, or else the only one whose id starts with it. */
export function summaryByPrefix(db: Database, start: string): StoredSummary | undefined {
  const [first, second] = db.all<{ id: string }>(
    "SELECT id FROM sessions WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 2",
    start,
  );
  return first && (!second || first.id === start) ? summaryOf(db, first.id) : undefined;
}

/** Returns how far a session has got, unless it was deleted. */
export function progressOf(
  db: Database,
  id: string,
): Pick<Summary, "steps" | "ending" | "stopped"> | undefined {
  return db.get("SELECT steps, ending, stopped FROM sessions WHERE id = ?", id);
}

/** Returns a session's inputs after step `after`, up to and including step `last`. */
export function inputsBetween(db: Database, id: string, after: number, last: number): InputRow[] {
  const { inputs } = db.get<{ inputs: string }>(
    `SELECT json_group_array(json_array(step, input, ms)) inputs FROM inputs
     WHERE session = (SELECT key FROM sessions WHERE id = ?) AND step > ? AND step <= ?`,
    id,
    after,
    last,
  )!;
  return JSON.parse(inputs);
}

/** Like {@link inputsBetween}, for the notes. Returns undefined if there are none. */
export function notesBetween(
  db: Database,
  id: string,
  after: number,
  last: number,
): NotesRow[] | undefined {
  const { notes } = db.get<{ notes: string }>(
    `SELECT json_group_array(json_array(step, seat, note, cut, refused, think_ms)) notes FROM step_notes
     WHERE session = (SELECT key FROM sessions WHERE id = ?) AND step > ? AND step <= ?`,
    id,
    after,
    last,
  )!;
  return notesIn(notes).notes;
}
