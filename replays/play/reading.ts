// Giving a person time to read, which any key cuts short.

import type { Frame } from "../../games/core/frame.ts";
import { safeLine } from "../screen/escape.ts";
import { type Display, leaves, type Scene } from "./display.ts";

const GLANCE_MS = 350, WORD_MS = 150;
/** A line that unfolds need not be read to its end, since it stays. */
const LINE_MS = 200, LINE_WORD_MS = 50;

function wordsOf(frame: Frame): string[] {
  return frame.flatMap((line) => safeLine(line, false).match(/[\p{L}\p{N}]+/gu) ?? []);
}

/** The time to read what `frame` says and `seen` did not. */
export function readingMs(frame: Frame, seen: Frame): number {
  const known = new Set(wordsOf(seen));
  return GLANCE_MS + WORD_MS * wordsOf(frame).filter((word) => !known.has(word)).length;
}

/**
 * Keeps a scene up for `ms`, and returns false if a key ends that early. The key is left for what
 * comes next, unless it is a Space or Enter that was pressed only to go on. Before `lateUntil`,
 * those two are late presses of a timed key, and do nothing.
 */
export async function linger(
  display: Display,
  scene: Scene,
  ms: number,
  lateUntil = 0,
): Promise<boolean> {
  const start = performance.now();
  for (let deadline = start + ms;;) {
    display.show(scene);
    const event = await display.next(deadline);
    if (!event) return true;
    const goesOn = event.name === "space" || event.name === "enter";
    if (event.name === "away") deadline = performance.now() + ms;
    if (!(event.key || leaves(event)) || (goesOn && event.at < lateUntil)) continue;
    if (!goesOn || event.at < start) display.putBack?.(event);
    return false;
  }
}

/** Shows the lines of `frame` from `from` on, one at a time, under the first lines of `seen`. */
export async function unfold(
  display: Display,
  frame: Frame,
  from: number,
  seen: Frame,
  lateUntil?: number,
): Promise<void> {
  const shown = frame.slice(0, from).map((_, row) => seen[row] ?? "");
  for (const line of frame.slice(from)) {
    shown.push(line);
    if (!line) continue;
    const ms = LINE_MS + LINE_WORD_MS * wordsOf([line]).length;
    const blanked = frame.map((_, row) => shown[row] ?? "");
    const scene: Scene = { kind: "typing", frame: blanked, line: "", skips: true };
    if (!await linger(display, scene, ms, lateUntil)) return;
  }
}
