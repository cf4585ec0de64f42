// A contest's seeds, settings and entries. A contest is a challenge whose entrants are bots.

import { InputError } from "../../../games/core/errors.ts";
import { foldName } from "../../session/names.ts";
import { type Challenge, findChallenge, KEY_OF_SLUG } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { inShortTransactions } from "../db/short-transactions.ts";

/** A bot in a contest. */
export interface Entry {
  key: number;
  /** Also the player's name in its sessions. */
  name: string;
  /** A hash of the bot's files and the contest's settings, from which its games' ids are made. */
  identity: string;
  /**
   * The path or the command at which `eval` found the bot, so that it can meet a late entry. Null
   * if that is not known. No page shows it.
   */
  source: string | null;
  /** Why it failed its trial, or null if it passed. It is secret while the contest is open. */
  error: string | null;
}

/** Throws unless the contest is open at this moment. */
export function requireOpen(db: Database, { slug, name }: Challenge): void {
  if (findChallenge(db, slug)?.open) return;
  throw new InputError(
    `${name} has closed, so its entries and results can no longer change: its seeds are public`,
  );
}

/** Returns the seeds of a challenge's rounds, in order. They are secret while it is open. */
export function seedsOf(db: Database, { slug }: Challenge): number[] {
  const sql = `SELECT json_group_array(seed) seeds
    FROM (SELECT seed FROM rounds WHERE challenge = ${KEY_OF_SLUG} ORDER BY round)`;
  return JSON.parse(db.get<{ seeds: string }>(sql, slug)!.seeds);
}

/** Returns how many seats a contest's game has. A game without seats has one. */
export function seatsOf(db: Database, { slug }: Challenge): number {
  const sql = `SELECT seats FROM contests WHERE challenge = ${KEY_OF_SLUG}`;
  return db.get<{ seats: number }>(sql, slug)!.seats;
}

/**
 * Returns the limits under which a contest's games were played, or undefined if it has none yet.
 */
export function settingsOf<T>(db: Database, { slug }: Challenge): T | undefined {
  const row = db.get<{ settings: string }>(
    `SELECT settings FROM contests WHERE challenge = ${KEY_OF_SLUG} AND settings IS NOT NULL
       AND EXISTS (SELECT 1 FROM entries e JOIN entry_games ON entry = e.key
                   WHERE e.challenge = contests.challenge)`,
    slug,
  );
  return row && JSON.parse(row.settings);
}

export function saveSettings(db: Database, { slug }: Challenge, settings: object): void {
  const sql = `UPDATE contests SET settings = ? WHERE challenge = ${KEY_OF_SLUG}`;
  db.run(sql, JSON.stringify(settings), slug);
}

/** Returns a contest's entries by name, with those that failed their trial. */
export function entriesOf(db: Database, { slug }: Challenge): Entry[] {
  return db.all<Entry>(
    `SELECT key, name, identity, source, error FROM entries
     WHERE challenge = ${KEY_OF_SLUG} ORDER BY name`,
    slug,
  );
}

/** Adds an entry to an open contest. If it has changed, its earlier games are deleted. */
export function saveEntry(db: Database, contest: Challenge, entry: Omit<Entry, "key">): Entry {
  const { name, identity, source, error } = entry;
  const earlier = entriesOf(db, contest).find((other) => foldName(other.name) === foldName(name));
  if (earlier && earlier.identity !== identity) removeEntry(db, contest, earlier, true);
  return db.transaction(() => {
    requireOpen(db, contest);
    const { key } = db.get<{ key: number }>(
      `INSERT INTO entries VALUES (NULL, ${KEY_OF_SLUG}, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET source = excluded.source, error = excluded.error RETURNING key`,
      contest.slug,
      name,
      identity,
      source,
      error,
    )!;
    return { key, ...entry };
  });
}

/**
 * Takes an entry out of an open contest, and deletes its games, whether they counted or not. If it
 * `isReplaced`, imported games that do not count are kept, since they may be the new version's.
 */
export function removeEntry(
  db: Database,
  contest: Challenge,
  { key, name }: Entry,
  isReplaced = false,
): void {
  requireOpen(db, contest);
  const sessions = db.all<{ key: number }>(
    `SELECT key FROM sessions s WHERE origin = 'bot' AND key IN (
       SELECT key FROM sessions WHERE player = ? AND player_key IS NULL
       UNION SELECT session FROM seats WHERE player = ? AND player_key IS NULL
     ) AND +seed IN (SELECT seed FROM rounds WHERE challenge = ${KEY_OF_SLUG})
     AND NOT (? AND key IN (SELECT session FROM imported_sessions)
       AND key NOT IN (SELECT session FROM entry_games))`,
    name,
    name,
    contest.slug,
    Number(isReplaced),
  );
  inShortTransactions(
    db,
    function* () {
      for (const session of sessions) {
        db.run("DELETE FROM sessions WHERE key = ?", session.key);
        yield;
      }
      db.run("DELETE FROM entries WHERE key = ?", key);
    }(),
  );
}
