import { at, InputError, quote } from "./errors.ts";
import type { Game } from "./game.ts";

export interface Assignment {
  key: string;
  value: string;
}

/** Splits `key=value`. A shell's quotes keep spaces on purpose, and a script's stray ones go. */
export function readAssignment(text: string, from: "flag" | "script"): Assignment {
  const sign = text.indexOf("=");
  const key = text.slice(0, Math.max(sign, 0)).trim(), value = text.slice(sign + 1);
  if (!key) throw new InputError(`expected key=value, not ${quote(text)}`);
  return { key, value: from === "flag" && text[sign - 1] !== " " ? value : value.trim() };
}

/** `options` with one more set, checked by the game. */
function assign(game: Game, options: unknown, assignment: Assignment): unknown {
  return game.options({ ...Object(options), ...optionOf(game, assignment) });
}

/**
 * `options` with several set. They are checked together, as one option's range may hang on
 * another. An error names the place of the first assignment that the game refuses.
 */
export function assignAll(
  game: Game,
  options: unknown,
  assignments: readonly (Assignment & { place: string })[],
): unknown {
  try {
    const given = assignments.flatMap((one) => Object.entries(optionOf(game, one)));
    return game.options({ ...Object(options), ...Object.fromEntries(given) });
  } catch {
    return assignments.reduce((so, one) => at(one.place, () => assign(game, so, one)), options);
  }
}

/** An option whose default is text stays text: `p_skin=8` is a bird, not a number. */
function optionOf(game: Game, { key, value }: Assignment): Record<string, unknown> {
  const defaults: Record<string, unknown> = Object(game.options({}));
  const name = Object.keys(defaults).find((known) => known.toLowerCase() === key.toLowerCase()) ??
    key;
  const parsed = readValue(value);
  return {
    [name]: typeof defaults[name] === "string" && typeof parsed !== "string" ? value : parsed,
  };
}

/** A number, JSON, or else text, which may be in single quotes. */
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
