// The games that an entry's author can learn from: its forfeits and its worst games. They are
// secret while the contest is open.

import { type Challenge, KEY_OF_SLUG } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";

/** A game of a contest, as one of its entries saw it. */
export interface EntryGame {
  /** The session's id. */
  session: string;
  round: number;
  /** The entry's seat, or the first of its seats. It is 0 in a game without seats. */
  seat: number;
  /** Null in a game without seats. */
  opponent: string | null;
  /** The entry's score or, in a game with seats, its points. */
  score: number;
}

export interface ForfeitedGame extends EntryGame {
  /** How many of the entry's forfeits have the same error, counting this one. */
  sameError: number;
}

/** The games of the entry called ?2 in the contest whose slug is ?1, from its own side. */
const OWN_GAMES = `WITH
  own_entry AS (SELECT key FROM entries WHERE challenge = ${KEY_OF_SLUG} AND name = ?2),
  own AS (
    SELECT session, round, 0 side, opponent other, score points, forfeit
    FROM entry_games WHERE entry = (SELECT key FROM own_entry)
    UNION ALL
    SELECT session, round, 1, entry, 1 - score, forfeit
    FROM entry_games WHERE opponent = (SELECT key FROM own_entry) AND opponent <> 0)`;
const IS_OWN_FORFEIT = "(forfeit % 2 IS side)";
const GAME_COLUMNS = `(SELECT id FROM sessions WHERE key = session) session, round,
  (SELECT name FROM entries WHERE key = other) opponent, points score`;

/**
 * Returns part of the list of an entry's forfeits. One of each error comes first, the commonest on
 * top. Then come other rounds, since on one seed a bot tends to fail alike against every opponent.
 */
export function forfeitsOf(
  db: Database,
  { slug }: Challenge,
  name: string,
  offset: number,
  limit: number,
): ForfeitedGame[] {
  return db.all(
    `${OWN_GAMES}
     SELECT ${GAME_COLUMNS}, forfeit seat, sameError FROM (
       SELECT *, count(*) OVER (PARTITION BY message) sameError,
         row_number() OVER (PARTITION BY message ORDER BY nthOfRound, round) nth
       FROM (
         SELECT own.*, message,
           row_number() OVER (PARTITION BY message, round ORDER BY e.name, side) nthOfRound
         FROM own LEFT JOIN session_errors USING (session) LEFT JOIN entries e ON e.key = other
         WHERE ${IS_OWN_FORFEIT}
       ) ORDER BY nth, sameError DESC, message LIMIT ?3 OFFSET ?4
     ) ORDER BY nth, sameError DESC, message`,
    slug,
    name,
    limit,
    offset,
  );
}

/** Returns an entry's lowest scores in a game without seats, lowest first, apart from forfeits. */
export function lowestScores(
  db: Database,
  { slug }: Challenge,
  name: string,
  limit: number,
): EntryGame[] {
  return db.all(
    `${OWN_GAMES}
     SELECT ${GAME_COLUMNS}, 0 seat FROM (
       SELECT * FROM own WHERE NOT ${IS_OWN_FORFEIT} ORDER BY points, round LIMIT ?3
     ) ORDER BY points, round`,
    slug,
    name,
    limit,
  );
}

/**
 * Returns up to `limit` matches against each opponent that an entry did not win, apart from its own
 * forfeits. A loss is worse than a draw, and of two losses the worse is that by more, and then the
 * quicker. `nth` is 1 for the worst against its opponent.
 */
export function worstMatches(
  db: Database,
  { slug }: Challenge,
  name: string,
  limit: number,
): (EntryGame & { nth: number })[] {
  const margin = `(SELECT sum(iif(seat % 2 = side, score, -score)) FROM seats
    WHERE seats.session = own.session)`;
  return db.all(
    `${OWN_GAMES}
     SELECT ${GAME_COLUMNS}, side seat, nth FROM (
       SELECT own.*,
         row_number() OVER (PARTITION BY other ORDER BY points, ${margin}, steps, round, side) nth
       FROM own CROSS JOIN sessions ON key = session WHERE points < 1 AND NOT ${IS_OWN_FORFEIT}
     ) WHERE nth <= ?3`,
    slug,
    name,
    limit,
  );
}

/** Returns the round in which the session `id` counts in a contest, if it does. */
export function contestRoundOf(db: Database, id: string): number | undefined {
  const sql = "SELECT round FROM entry_games JOIN sessions s ON s.key = session WHERE id = ?";
  return db.get<{ round: number }>(sql, id)?.round;
}

/**
 * Returns a text that changes whenever a contest's results do. A game that counts is never altered,
 * and is replaced only along with an entry's identity, so counting the games is enough.
 */
export function resultsVersion(db: Database, { slug, open, opensMs }: Challenge): string {
  const entries = db.all(
    `SELECT name, identity, error, (SELECT count(*) FROM entry_games WHERE entry = key) games
     FROM entries WHERE challenge = ${KEY_OF_SLUG} ORDER BY name`,
    slug,
  );
  return JSON.stringify([open, opensMs, entries]);
}
