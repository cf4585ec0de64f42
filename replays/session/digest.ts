import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** SHA-256 of some JSON values, in hexadecimal. */
export function digest(...parts: unknown[]): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(parts))));
}

/** A seed that follows from `parts` and does not lead back to them. */
export function derivedSeed(...parts: unknown[]): number {
  return Number(BigInt(`0x${digest(...parts).slice(0, 14)}`) >> 3n);
}
