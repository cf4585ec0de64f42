import { InputError, quote } from "../../games/errors.ts";
import type { Game } from "../../games/game.ts";

export interface Assignment {
  key: string;
  value: string;
}

/** Splits the `key=value` of `--set` and `@set`. */
export function readAssignment(text: string): Assignment {
  const sign = text.indexOf("=");
  const key = text.slice(0, Math.max(sign, 0)).trim();
  if (!key) throw new InputError(`expected key=value, not ${quote(text)}`);
  return { key, value: text.slice(sign + 1).trim() };
}

/**
 * `options` with one more set, checked by the game. The value is read as JSON where it is JSON,
 * except that an option whose default is text stays text: `p_skin=8` is a bird, not a number.
 */
export function assign(game: Game, options: unknown, { key, value }: Assignment): unknown {
  const defaults: Record<string, unknown> = Object(game.options({}));
  const name = Object.keys(defaults).find((known) => known.toLowerCase() === key.toLowerCase()) ??
    key;
  let parsed: unknown = /^'.*'$/.test(value) ? value.slice(1, -1) : value;
  if (/^[+-]?(\d+\.?\d*|\.\d+)$/.test(value)) parsed = Number(value);
  else {
    try {
      parsed = JSON.parse(/^(true|false)$/i.test(value) ? value.toLowerCase() : value);
    } catch {
      // Bare text.
    }
  }
  if (typeof defaults[name] === "string" && typeof parsed !== "string") parsed = value;
  return game.options({ ...Object(options), [name]: parsed });
}
