import { isCalled, type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";

export interface Account extends Player {
  /** See passwords.ts. */
  password: string | null;
}

const ADD = "INSERT INTO players VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";

/** Returns false if the pair is taken. */
export function register(db: Database, account: Account): boolean {
  const { name, city, password } = account;
  return db.run(ADD, playerKey(account), name, city, Date.now(), password) > 0;
}

export function findAccount(db: Database, player: Player): Account | undefined {
  return db.get("SELECT name, city, password FROM players WHERE key = ?", playerKey(player));
}

export function accountsNamed(db: Database, text: string): Account[] {
  return db.all<Account>("SELECT name, city, password FROM players")
    .filter((account) => isCalled(account, text));
}

/** Another hash of the same password. Does nothing if that has changed since `account` was read. */
export function replacePassword(db: Database, account: Account, hash: string): void {
  const sql = "UPDATE players SET password = ? WHERE key = ? AND password IS ?";
  if (db.run(sql, hash, playerKey(account), account.password)) account.password = hash;
}

/** Gives a player a new password, and ends their logins. Returns false if there is no such player. */
export function setPassword(db: Database, player: Player, hash: string): boolean {
  const key = playerKey(player);
  return db.transaction(() => {
    db.run("DELETE FROM logins WHERE player = ?", key);
    db.run("DELETE FROM imported_players WHERE player = ?", key);
    return db.run("UPDATE players SET password = ? WHERE key = ?", hash, key) > 0;
  });
}

/** Notes that a player has played here. From then on no import changes their account. */
export function notePlayer(db: Database, player: Player, sinceMs: number): void {
  const key = playerKey(player);
  if (db.run(ADD, key, player.name, player.city, sinceMs, null)) return;
  db.run("DELETE FROM imported_players WHERE player = ?", key);
}

/**
 * Adds a player met in an import, unless they have an account that was made or used here, which is
 * returned. Among imports the earliest spelling wins, so that their order does not matter.
 */
export function noteImportedPlayer(
  db: Database,
  player: Player,
  sinceMs: number,
): Player | undefined {
  const key = playerKey(player), { name, city } = player;
  const known = db.get<Player & { since: number; local: number }>(
    `SELECT name, city, since_ms since,
       password IS NOT NULL OR key NOT IN (SELECT player FROM imported_players) local
     FROM players WHERE key = ?`,
    key,
  );
  if (known?.local) return { name: known.name, city: known.city };
  if (!known) {
    db.run(ADD, key, name, city, sinceMs, null);
    db.run("INSERT INTO imported_players VALUES (?)", key);
  } else if (sinceMs <= known.since) {
    db.run(
      `UPDATE players SET since_ms = ?2, name = ?3, city = ?4
       WHERE key = ?1 AND (?2, ?3, ?4) < (since_ms, name, city)`,
      ...[key, sinceMs, name, city],
    );
  }
}

/** Removes an account that only imports have used, if it has no session. Returns whether it did. */
export function dropUnusedImport(db: Database, player: Player): boolean {
  return db.run(
    `DELETE FROM players WHERE key = ?1 AND password IS NULL
       AND key IN (SELECT player FROM imported_players)
       AND NOT EXISTS (SELECT 1 FROM former_players WHERE player = ?1)
       AND NOT EXISTS (SELECT 1 FROM sessions WHERE player_key = ?1)
       AND NOT EXISTS (SELECT 1 FROM seats WHERE player_key = ?1)`,
    playerKey(player),
  ) > 0;
}

/** Every player, without passwords. */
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
