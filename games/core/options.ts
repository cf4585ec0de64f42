// Helpers for validating a game's options and comparing them with its defaults.

import { didYouMean, InputError, quote } from "./errors.ts";
import type { Game } from "./game.ts";

/**
 * Returns `defaults` overridden by `given`, with the keys in the order of `defaults`. Throws on an
 * unknown key, but does not check the values.
 */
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

/** Returns the entries of `options` that differ from `game`'s defaults. */
export function changedOptions(game: Game, options: unknown): Record<string, unknown> {
  const defaults: Record<string, unknown> = Object(game.options({}));
  return Object.fromEntries(
    Object.entries(Object(options))
      .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(defaults[key])),
  );
}

const ON = ["true", "yes", "on"];
const OFF = ["false", "no", "off"];

/**
 * Returns the one of `words` that `given` matches, ignoring letter case. Otherwise throws an error
 * that says that the option `key` must be `expected`.
 */
export function oneOf(key: string, given: unknown, words: string[], expected: string): string {
  const word = typeof given === "string" || typeof given === "boolean"
    ? String(given).trim().toLowerCase()
    : "";
  if (words.includes(word)) return word;
  throw new InputError(
    `${key} must be ${expected}, not ${quote(given)}.${didYouMean(word, words)}`,
  );
}

/** Parses a boolean option: true, yes or on; or false, no or off. Throws on any other value. */
export function readSwitch(key: string, given: unknown): boolean {
  return ON.includes(oneOf(key, given, [...ON, ...OFF], "true or false"));
}

/** Returns the options of the preset `name`, or of the first preset if no name is given. */
export function presetOptions(game: Game, name: string | undefined): unknown {
  return Object.entries(game.presets ?? {}).find(([key]) => key === (name ?? key))?.[1];
}

/** Returns the name of the preset that gives `options`, if there is one. */
export function presetOf(game: Game, options: unknown): string | undefined {
  const canonical = (given: unknown): string => JSON.stringify(game.options(given));
  return Object.entries(game.presets ?? {})
    .find(([, preset]) => canonical(preset) === canonical(options))?.[0];
}
