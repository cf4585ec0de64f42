import { isCalled, type Player, playerKey } from "../names.ts";
import type { Database } from "./database.ts";

export interface Account extends Player {
  /** See passwords.ts. */
  password: string | null;
}

/** Returns false if the pair is taken. */
export function register(db: Database, account: Account): boolean {
  const { name, city, password } = account;
  const sql = "INSERT INTO players VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
  return db.run(sql, playerKey(account), name, city, Date.now(), password) > 0;
}

export function findAccount(db: Database, player: Player): Account | undefined {
  return db.get("SELECT name, city, password FROM players WHERE key = ?", playerKey(player));
}

export function accountsNamed(db: Database, text: string): Account[] {
  return db.all<Account>("SELECT name, city, password FROM players")
    .filter((account) => isCalled(account, text));
}

/** Adds a player met in a session or an import. The earliest spelling wins, in any order. */
export function notePlayer(db: Database, player: Player, sinceMs: number): void {
  db.run(
    `INSERT INTO players VALUES (?1, ?2, ?3, ?4, NULL)
     ON CONFLICT DO UPDATE SET name = ?2, city = ?3, since_ms = ?4
     WHERE (?4, ?2, ?3) < (since_ms, name, city)`,
    ...[playerKey(player), player.name, player.city, sinceMs],
  );
}

/** Every player, without passwords. */
export function listPlayers(db: Database): (Player & { sinceMs: number })[] {
  return db.all("SELECT name, city, since_ms sinceMs FROM players");
}
