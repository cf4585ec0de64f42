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

/** A key's name as the core knows it, or nothing for a key that belongs to the browser. */
export function keyName(
  { key, code, ctrlKey, metaKey, altKey }: KeyboardEvent,
): string | undefined {
  if (ctrlKey || metaKey || altKey || !key) return;
  if (Object.hasOwn(NAMES, key)) return NAMES[key];
  if (/^[!-~]$/.test(key)) return key.toLowerCase();
  // In a layout without Latin letters, a key stands for the letter that is in its place.
  return /^Key([A-Z])$/.exec(code)?.[1].toLowerCase();
}

/** Whether the key of that name presses a button. */
export function presses(name: string): boolean {
  return name === "enter" || name === "space";
}
