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

/** Returns whether the named key activates a focused button. */
export function isActivationKey(name: string): boolean {
  return name === "enter" || name === "space";
}

/** Returns the character that a key types, if any. */
export function characterOf(event: KeyboardEvent): string | undefined {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!isCommand && /^.$/u.test(event.key ?? "")) return event.key;
}
