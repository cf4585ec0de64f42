// A game as its author may write it, with less to say about its options than a Game has.

import { InputError, quote } from "./errors.ts";
import type { Game } from "./game.ts";
import { readSwitch, withDefaults } from "./options.ts";

/** A {@link Game} whose `options` may also be just their defaults, or be left out. */
export interface GameDefinition<Options = unknown, View = unknown>
  extends Omit<Game<Options, View>, "options" | "earlier"> {
  /** The defaults, or a game's own function. A value must be of the same type as its default. */
  readonly options?: Options | Game<Options, View>["options"];
  /** The same game under its earlier rules, so that old sessions stay runnable. */
  readonly earlier?: readonly GameDefinition[];
}

/** A definition gives the same game each time, so that games can be compared. */
const completed = new WeakMap<object, Game>();

/** The game that `definition` stands for. One that is whole already is returned as it is. */
export function completeGame<Options, View>(
  definition: GameDefinition<Options, View>,
): Game<Options, View> {
  const { options, earlier } = definition;
  const whole = Array.isArray(earlier) ? earlier.map((old) => old && completeGame(old)) : [];
  if (typeof options === "function" && whole.every((old, i) => old === earlier![i])) {
    return definition as Game<Options, View>;
  }
  if (!completed.has(definition)) {
    const read = typeof options === "function" ? options : readerOf(options ?? {});
    const fields = { options: { value: read }, ...whole.length && { earlier: { value: whole } } };
    completed.set(definition, Object.create(definition, fields));
  }
  return completed.get(definition) as Game<Options, View>;
}

/** The definition that `game` was completed from, or else `game`. */
export function definitionOf(game: Game): GameDefinition {
  const source = Object.getPrototypeOf(game);
  return completed.get(source) === game ? source : game;
}

function readerOf(defaults: unknown): (given: unknown) => unknown {
  if (typeOf(defaults) !== "an object") {
    throw new Error(`a game's options are a function or their defaults, not ${quote(defaults)}`);
  }
  const usual = defaults as Record<string, unknown>;
  return (given) => {
    const entries = Object.entries(withDefaults(given, usual));
    // A copy, so that a game that changes its options does not change the next game's.
    return structuredClone(
      Object.fromEntries(entries.map(([key, value]) => [key, like(usual[key], key, value)])),
    );
  };
}

/** A default of null takes any value. */
function like(usual: unknown, key: string, value: unknown): unknown {
  if (typeof usual === "boolean") return readSwitch(key, value);
  if (usual === null || typeOf(value) === typeOf(usual)) return value;
  throw new InputError(`${key} must be ${typeOf(usual)}, not ${quote(value)}`);
}

function typeOf(value: unknown): string | undefined {
  if (Array.isArray(value)) return "a list";
  if (Number.isFinite(value)) return "a number";
  if (typeof value === "string") return "text";
  if (typeof value === "object" && value !== null) return "an object";
}
