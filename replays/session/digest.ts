import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Returns the SHA-256 hash of `parts` as JSON, in hexadecimal. */
export function digest(...parts: unknown[]): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(parts))));
}

/** Derives a 53-bit seed from `parts` by hashing, so that the seed does not reveal them. */
export function derivedSeed(...parts: unknown[]): number {
  return Number(BigInt(`0x${digest(...parts).slice(0, 14)}`) >> 3n);
}
