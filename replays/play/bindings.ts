// Matches a key press with the keys that a game has bound, and names keys for hints.

import type { DisplayEvent } from "./display.ts";

/** An ask's `keys`: the input that each key gives. */
export type Bindings = Readonly<Record<string, string>>;

/** The keys that have a name, each with the way that a hint shows it. */
export const NAMED_KEYS: Readonly<Record<string, string>> = {
  enter: "Enter",
  space: "Space",
  up: "Up",
  down: "Down",
  left: "Left",
  right: "Right",
  escape: "Esc",
  tab: "Tab",
  backspace: "Backspace",
  home: "Home",
  end: "End",
  pageup: "PgUp",
  pagedown: "PgDn",
  insert: "Insert",
  delete: "Delete",
};

/** With more keys than this, a front end offers a list of them, or makes their buttons smaller. */
export const FEW_KEYS = 8;

/**
 * Returns the bound key that a press stands for, if any. The character that was typed comes first,
 * and a capital that is not bound acts as its small letter. Last comes the key's name, which in a
 * page is the Latin letter in the place of a non-Latin one.
 */
export function boundKey(
  keys: Bindings,
  { name, key }: Pick<DisplayEvent, "name" | "key">,
): string | undefined {
  if (!key) return;
  const text = key.text ?? name;
  const small = text.toLowerCase();
  return [text, small, text === small ? name : name.toUpperCase(), name]
    .find((candidate) => Object.hasOwn(keys, candidate));
}

export function keyLabel(key: string): string {
  if (Object.hasOwn(NAMED_KEYS, key)) return NAMED_KEYS[key];
  return key.replace(/^ctrl-(.)$/, (_, letter) => `Ctrl-${letter.toUpperCase()}`);
}

/** Returns the keys that give `input`. */
export function keysFor(keys: Bindings, input: string): string[] {
  return Object.keys(keys).filter((key) => keys[key] === input);
}
