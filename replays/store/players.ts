import { InputError } from "../../games/errors.ts";
import type { Database } from "./database.ts";

export interface Player {
  name: string;
  city: string;
}

export interface Account extends Player {
  /** See passwords.ts. */
  password: string | null;
}

const MAX_NAME_LENGTH = 24;

/** Tidies a name or a city. Length counts what a reader sees as one character. */
export function readName(typed: string, most = MAX_NAME_LENGTH): string {
  const name = typed.normalize().trim().replace(/\p{Zs}+/gu, " ");
  if (/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/u.test(name)) {
    throw new InputError("it cannot hold control characters");
  }
  const tooLong = name.length > most &&
    (name.length > 10 * most || [...new Intl.Segmenter().segment(name)].length > most);
  if (tooLong || !fold(name)) throw new InputError(`it must have 1 to ${most} characters`);
  return name;
}

export function readPlayer({ name, city }: Player): Player {
  return { name: readName(name), city: readName(city) };
}

/** Text without its letter case, Unicode form, invisible characters and spare spaces. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "").replace(/[‘’ʼ]/g, "'")
    .replace(/\s+/g, " ").trim();
}

export function playerKey({ name, city }: Player): string {
  return `${fold(name)}\t${fold(city)}`;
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

/** Whether `text` names a player, as `NAME` or as `NAME, CITY`. */
export function isCalled(
  { name, city }: { name: string; city: string | null },
  text: string,
): boolean {
  const tidy = (text: string): string => fold(text.replaceAll(",", ", "));
  return tidy(name) === tidy(text) || (city !== null && tidy(`${name}, ${city}`) === tidy(text));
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
