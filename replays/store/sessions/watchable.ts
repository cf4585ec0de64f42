// The sessions that others may watch, and the new steps of one that is being watched.

import type { InputRow, Summary } from "../../session/log.ts";
import { type Player, playerKey } from "../../session/names.ts";
import { SECRET } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { DECIDED, FORFEITED, SEATS_JSON, seatsIn } from "./seat-rows.ts";
import { type Listed, sessionsWhere } from "./sessions.ts";

const AMONG = "IN (SELECT value FROM json_each(?))";

/** The finished games that people played last, but for those that are still secret. */
export function latestFinished(db: Database, games: string[], limit: number): Listed[] {
  // A plus sign keeps SQLite from using an index, and so from sorting all of a game's sessions.
  return sessionsWhere(db, [
    `origin = 'live' AND +${DECIDED} AND +parent IS NULL AND +game ${AMONG}
     AND NOT +${SECRET}`,
    JSON.stringify(games),
  ], limit);
}

/** The latest finished sessions, except for other players' rounds of an open challenge. */
export function latestWatchable(db: Database, viewer: Player | undefined, limit: number): Listed[] {
  const own = viewer ? playerKey(viewer) : null;
  return sessionsWhere(db, [`${DECIDED} AND (NOT ${SECRET} OR player_key = ?)`, own], limit);
}

/** Those of the sessions `ids` that are not secret. */
export function watchable(db: Database, ids: string[]): Listed[] {
  return sessionsWhere(db, [`id ${AMONG} AND NOT ${SECRET}`, JSON.stringify(ids)]);
}

/** Whether another session, which drew this one's seed fresh, is still being played. */
export function sharesOpenSeed(db: Database, { id, game, seed }: Summary): boolean {
  const sql = `SELECT 1 FROM sessions
    WHERE game = ? AND seed = ? AND ending IS NULL AND fresh_seed = 1 AND id <> ?
      AND NOT ${FORFEITED}`;
  return db.get(sql, game, seed, id) !== undefined;
}

type Result = Pick<Summary, "steps" | "ending" | "score" | "stopped">;

/** Where a session stands now, with its inputs after the step `after`. */
export function progressOf(
  db: Database,
  id: string,
  after: number,
): (Result & Pick<Summary, "seats" | "scores"> & { inputs: InputRow[] }) | undefined {
  const row = db.get<Result & { inputs: string; seats: string }>(
    `SELECT steps, ending, score, stopped, ${SEATS_JSON} seats, (
       SELECT json_group_array(json_array(step, input, ms)) FROM inputs
       WHERE session = key AND step > ?) inputs
     FROM sessions WHERE id = ?`,
    ...[after, id],
  );
  if (!row) return;
  const { seats, inputs, ...result } = row;
  return { ...result, ...seatsIn(seats), inputs: JSON.parse(inputs) };
}
