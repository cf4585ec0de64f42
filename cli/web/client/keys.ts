import { type Bindings, boundKey } from "../../../replays/play/bindings.ts";

const NAMES: Record<string, string> = {
  " ": "space",
  Enter: "enter",
  Escape: "escape",
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Home: "home",
  End: "end",
  PageUp: "pageup",
  PageDown: "pagedown",
};

/** The keys that are left to the browser unless a game has bound them. */
const BROWSER_KEYS = ["Tab", "Backspace", "Insert", "Delete"];
/** The elements from which Tab always moves on, so that a game cannot trap the focus. */
const FOCUSABLE = "a, button, summary, input, select, textarea, dialog *";

/** Returns the core's name for a key, or undefined if the key is left to the browser. */
export function keyName(
  { key, code, ctrlKey, metaKey, altKey }: KeyboardEvent,
): string | undefined {
  if (ctrlKey || metaKey || altKey || !key) return;
  if (Object.hasOwn(NAMES, key)) return NAMES[key];
  if (/^[!-~]$/.test(key)) return key.toLowerCase();
  // In a non-Latin layout, use the Latin letter at the same physical position.
  return /^Key([A-Z])$/.exec(code)?.[1].toLowerCase();
}

/** Returns the key of a game's `keys` that a press stands for, if any. */
export function boundKeyOf(event: KeyboardEvent, keys: Bindings): string | undefined {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  const text = characterOf(event);
  // On a Mac, Option types characters as AltGr does elsewhere.
  const isAltGr = event.getModifierState("AltGraph") ||
    (altKey && /^(Mac|iP)/.test(navigator.platform));
  if (isAltGr && text) return boundKey(keys, { name: text, key: { text } });
  if (ctrlKey || metaKey || altKey) return;
  if (key === "Tab" && (shiftKey || (event.target as Element).matches(FOCUSABLE))) return;
  const name = BROWSER_KEYS.includes(key) ? key.toLowerCase() : keyName(event) ?? text;
  return name && boundKey(keys, { name, key: { text } });
}

/** Returns whether a press is Ctrl-C, in any layout. It pauses a game, which cannot bind it. */
export function isCtrlC(event: KeyboardEvent): boolean {
  const { key, code, ctrlKey, metaKey, altKey } = event;
  return ctrlKey && !metaKey && !altKey && (/^[!-~]$/.test(key) ? /c/i.test(key) : code === "KeyC");
}

/** Returns whether the named key activates a focused button. */
export function isActivationKey(name: string): boolean {
  return name === "enter" || name === "space";
}

/** Returns the character that a key types, if any. */
export function characterOf(event: KeyboardEvent): string | undefined {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!isCommand && /^.$/u.test(event.key ?? "")) return event.key;
}
