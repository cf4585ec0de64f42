// Which sessions count in a contest. Each has a small row, from which the results are computed.

import { pointsOf } from "../../reports/tournament.ts";
import type { Log } from "../../session/log.ts";
import { type Challenge, KEY_OF_SLUG } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { loadSession } from "../sessions/sessions.ts";
import { type Entry, requireOpen } from "./entries.ts";

/** A stored session that has been played here, or verified. */
export interface ContestGame {
  /** The entry in each seat. */
  lineup: Entry[];
  /** The session's id. */
  session: string;
  /** The score, if the game has no seats. */
  score: number;
  ending: string;
  /** Each seat's score, if the game has seats and was decided. */
  scores?: number[];
  /** Which seat's bot failed. */
  failure?: { seat: number };
}

/**
 * Counts games in an open contest, all or none, and returns how many were new. A game is passed
 * over unless its session has a round's seed, the contest's game, rules and options, and the names
 * of entries that are still as `lineup` has them.
 */
export function countGames(db: Database, contest: Challenge, games: ContestGame[]): number {
  return db.transaction(() => {
    requireOpen(db, contest);
    let counted = 0;
    for (const game of games) {
      const [first, second] = game.lineup;
      counted += db.run(
        `INSERT INTO entry_games
         SELECT a.key, coalesce(b.key, 0), r.round, s.key, ?6, ?7
         FROM entries a LEFT JOIN entries b ON b.key = ?3 AND b.identity = ?4
           CROSS JOIN challenges c ON c.key = a.challenge
           CROSS JOIN sessions s ON s.id = ?5
           CROSS JOIN rounds r ON r.seed = s.seed AND +r.challenge = c.key
         WHERE a.key = ?1 AND a.identity = ?2 AND b.key IS ?3
           AND (s.game, s.rules, s.options, s.origin, s.player)
             = (c.game, c.rules, c.options, 'bot', a.name)
           AND NOT EXISTS (SELECT 1 FROM seats
             WHERE session = s.key AND player IS NOT iif(seat % 2, b.name, a.name))
         ON CONFLICT DO NOTHING`,
        first.key,
        first.identity,
        second?.key ?? null,
        second?.identity ?? null,
        game.session,
        second ? pointsOf(game) : game.score,
        game.failure?.seat ?? null,
      );
    }
    return counted;
  });
}

/** Returns the rounds in which a lineup's game counts already. */
export function roundsPlayed(db: Database, [first, second]: Entry[]): Set<number> {
  const sql = `SELECT json_group_array(round) rounds FROM entry_games
    WHERE entry = ? AND opponent = ?`;
  return new Set(JSON.parse(db.get<{ rounds: string }>(sql, first.key, second?.key ?? 0)!.rounds));
}

/** Returns one of the games that count in a contest, if it has any. */
export function anyGameOf(db: Database, { slug }: Challenge): Log | undefined {
  const row = db.get<{ id: string }>(
    `SELECT id FROM entries e JOIN entry_games ON entry = e.key JOIN sessions s ON s.key = session
     WHERE challenge = ${KEY_OF_SLUG} AND ending IS NOT NULL LIMIT 1`,
    slug,
  );
  return row && loadSession(db, row.id);
}

/** A game that counts, as the CSV of `eval` lists it. */
export interface CountedGame {
  round: number;
  entry: string;
  opponent: string | null;
  /** The score or, in a game with seats, the points of `entry`, which has the first seat. */
  score: number;
  ending: string;
  steps: number;
  session: string;
}

/** Returns the games of the rounds from `first` to `last`, by round and then by name. */
export function countedGames(
  db: Database,
  { slug }: Challenge,
  first: number,
  last: number,
): CountedGame[] {
  return db.all<CountedGame>(
    `SELECT round, a.name entry, b.name opponent, g.score, coalesce(ending, stopped) ending, steps,
       id session
     FROM entries a JOIN entry_games g ON entry = a.key LEFT JOIN entries b ON b.key = opponent
       JOIN sessions s ON s.key = g.session
     WHERE a.challenge = ${KEY_OF_SLUG} AND round BETWEEN ? AND ? ORDER BY round, a.name, b.name`,
    slug,
    first,
    last,
  );
}
