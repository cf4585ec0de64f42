// Parses `key=value` assignments, from `--set` or a script, and applies them to a game's options.

import { InputError, quote, withErrorPlace } from "./errors.ts";
import type { Game } from "./game.ts";

export interface Assignment {
  key: string;
  value: string;
}

/**
 * Splits `key=value`. A value from a script is trimmed. A value from a flag keeps its spaces, since
 * the user had to quote them in the shell, unless it is written as `key = value`.
 */
export function readAssignment(text: string, from: "flag" | "script"): Assignment {
  const sign = text.indexOf("=");
  const key = text.slice(0, Math.max(sign, 0)).trim();
  const value = text.slice(sign + 1);
  if (!key) throw new InputError(`expected key=value, not ${quote(text)}`);
  return { key, value: from === "flag" && text[sign - 1] !== " " ? value : value.trim() };
}

/** Returns `options` with one assignment applied, validated by the game. */
function assign(game: Game, options: unknown, assignment: Assignment): unknown {
  return game.options({ ...Object(options), ...optionOf(game, assignment) });
}

/**
 * Returns `options` with all the assignments applied. They are validated together, because one
 * option's range may depend on another. If that fails, they are applied one at a time, so that the
 * error names the `place` of the first assignment that the game refuses.
 */
export function assignAll(
  game: Game,
  options: unknown,
  assignments: readonly (Assignment & { place: string })[],
): unknown {
  try {
    const given = assignments.flatMap((assignment) => Object.entries(optionOf(game, assignment)));
    return game.options({ ...Object(options), ...Object.fromEntries(given) });
  } catch {
    return assignments.reduce(
      (result, assignment) =>
        withErrorPlace(assignment.place, () => assign(game, result, assignment)),
      options,
    );
  }
}

/**
 * Converts an assignment to `{ name: value }`, matching the name in any letter case. If the
 * option's default is a string, the value stays a string: `p_skin=8` draws the bird as "8".
 */
function optionOf(game: Game, { key, value }: Assignment): Record<string, unknown> {
  const defaults: Record<string, unknown> = Object(game.options({}));
  const name = Object.keys(defaults).find((known) => known.toLowerCase() === key.toLowerCase()) ??
    key;
  const parsed = readValue(value);
  return {
    [name]: typeof defaults[name] === "string" && typeof parsed !== "string" ? value : parsed,
  };
}

/** Parses a value as a number, or else as JSON, or else as text, which may be in single quotes. */
function readValue(given: string): unknown {
  const text = given.trim();
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)$/.test(text)) return Number(text);
  try {
    return JSON.parse(/^(true|false)$/i.test(text) ? text.toLowerCase() : text);
  } catch {
    if (/^".*"$/.test(text)) {
      throw new InputError("text in double quotes must be one JSON string; ESC is \\u001b");
    }
    return /^'.*'$/.test(text) ? text.slice(1, -1) : given;
  }
}
