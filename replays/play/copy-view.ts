// Copying views for a bot that runs in the game's process, so that the bot cannot change the game.

import type { Game } from "../../games/core/game.ts";
import { isBuiltIn } from "../session/find-game.ts";

/** Copies a value that is not plain JSON. */
type Fallback = (value: unknown) => unknown;

/**
 * Returns a function that makes a view of `game` safe to give to a bot. Views of built-in games are
 * not copied: a test checks that they share no objects with the game's state, and a copy would cost
 * more than the step itself.
 */
export function viewCopier(game: Game, fallback: Fallback): (view: unknown) => unknown {
  return isBuiltIn(game) ? (view) => view : (view) => deepCopy(view, fallback);
}

/** Returns a deep copy. On plain JSON this is many times as fast as `structuredClone`. */
function deepCopy(value: unknown, fallback: Fallback): unknown {
  if (isJsonPrimitive(value)) return value;
  if (Array.isArray(value)) {
    return value.every(isJsonPrimitive)
      ? value.slice()
      : value.map((item) => deepCopy(item, fallback));
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return fallback(value);
  const copy: Record<string, unknown> = { ...value as object };
  for (const key in copy) {
    if (!isJsonPrimitive(copy[key])) copy[key] = deepCopy(copy[key], fallback);
  }
  return copy;
}

function isJsonPrimitive(value: unknown): boolean {
  return typeof value === "string" || Number.isFinite(value) || typeof value === "boolean" ||
    value === null || value === undefined;
}
