import { didYouMean, InputError, quote } from "./errors.ts";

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
