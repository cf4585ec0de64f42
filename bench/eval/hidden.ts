// The seeds of a batch. Those of `eval --hidden` are derived from a secret.

import { derivedSeed } from "../../replays/session/digest.ts";
import type { Plan } from "./plan.ts";

/** The prefix of a secret whose seeds have at most 15 digits, the most that a spreadsheet keeps. */
const SHORT = "short:";

export function newSecret(random: string = crypto.randomUUID()): string {
  return SHORT + random;
}

/**
 * Returns the seed for `number`. A stored batch whose secret lacks the prefix keeps its longer
 * seeds, so that it can be resumed.
 */
export function hiddenSeed(secret: string, number: number): number {
  const seed = derivedSeed(secret, number);
  return secret.startsWith(SHORT) ? seed % 1e15 : seed;
}

/** Whether a batch's seed is too large to find by brute force, and so may be meant as a secret. */
export function mayBeSecret(seed: number): boolean {
  return seed >= 2 ** 32;
}

/** Returns the seed that stands for `number`, which is from the plan's `first` to its `last`. */
export function seedAt({ contestSeeds, secret, first }: Plan, number: number): number {
  if (contestSeeds) return contestSeeds[number - first];
  return secret ? hiddenSeed(secret, number) : number;
}

/** Whether the seeds must be kept from the bots, so that no process may see one twice. */
export function hasSecretSeeds({ contestSeeds, secret }: Plan): boolean {
  return contestSeeds !== undefined || secret !== undefined;
}
