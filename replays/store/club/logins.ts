// Browser login tokens. Only a hash of each is stored, so a backup cannot be used to log in.

import { randomBytes } from "node:crypto";
import { digest } from "../../session/digest.ts";
import { playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import type { Account } from "./players.ts";

export const LOGIN_MS = 30 * 86_400_000;

/**
 * Creates a login and returns its token. Returns undefined if the account has no password, or if
 * the password has changed since `account` was read.
 */
export function startLogin(db: Database, account: Account): string | undefined {
  const token = randomBytes(32).toString("base64url");
  return db.transaction(() => {
    db.run("DELETE FROM logins WHERE until_ms <= ?", Date.now());
    const added = db.run(
      "INSERT INTO logins SELECT ?, key, ? FROM players WHERE key = ? AND password = ?",
      digest(token),
      Date.now() + LOGIN_MS,
      playerKey(account),
      account.password,
    );
    return added ? token : undefined;
  });
}

/** Returns a token's account, with its current name, unless the token is unknown or has expired. */
export function loggedIn(db: Database, token: string): Account | undefined {
  return db.get(
    `SELECT name, city, password FROM logins JOIN players ON key = player
     WHERE token = ? AND until_ms > ?`,
    digest(token),
    Date.now(),
  );
}

/**
 * Whether a token has run out, rather than been ended. An expired one is kept until the next login.
 */
export function hasExpired(db: Database, token: string): boolean {
  const sql = "SELECT 1 FROM logins WHERE token = ? AND until_ms <= ?";
  return db.get(sql, digest(token), Date.now()) !== undefined;
}

export function endLogin(db: Database, token: string): void {
  db.run("DELETE FROM logins WHERE token = ?", digest(token));
}
