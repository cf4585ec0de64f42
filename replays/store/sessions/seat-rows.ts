// The seats of a game for several, into their table and out again.

import type { Seat } from "../../session/header.ts";
import type { Summary } from "../../session/log.ts";
import { playerKey } from "../../session/names.ts";
import { isRemoved, REMOVED } from "../../session/seats.ts";
import { scoreValue } from "./columns.ts";
import type { Database } from "../db/database.ts";

// Conditions on a row of `sessions`.
export const SEATED = "key IN (SELECT session FROM seats)";
export const FORFEITED = `(ending IS NULL AND stopped IS NOT NULL
  AND EXISTS (SELECT 1 FROM seats WHERE session = key AND score IS NOT NULL))`;
export const DECIDED = `(ending IS NOT NULL OR ${FORFEITED})`;
export const FROM_LOBBY = "EXISTS (SELECT 1 FROM seats WHERE session = key AND owner IS NOT NULL)";

/** For a SELECT from `sessions`. `quote` keeps every digit of a score, where JSON might not. */
export const SEATS_JSON = `(SELECT json_group_array(json_array(
  origin, player, city, iif(score IS NULL, NULL, quote(score)))) FROM seats WHERE session = key)`;

/** Reads {@link SEATS_JSON}. A game for one has neither field. */
export function seatsIn(json: string): Pick<Summary, "seats" | "scores"> {
  if (json === "[]") return {};
  const rows: [Seat["origin"], string, string | null, string | null][] = JSON.parse(json);
  const seats = rows.map(([origin, player, city]) => ({ origin, player, city }));
  const scores = rows.flatMap(([, , , score]) => score === null ? [] : Number(score));
  return scores.length ? { seats, scores } : { seats };
}

/** The key of a registered player, or else null. */
export function keyOf({ player, city }: Seat): string | null {
  return city === null ? null : playerKey({ name: player, city });
}

export function insertSeats(db: Database, session: number, seats: readonly Seat[]): void {
  for (const [i, seat] of seats.entries()) {
    db.run(
      "INSERT INTO seats (session, seat, origin, player, city, player_key) VALUES (?, ?, ?, ?, ?, ?)",
      ...[session, i, seat.origin, seat.player, seat.city, keyOf(seat)],
    );
  }
}

export function saveScores(db: Database, session: number, scores: readonly number[]): void {
  const sql = "UPDATE seats SET score = ? WHERE session = ? AND seat = ?";
  for (const [seat, score] of scores.entries()) db.run(sql, scoreValue(score), session, seat);
}

/** The number of seats in a game's latest session that has any, or else 0. */
export function storedSeats(db: Database, game: string): number {
  return db.get<{ count: number }>(
    `SELECT count(*) count FROM seats WHERE session = (
       SELECT max(session) FROM seats CROSS JOIN sessions ON key = session WHERE game = ?)`,
    game,
  )!.count;
}

/**
 * Whether a session outlives a removed player, given its `seats` without them. A decided match
 * belongs to each person who played it.
 */
export function isKeptForOpponents(
  { seats = [], scores }: Pick<Summary, "seats" | "scores">,
): boolean {
  return scores !== undefined && seats.some((seat) => seat.origin !== "bot" && !isRemoved(seat));
}

/** Takes the name of the player with this key out of a match, which is then no longer rated. */
export function removeFromMatch(db: Database, id: string, key: string): void {
  const blank = "player = ?, city = NULL, player_key = NULL";
  db.run(
    `UPDATE seats SET ${blank}, owner = NULL
     WHERE player_key = ? AND session = (SELECT key FROM sessions WHERE id = ?)`,
    ...[REMOVED.player, key, id],
  );
  db.run(`UPDATE sessions SET ${blank} WHERE player_key = ? AND id = ?`, REMOVED.player, key, id);
  db.run(
    "UPDATE sessions SET unranked = 'guest' WHERE id = ? AND coalesce(unranked = 'duplicate', 1)",
    id,
  );
}
