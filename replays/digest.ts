import { createHash } from "node:crypto";

/** SHA-256 of some JSON values, in hexadecimal. */
export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}

/** A seed that follows from `parts` and does not lead back to them. */
export function derivedSeed(...parts: unknown[]): number {
  return Number(BigInt(`0x${digest(...parts).slice(0, 14)}`) >> 3n);
}
