import { Buffer } from "node:buffer";
import { randomBytes, randomInt, scrypt, timingSafeEqual } from "node:crypto";
import type { Player } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { type Account, findAccount, replacePassword } from "./players.ts";
import { DatabaseError } from "../db/errors.ts";

/** Of OWASP's equally strong settings for scrypt, one that takes only 16 MB for each login. */
const COST = { N: 16384, r: 8, p: 5 };
const PREFIX = `scrypt$${COST.N}$${COST.r}$${COST.p}$`;
/** A hash of database format 1 has no r and p, which were 8 and 1. */
const HASH = /^scrypt\$(\d+)(?:\$(\d+)\$(\d+))?\$(\w+)\$([\da-f]{64})$/;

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

/** `scrypt$N$r$p$SALT$HASH`. The cost is stored so that a later release can raise it. */
export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("hex");
  return `${PREFIX}${salt}$${(await derive(password, salt, COST)).toString("hex")}`;
}

/**
 * Whether `password` is the account's. Nothing matches a stored value that is not a hash. A match
 * replaces a hash of another cost, if the database can be written.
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
 * The account that a name and a password give over the network. One without a password, which is
 * what an import makes, is given to nobody.
 */
export async function authenticate(
  db: Database,
  player: Player,
  password: string,
): Promise<Account | undefined> {
  const account = findAccount(db, player);
  return account && await checkPassword(db, account, password) ? account : undefined;
}

/** Easy to read out and to type on a phone, such as `kodu-rime-tavo`. It holds about 37 bits. */
export function newPassword(): string {
  const pick = (letters: string): string => letters[randomInt(letters.length)];
  const syllable = (): string => pick("bdfghjkmnprstvz") + pick("aeiou");
  return Array.from({ length: 3 }, () => syllable() + syllable()).join("-");
}
