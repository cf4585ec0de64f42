// Writes and reads the `seats` table, which has a row for each seat of a match.

import type { Seat } from "../../session/header.ts";
import type { Summary } from "../../session/log.ts";
import { playerKey } from "../../session/names.ts";
import { isRemoved, REMOVED } from "../../session/seats.ts";
import type { Database } from "../db/database.ts";
import { scoreValue } from "./columns.ts";

// Conditions on a row of `sessions`.
export const SEATED = "key IN (SELECT session FROM seats)";
/** The match was decided without an ending: by a forfeit, a resignation or an abort. */
export const FORFEITED = `(ending IS NULL AND stopped IS NOT NULL
  AND EXISTS (SELECT 1 FROM seats WHERE session = key AND score IS NOT NULL))`;
export const DECIDED = `(ending IS NOT NULL OR ${FORFEITED})`;
export const FROM_LOBBY = "EXISTS (SELECT 1 FROM seats WHERE session = key AND owner IS NOT NULL)";

/**
 * An expression for a SELECT from `sessions` that gives the seats as JSON. Scores go through
 * `quote`, because SQLite's JSON may drop digits.
 */
export const SEATS_JSON = `(SELECT json_group_array(json_array(
  origin, player, city, iif(score IS NULL, NULL, quote(score)))) FROM seats WHERE session = key)`;

/** Parses {@link SEATS_JSON}. Both fields are absent for a single-player session. */
export function seatsIn(json: string): Pick<Summary, "seats" | "scores"> {
  if (json === "[]") return {};
  const rows: [Seat["origin"], string, string | null, string | null][] = JSON.parse(json);
  const seats = rows.map(([origin, player, city]) => ({ origin, player, city }));
  const scores = rows.flatMap(([, , , score]) => score === null ? [] : Number(score));
  return scores.length ? { seats, scores } : { seats };
}

/** Returns the key of the seat's player, or null if the player is not registered. */
export function keyOf({ player, city }: Seat): string | null {
  return city === null ? null : playerKey({ name: player, city });
}

export function insertSeats(db: Database, session: number, seats: readonly Seat[]): void {
  for (const [i, seat] of seats.entries()) {
    db.run(
      `INSERT INTO seats (session, seat, origin, player, city, player_key)
       VALUES (?, ?, ?, ?, ?, ?)`,
      session,
      i,
      seat.origin,
      seat.player,
      seat.city,
      keyOf(seat),
    );
  }
}

export function saveScores(db: Database, session: number, scores: readonly number[]): void {
  const sql = "UPDATE seats SET score = ? WHERE session = ? AND seat = ?";
  for (const [seat, score] of scores.entries()) db.run(sql, scoreValue(score), session, seat);
}

/** Returns the number of seats in a game's latest match, or 0 if it has no matches. */
export function storedSeats(db: Database, game: string): number {
  return db.get<{ count: number }>(
    `SELECT count(*) count FROM seats WHERE session = (
       SELECT max(session) FROM seats CROSS JOIN sessions ON key = session WHERE game = ?)`,
    game,
  )!.count;
}

/**
 * Whether a session is kept when one of its players is removed. A decided match is kept as long as
 * another person who played it remains. In `seats`, the removed player must be omitted or
 * anonymised.
 */
export function isKeptForOpponents(
  { seats = [], scores }: Pick<Summary, "seats" | "scores">,
): boolean {
  return scores !== undefined && seats.some((seat) => seat.origin !== "bot" && !isRemoved(seat));
}

/** Anonymises the player with this key in a match, and marks the match as unranked. */
export function removeFromMatch(db: Database, id: string, key: string): void {
  const blank = "player = ?, city = NULL, player_key = NULL";
  db.run(
    `UPDATE seats SET ${blank}, owner = NULL
     WHERE player_key = ? AND session = (SELECT key FROM sessions WHERE id = ?)`,
    REMOVED.player,
    key,
    id,
  );
  db.run(`UPDATE sessions SET ${blank} WHERE player_key = ? AND id = ?`, REMOVED.player, key, id);
  db.run(
    "UPDATE sessions SET unranked = 'guest' WHERE id = ? AND coalesce(unranked = 'duplicate', 1)",
    id,
  );
}
