import { derivedSeed } from "../../replays/session/digest.ts";

/** Marks a secret whose seeds have at most 15 digits, which is all that a spreadsheet keeps. */
const SHORT = "short:";

export function newSecret(): string {
  return SHORT + crypto.randomUUID();
}

/** A stored batch whose secret has no mark goes on with the longer seeds that it began with. */
export function hiddenSeed(secret: string, number: number): number {
  const seed = derivedSeed(secret, number);
  return secret.startsWith(SHORT) ? seed % 1e15 : seed;
}
