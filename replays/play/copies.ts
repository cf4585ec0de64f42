// What a bot in the game's own process is handed, so that nothing it does can change the game.

import type { Game } from "../../games/core/game.ts";
import { isBuiltIn } from "../session/find-game.ts";

/** Copies a value that is not plain JSON. */
type Fallback = (value: unknown) => unknown;

/**
 * Returns what makes each view of `game` the bot's own. A built-in game makes every view anew, which
 * a test holds it to, and a second copy would cost more than its step.
 */
export function viewCopier(game: Game, fallback: Fallback): (view: unknown) => unknown {
  return isBuiltIn(game) ? (view) => view : (view) => copyOf(view, fallback);
}

/** A deep copy, many times as fast as `structuredClone` on plain JSON. */
function copyOf(value: unknown, fallback: Fallback): unknown {
  if (isSimple(value)) return value;
  if (Array.isArray(value)) {
    return value.every(isSimple) ? value.slice() : value.map((item) => copyOf(item, fallback));
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return fallback(value);
  const copy: Record<string, unknown> = { ...value as object };
  for (const key in copy) if (!isSimple(copy[key])) copy[key] = copyOf(copy[key], fallback);
  return copy;
}

function isSimple(value: unknown): boolean {
  return typeof value === "string" || Number.isFinite(value) || typeof value === "boolean" ||
    value === null || value === undefined;
}
