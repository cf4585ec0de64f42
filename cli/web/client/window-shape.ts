// Tells whether the window is a phone's. play.css has the same breakpoints.

const SIDEWAYS = "(max-height: 30rem) and (min-aspect-ratio: 4/3)";
const NARROW = "(max-width: 40rem)";

/** A phone held upright, a phone on its side, or any larger window. */
export type WindowShape = "upright" | "sideways" | "large";

export function windowShape(): WindowShape {
  if (matchMedia(SIDEWAYS).matches) return "sideways";
  return matchMedia(NARROW).matches ? "upright" : "large";
}

export function onShapeChange(changed: () => void): void {
  for (const query of [SIDEWAYS, NARROW]) matchMedia(query).addEventListener("change", changed);
}

export function isTouchScreen(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}

/** Returns whether the page shows narrow frames, or might after a turn of the device. */
export function mayShowNarrow(): boolean {
  return windowShape() !== "large" || isTouchScreen();
}
