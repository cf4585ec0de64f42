import { didYouMean, InputError, quote } from "./errors.ts";
import type { Game } from "./game.ts";

/** `given` over `defaults`, in the defaults' order. Refuses unknown keys; values are unchecked. */
export function withDefaults<Key extends string>(
  given: unknown,
  defaults: Readonly<Record<Key, unknown>>,
): Record<Key, unknown> {
  given ??= {};
  if (typeof given !== "object" || Array.isArray(given)) {
    throw new InputError(`options must be an object, not ${quote(given)}`);
  }
  const merged: Record<string, unknown> = { ...defaults };
  for (const key in given as object) {
    const value = (given as Record<string, unknown>)[key];
    if (!Object.hasOwn(defaults, key)) {
      const keys = Object.keys(defaults);
      const hint = didYouMean(key, keys) ||
        (keys.length ? ` The options are ${keys.join(", ")}.` : " This game has none.");
      throw new InputError(`unknown option ${quote(key)}.${hint}`);
    }
    if (value !== undefined) merged[key] = value;
  }
  return merged;
}

/** The options of a session that are not `game`'s defaults. */
export function changedOptions(game: Game, options: unknown): Record<string, unknown> {
  const defaults: Record<string, unknown> = Object(game.options({}));
  return Object.fromEntries(
    Object.entries(Object(options))
      .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(defaults[key])),
  );
}

const ON = ["true", "yes", "on"];
const OFF = ["false", "no", "off"];

/** The option `key` as one of `words`, in any letter case. */
export function oneOf(key: string, given: unknown, words: string[], expected: string): string {
  const word = typeof given === "string" || typeof given === "boolean"
    ? String(given).trim().toLowerCase()
    : "";
  if (words.includes(word)) return word;
  throw new InputError(
    `${key} must be ${expected}, not ${quote(given)}.${didYouMean(word, words)}`,
  );
}

/** An option that is on or off. */
export function readSwitch(key: string, given: unknown): boolean {
  return ON.includes(oneOf(key, given, [...ON, ...OFF], "true or false"));
}
