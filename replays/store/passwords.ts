import { Buffer } from "node:buffer";
import { randomBytes, scryptSync, timingSafeEqual } from "node:crypto";

function derive(password: string, salt: string, cost: number): Buffer {
  return scryptSync(password.normalize("NFKC"), salt, 32, { N: cost, r: 8, p: 1 });
}

/** `scrypt$COST$SALT$HASH`. The cost is stored so that a later release can raise it. */
export function hashPassword(password: string): string {
  const salt = randomBytes(16).toString("hex"), cost = 16384;
  return ["scrypt", cost, salt, derive(password, salt, cost).toString("hex")].join("$");
}

/** Nothing matches a stored value that is not a hash. */
export function passwordMatches(password: string, stored: string): boolean {
  const [, cost, salt, hash] = /^scrypt\$(\d+)\$(\w+)\$([\da-f]{64})$/.exec(stored) ?? [];
  return hash !== undefined &&
    timingSafeEqual(derive(password, salt, Number(cost)), Buffer.from(hash, "hex"));
}
