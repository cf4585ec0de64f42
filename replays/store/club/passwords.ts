import { Buffer } from "node:buffer";
import { randomBytes, randomInt, scrypt, timingSafeEqual } from "node:crypto";
import type { Player } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { DatabaseError } from "../db/errors.ts";
import { type Account, findAccount, replacePassword } from "./players.ts";

/**
 * One of OWASP's equally strong scrypt settings. It needs just over 32 MB, which the allocator
 * gives back to the system after each login. It would keep a smaller block for each thread.
 */
const COST = { N: 32768, r: 8, p: 3 };
const PREFIX = `scrypt$${COST.N}$${COST.r}$${COST.p}$`;
/** Parses a stored hash. Hashes from database format 1 omit r and p, which are then 8 and 1. */
const HASH = /^scrypt\$(\d+)(?:\$(\d+)\$(\d+))?\$(\w+)\$([\da-f]{64})$/;

/** The fewest characters in a password that is chosen in a browser. */
export const MIN_PASSWORD = 8;

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(
      password.normalize("NFKC"),
      salt,
      32,
      { ...cost, maxmem: 2 ** 28 },
      (error, key) => error ? reject(error) : resolve(key),
    )
  );
}

/** Returns `scrypt$N$r$p$SALT$HASH`. The cost is stored so that a later release can raise it. */
export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("hex");
  return `${PREFIX}${salt}$${(await derive(password, salt, COST)).toString("hex")}`;
}

/**
 * Checks `password` against the account's hash. Returns false if the stored value is not a hash. On
 * success, a hash with an outdated cost is replaced, if the database is writable.
 */
export async function checkPassword(
  db: Database,
  account: Account,
  password: string,
): Promise<boolean> {
  const [stored, N, r = 8, p = 1, salt, hash] = HASH.exec(account.password ?? "") ?? [];
  if (!stored) return false;
  const key = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  if (!timingSafeEqual(key, Buffer.from(hash, "hex"))) return false;
  try {
    if (!stored.startsWith(PREFIX)) replacePassword(db, account, await hashPassword(password));
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
  }
  return true;
}

/**
 * Returns the account if the name and password are right, for a login over the network. An account
 * without a password, such as one created by an import, cannot be logged in to.
 */
export async function authenticate(
  db: Database,
  player: Player,
  password: string,
): Promise<Account | undefined> {
  const account = findAccount(db, player);
  return account && await checkPassword(db, account, password) ? account : undefined;
}

/**
 * Generates a password that is easy to read aloud and to type on a phone, such as `kodu-rime-tavo`.
 * It has about 37 bits of entropy.
 */
export function newPassword(): string {
  const pick = (letters: string): string => letters[randomInt(letters.length)];
  const syllable = (): string => pick("bdfghjkmnprstvz") + pick("aeiou");
  return Array.from({ length: 3 }, () => syllable() + syllable()).join("-");
}
