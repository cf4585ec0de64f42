// Random helpers that most games need. Stored sessions depend on the exact draws that they make.

import type { Rng } from "./rng.ts";

/**
 * Returns one of `items`, each with equal probability. Makes one draw under `label`.
 *
 * @example
 * ```ts
 * import { type Bot, pick } from "reprise";
 *
 * const coin: Bot = (rng) => () => pick(rng, "side", ["heads", "tails"]);
 * ```
 */
export function pick<T>(rng: Rng, label: string, items: readonly T[]): T {
  return items[rng.int(label, 0, items.length - 1)];
}

/** Returns a shuffled copy of `items`, with every order equally likely. Draws under `label`. */
export function shuffle<T>(rng: Rng, label: string, items: readonly T[]): T[] {
  const order = [...items];
  for (let last = order.length - 1; last > 0; last--) {
    const other = rng.int(label, 0, last);
    [order[last], order[other]] = [order[other], order[last]];
  }
  return order;
}
