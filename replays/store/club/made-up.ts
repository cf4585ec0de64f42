// Writes a made-up history quickly, for the benchmarks' databases. These functions skip the checks
// that real play goes through, so no command uses them.

import type { Seat } from "../../session/header.ts";
import { type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { keyOf } from "../sessions/seat-rows.ts";

/** Runs `work` in one transaction, which is not flushed to the disk. */
export async function writeInBulk(db: Database, work: () => Promise<void>): Promise<void> {
  db.run("PRAGMA synchronous = off");
  db.run("PRAGMA cache_size = -200000");
  db.run("BEGIN");
  await work();
  db.run("COMMIT");
}

export function sessionKey(db: Database, id: string): number {
  return db.get<{ key: number }>("SELECT key FROM sessions WHERE id = ?", id)!.key;
}

/** Copies a session under a new id, other players and another date. Returns the copy's key. */
export function copySession(
  db: Database,
  original: number,
  seats: Seat[],
  startedMs: number,
): number {
  const who = (seat: Seat): (string | null)[] => [seat.player, seat.city, keyOf(seat)];
  const same = `game, rules, options, seed, fresh_seed, epoch_ms, origin, steps, ending, score,
    stopped, unranked`;
  const key = db.insert(
    `INSERT INTO sessions (id, started_ms, player, city, player_key, ${same})
     SELECT ?, ?, ?, ?, ?, ${same} FROM sessions WHERE key = ?`,
    crypto.randomUUID(),
    startedMs,
    ...who(seats[0]),
    original,
  );
  for (
    const sql of [
      "INSERT INTO inputs SELECT ?, step, input, ms FROM inputs WHERE session = ?",
      "INSERT INTO draws SELECT ?, step, ord, label, min, max, value FROM draws WHERE session = ?",
      "INSERT INTO checkpoints SELECT ?, step, state FROM checkpoints WHERE session = ?",
    ]
  ) db.run(sql, key, original);
  for (const [i, seat] of seats.length > 1 ? seats.entries() : []) {
    const sql = `INSERT INTO seats SELECT ?, seat, origin, ?, ?, ?, NULL, score FROM seats
      WHERE session = ? AND seat = ?`;
    db.run(sql, key, ...who(seat), original, i);
  }
  return key;
}

/** Marks a session, or each seat of a match, as played on a server. A player's `guest` is "". */
export function setOwner(db: Database, session: number, guest = ""): void {
  if (db.run("UPDATE seats SET owner = ? WHERE session = ?", guest, session) > 0) return;
  db.run("INSERT INTO owners VALUES (?, ?)", session, guest);
}

export interface Round {
  challenge: number;
  round: number;
  seed: number;
}

export function roundsOf(db: Database, slug: string): Round[] {
  return db.all(
    "SELECT challenge, round, seed FROM challenges JOIN rounds ON challenge = key WHERE slug = ?",
    slug,
  );
}

/** Makes a finished session a player's attempt at a round. */
export function addAttempt(
  db: Database,
  { challenge, round }: Round,
  player: Player,
  session: number,
): void {
  db.run("UPDATE sessions SET unranked = 'challenge' WHERE key = ?", session);
  db.run(
    "INSERT INTO attempts SELECT ?, ?, ?, key, started_ms, started_ms + 1 FROM sessions WHERE key = ?",
    challenge,
    playerKey(player),
    round,
    session,
  );
}
