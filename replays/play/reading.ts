// Pauses that give a person time to read. Any key ends a pause early.

import type { Frame } from "../../games/core/frame.ts";
import { safeLine } from "../screen/escape.ts";
import { type Display, isLeaveEvent, type Scene } from "./display.ts";

/** A pause for reading lasts a base time, plus a time for each new word. */
const BASE_MS = 350, WORD_MS = 150;
/**
 * The same for each line that `unfold` reveals. These are shorter, because the line stays visible.
 */
const LINE_BASE_MS = 200, LINE_WORD_MS = 50;

function wordsOf(frame: Frame): string[] {
  return frame.flatMap((line) => safeLine(line, false).match(/[\p{L}\p{N}]+/gu) ?? []);
}

/** Returns the time needed to read the words that are in `frame` but were not in `seen`. */
export function readingMs(frame: Frame, seen: Frame): number {
  const known = new Set(wordsOf(seen));
  return BASE_MS + WORD_MS * wordsOf(frame).filter((word) => !known.has(word)).length;
}

/**
 * Shows a scene for `ms`. Returns false if a key, or a request to leave, ends the pause early.
 *
 * That event is put back for the next prompt, unless it is a Space or Enter that was pressed during
 * the pause to skip it. The prompt drops it unless it was pasted. Space and Enter are ignored
 * before `lateUntil`, as late presses meant for a reaction ask.
 */
export async function showUntilKey(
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
    const isSkipKey = event.name === "space" || event.name === "enter";
    if (event.name === "away") deadline = performance.now() + ms;
    if (!(event.key || isLeaveEvent(event)) || (isSkipKey && event.at < lateUntil)) continue;
    if (!isSkipKey || event.at < start) display.putBack?.(event);
    return false;
  }
}

/**
 * Reveals the lines of `frame` one at a time, starting at line `from`. Meanwhile the lines above
 * `from` are those of `seen`, the previous frame.
 */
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
    const ms = LINE_BASE_MS + LINE_WORD_MS * wordsOf([line]).length;
    const blanked = frame.map((_, row) => shown[row] ?? "");
    const scene: Scene = { kind: "typing", frame: blanked, line: "", skippable: true };
    if (!await showUntilKey(display, scene, ms, lateUntil)) return;
  }
}
