// What a page says about a game's keys. A touch screen hides it all, by the class `keys`.

import type { JSX } from "preact";
import { type Bindings, keyLabel } from "../../../replays/play/bindings.ts";

/**
 * The key on a button, unless the label says the same. A letter keeps a hidden element, since a
 * button without one is capitalised, and `q` would then look like `Q`.
 */
export function KeyHint({ name, label }: { name: string; label: string }): JSX.Element | null {
  if (name === label && name.length > 1) return null;
  return <kbd class="keys" aria-hidden="true" hidden={name === label}>{keyLabel(name)}</kbd>;
}

/** Tells a keyboard user how to get out of a game that has bound Tab. */
export function TabHint({ keys }: { keys: Bindings }): JSX.Element | null {
  return keys.tab ? <span class="keys">Shift-Tab: leave the game's keys</span> : null;
}
