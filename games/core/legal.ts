import { type Ask, tickInputs } from "./ask.ts";
import type { Rng } from "./rng.ts";

/**
 * Returns the legal inputs that an ask lists, or the range of numbers that it accepts. For a text
 * ask these are only its candidates. A number ask's range is cut to 2^32 values, the most that one
 * draw can cover.
 */
export function legalInputs(ask: Ask): readonly string[] | { min: number; max: number } {
  switch (ask.kind) {
    case "choice":
      return ask.choices;
    case "text":
      return ask.candidates;
    case "tick":
      return tickInputs(ask);
    case "number":
      return { min: ask.min, max: Math.min(ask.max, ask.min + 0xffffffff) };
    case "reaction":
      return { min: 0, max: ask.limitMs + 1 };
  }
}

/** Returns one of the ask's {@link legalInputs}, each with equal probability. */
export function randomInput(ask: Ask, rng: Rng): string {
  const legal = legalInputs(ask);
  return "min" in legal
    ? String(rng.int("input", legal.min, legal.max))
    : legal[rng.int("input", 0, legal.length - 1)];
}
