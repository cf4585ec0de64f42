// Renames players, and resolves the old names of renamed or removed players. Old names are stored
// only as hashes.

import defer * as hashes from "../../session/digest.ts";
import { type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { conditionOf } from "../sessions/filter.ts";
import { findAccount } from "./players.ts";

/** Always true of an attempt. It lets SQLite find a player's attempts by key, without a scan. */
const ANY_CHALLENGE = "challenge IN (SELECT key FROM challenges)";

/** Records that a player's key has changed or, if `newKey` is null, that the player was removed. */
export function recordRename(db: Database, oldKey: string, newKey: string | null): void {
  const sql = "INSERT OR REPLACE INTO former_players VALUES (?, ?, ?)";
  db.run(sql, hashes.digest(oldKey), Date.now(), newKey);
}

/**
 * Returns the former owners of a name, earliest first. `current` is each owner's current name, and
 * is undefined if they were removed.
 */
function formerOwners(db: Database, player: Player): { untilMs: number; current?: Player }[] {
  if (!db.get("SELECT 1 FROM former_players LIMIT 1")) return [];
  return db.all<{ untilMs: number; name: string | null; city: string }>(
    `SELECT until_ms untilMs, name, city FROM former_players LEFT JOIN players ON key = player
     WHERE digest = ? ORDER BY until_ms`,
    hashes.digest(playerKey(player)),
  ).map(({ untilMs, name, city }) => ({
    untilMs,
    current: name === null ? undefined : { name, city },
  }));
}

/**
 * Returns the current name of whoever had the name `player` at the time `ms`, or undefined if they
 * were removed. An old name resolves to its last owner, unless it has been registered again.
 */
export function currentName(db: Database, player: Player, ms: number): Player | undefined {
  const former = formerOwners(db, player);
  if (former.length === 0) return player;
  const ownerAtTime = former.find(({ untilMs }) => ms < untilMs);
  if (ownerAtTime) return ownerAtTime.current;
  const account = findAccount(db, player);
  return account ? { name: account.name, city: account.city } : former.at(-1)!.current;
}

/** Returns when a player was last renamed or merged, or undefined if they never were. */
export function lastRenamedMs(db: Database, player: Player): number | undefined {
  const sql = "SELECT max(until_ms) ms FROM former_players WHERE player = ?";
  return db.get<{ ms: number | null }>(sql, playerKey(player))!.ms ?? undefined;
}

/** Whether someone who was once called `old` is now called `player`. */
export function wasRenamedTo(db: Database, old: Player, player: Player): boolean {
  return formerOwners(db, old).some(({ current }) =>
    current && playerKey(current) === playerKey(player)
  );
}

/**
 * Renames a registered player in every table. If `to` is also registered, the two accounts are
 * merged. The merged account keeps the password of `to`, if it has one, and the earlier attempt at
 * any round that both players started.
 */
export function renamePlayer(
  db: Database,
  from: Player,
  to: Player,
): { merged: boolean; sessions: number; player: Player } {
  const old = playerKey(from);
  const key = playerKey(to);
  return db.transaction(() => {
    const other = old === key ? undefined : findAccount(db, to);
    const { name, city } = other ?? to;
    if (other) merge(db, old, key);
    const [condition, ...values] = conditionOf(db, { player: from });
    const { sessions } = db.get<{ sessions: number }>(
      `SELECT count(*) sessions FROM sessions WHERE ${condition}`,
      ...values,
    )!;
    for (const table of ["sessions", "seats"]) {
      db.run(
        `UPDATE ${table} SET player = ?, city = ?, player_key = ? WHERE player_key = ?`,
        name,
        city,
        key,
        old,
      );
    }
    for (const table of ["logins", "former_players", "imported_players"]) {
      db.run(`UPDATE ${table} SET player = ? WHERE player = ?`, key, old);
    }
    db.run(`UPDATE attempts SET player = ? WHERE player = ? AND ${ANY_CHALLENGE}`, key, old);
    if (other) {
      db.run("DELETE FROM players WHERE key = ?", old);
    } else {
      const sql = "UPDATE players SET key = ?, name = ?, city = ? WHERE key = ?";
      db.run(sql, key, name, city, old);
    }
    recordRename(db, old, key);
    return { merged: other !== undefined, sessions, player: { name, city } };
  });
}

function merge(db: Database, old: string, key: string): void {
  db.run(
    `UPDATE players SET since_ms = min(players.since_ms, o.since_ms),
       password = coalesce(players.password, o.password)
     FROM players o WHERE o.key = ? AND players.key = ?`,
    old,
    key,
  );
  db.run("DELETE FROM imported_players WHERE player IN (?, ?)", old, key);
  db.run(
    `UPDATE sessions SET unranked = 'self' WHERE coalesce(unranked = 'duplicate', 1) AND key IN (
       SELECT session FROM seats WHERE player_key = ? INTERSECT
       SELECT session FROM seats WHERE player_key = ?)`,
    old,
    key,
  );
  db.run(
    `DELETE FROM attempts AS a WHERE player IN (?1, ?2) AND ${ANY_CHALLENGE} AND EXISTS (
       SELECT 1 FROM attempts b WHERE b.challenge = a.challenge AND b.round = a.round
         AND b.player IN (?1, ?2) AND (b.begun_ms, b.player) < (a.begun_ms, a.player))`,
    old,
    key,
  );
}
