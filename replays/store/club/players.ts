import { matchesPlayer, type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";

export interface Account extends Player {
  /** The password's hash (see passwords.ts), or null if the account has no password. */
  password: string | null;
}

const INSERT_PLAYER = "INSERT INTO players VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";

/** Creates an account. Returns false if that name and city are already registered. */
export function register(db: Database, account: Account): boolean {
  const { name, city, password } = account;
  return db.run(INSERT_PLAYER, playerKey(account), name, city, Date.now(), password) > 0;
}

export function findAccount(db: Database, player: Player): Account | undefined {
  return db.get("SELECT name, city, password FROM players WHERE key = ?", playerKey(player));
}

export function accountsNamed(db: Database, text: string): Account[] {
  return db.all<Account>("SELECT name, city, password FROM players")
    .filter((account) => matchesPlayer(account, text));
}

/** Stores a new hash of the same password, unless the password changed after `account` was read. */
export function replacePassword(db: Database, account: Account, hash: string): void {
  const sql = "UPDATE players SET password = ? WHERE key = ? AND password IS ?";
  if (db.run(sql, hash, playerKey(account), account.password)) account.password = hash;
}

/**
 * Sets a player's password hash and ends their logins. Returns false if there is no such player.
 */
export function setPassword(db: Database, player: Player, hash: string): boolean {
  const key = playerKey(player);
  return db.transaction(() => {
    db.run("DELETE FROM logins WHERE player = ?", key);
    db.run("DELETE FROM imported_players WHERE player = ?", key);
    return db.run("UPDATE players SET password = ? WHERE key = ?", hash, key) > 0;
  });
}

/**
 * Records that a player has played in this database, and creates their account if needed. Imports
 * cannot change the account after that.
 */
export function addLocalPlayer(db: Database, player: Player, sinceMs: number): void {
  const key = playerKey(player);
  if (db.run(INSERT_PLAYER, key, player.name, player.city, sinceMs, null)) return;
  db.run("DELETE FROM imported_players WHERE player = ?", key);
}

/**
 * Adds a player found in an import. If their account was created or used in this database, leaves
 * it unchanged and returns it. Otherwise the spelling with the earliest `sinceMs` is kept, so the
 * order of imports does not matter.
 */
export function addImportedPlayer(
  db: Database,
  player: Player,
  sinceMs: number,
): Player | undefined {
  const key = playerKey(player);
  const { name, city } = player;
  const known = db.get<Player & { since: number; local: number }>(
    `SELECT name, city, since_ms since,
       password IS NOT NULL OR key NOT IN (SELECT player FROM imported_players) local
     FROM players WHERE key = ?`,
    key,
  );
  if (known?.local) return { name: known.name, city: known.city };
  if (!known) {
    db.run(INSERT_PLAYER, key, name, city, sinceMs, null);
    db.run("INSERT INTO imported_players VALUES (?)", key);
  } else if (sinceMs <= known.since) {
    db.run(
      `UPDATE players SET since_ms = ?2, name = ?3, city = ?4
       WHERE key = ?1 AND (?2, ?3, ?4) < (since_ms, name, city)`,
      key,
      sinceMs,
      name,
      city,
    );
  }
}

/**
 * Deletes an account that only imports have used, if it has no sessions and no former names.
 * Returns whether it was deleted.
 */
export function deleteUnusedImportedPlayer(db: Database, player: Player): boolean {
  return db.run(
    `DELETE FROM players WHERE key = ?1 AND password IS NULL
       AND key IN (SELECT player FROM imported_players)
       AND NOT EXISTS (SELECT 1 FROM former_players WHERE player = ?1)
       AND NOT EXISTS (SELECT 1 FROM sessions WHERE player_key = ?1)
       AND NOT EXISTS (SELECT 1 FROM seats WHERE player_key = ?1)`,
    playerKey(player),
  ) > 0;
}

/** Returns every player, without passwords. */
export function listPlayers(db: Database): (Player & { sinceMs: number })[] {
  return db.all("SELECT name, city, since_ms sinceMs FROM players");
}

/** A player's line in the organiser's list. */
export interface Member extends Player {
  sinceMs: number;
  hasPassword: boolean;
  /** Whether only imports have used the account. */
  imported: boolean;
  sessions: number;
}

export function listMembers(db: Database): Member[] {
  const counts = new Map(
    db.all<{ key: string; count: number }>(
      `SELECT player_key key, count(*) count FROM (
         SELECT player_key, key FROM sessions WHERE player_key IS NOT NULL
         UNION SELECT player_key, session FROM seats WHERE player_key IS NOT NULL
       ) GROUP BY player_key`,
    ).map(({ key, count }) => [key, count]),
  );
  return db.all<Account & { key: string; sinceMs: number; imported: number }>(
    `SELECT key, name, city, since_ms sinceMs, password,
       key IN (SELECT player FROM imported_players) imported
     FROM players ORDER BY key`,
  ).map(({ key, name, city, sinceMs, password, imported }) => ({
    name,
    city,
    sinceMs,
    hasPassword: password !== null,
    imported: imported === 1,
    sessions: counts.get(key) ?? 0,
  }));
}
