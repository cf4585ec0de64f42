// Turns a GameDefinition, the shorter form that a game's author may write, into a full Game.

import { InputError, quote } from "./errors.ts";
import type { Game } from "./game.ts";
import { readSwitch, withDefaults } from "./options.ts";

/** A {@link Game} whose `options` may also be an object of default values, or be left out. */
export interface GameDefinition<Options = unknown, View = unknown>
  extends Omit<Game<Options, View>, "options" | "earlier"> {
  /**
   * An object of default values, or a function like a {@link Game}'s `options`. With an object,
   * each value that a user gives must have the same type as its default, unless the default is
   * null. Absent if the game has no options.
   */
  readonly options?: Options | Game<Options, View>["options"];
  /** Versions of this game with earlier `rules`, so that old sessions can still be run. */
  readonly earlier?: readonly GameDefinition[];
}

/** Caches each definition's game, so that games can be compared by identity. */
const completed = new WeakMap<object, Game>();

/**
 * Returns the full game for `definition`. A definition that is already one is returned as it is.
 */
export function completeGame<Options, View>(
  definition: GameDefinition<Options, View>,
): Game<Options, View> {
  const { options, earlier } = definition;
  const earlierGames = Array.isArray(earlier) ? earlier.map((old) => old && completeGame(old)) : [];
  if (typeof options === "function" && earlierGames.every((old, i) => old === earlier![i])) {
    return definition as Game<Options, View>;
  }
  if (!completed.has(definition)) {
    const read = typeof options === "function" ? options : optionsReader(options ?? {});
    const fields = {
      options: { value: read },
      ...earlierGames.length && { earlier: { value: earlierGames } },
    };
    completed.set(definition, Object.create(definition, fields));
  }
  return completed.get(definition) as Game<Options, View>;
}

/**
 * Returns the first of `versions`, with the others and all their own `earlier` as its `earlier`.
 */
export function withVersions(versions: readonly Game[]): Game {
  const [current, ...others] = versions;
  if (others.length === 0) return current;
  const earlier = [...others, ...versions.flatMap((version) => version.earlier ?? [])];
  return Object.create(current, { earlier: { value: earlier } });
}

/** Returns a `Game.options` function that fills in `defaults` and checks each value's type. */
function optionsReader(defaults: unknown): (given: unknown) => unknown {
  if (describeType(defaults) !== "an object") {
    throw new Error(`a game's options are a function or their defaults, not ${quote(defaults)}`);
  }
  const defaultValues = defaults as Record<string, unknown>;
  return (given) => {
    const entries = Object.entries(withDefaults(given, defaultValues));
    // The result is cloned, so that a run that modifies its options cannot affect the next run's.
    return structuredClone(
      Object.fromEntries(
        entries.map(([key, value]) => [key, checkType(defaultValues[key], key, value)]),
      ),
    );
  };
}

/**
 * Returns an option's value, or throws if its type is not its default's. A boolean may be given as
 * a word such as `yes`, and a default of null accepts any value.
 */
function checkType(defaultValue: unknown, key: string, value: unknown): unknown {
  if (typeof defaultValue === "boolean") return readSwitch(key, value);
  if (defaultValue === null || describeType(value) === describeType(defaultValue)) return value;
  throw new InputError(`${key} must be ${describeType(defaultValue)}, not ${quote(value)}`);
}

/** Names a value's type for a message. Returns undefined for any type other than these four. */
function describeType(value: unknown): string | undefined {
  if (Array.isArray(value)) return "a list";
  if (Number.isFinite(value)) return "a number";
  if (typeof value === "string") return "text";
  if (typeof value === "object" && value !== null) return "an object";
}
