import type { Ask } from "../../games/core/ask.ts";
import { ink } from "../../games/core/frame.ts";
import type { Cursor } from "../session/cursor.ts";
import { seatsDiffer } from "../screen/picture.ts";
import type { SessionEngine } from "../session/engine.ts";

/** The line under the frame, and how long it stays. */
export interface Keyframe {
  line: string;
  ms: number;
}

/** A longer wait is shortened to this. */
const LONGEST_MS = 3000;
/** The pace of scripts and bots, which take no time of their own. */
const UNTIMED_MS = 900;
const KEYSTROKE_MS = 150;
const READY_MS = 800;

/** It stands out without colour too, and names no key, since replays show it as well. */
export const SIGNAL = ink(["bold", "inverse", "red"], " >>>>>>>>>> NOW! <<<<<<<<<< ");

export function promptLine(prompt: string, typed = ""): string {
  return `${prompt.trimEnd()} ${ink("cyan", ">")} ${typed}`;
}

/** A reaction time, as the player is told it. */
export function reactionText(ask: Ask & { kind: "reaction" }, input: string): string {
  return Number(input) > ask.limitMs ? "No key in time." : `Reaction time: ${input} ms`;
}

/** How `input` is shown being given, by a player who took `ms` over it. */
export function keyframesOf(ask: Ask, input: string, ms: number | null): Keyframe[] {
  if (ask.kind === "tick") return [{ line: "", ms: ask.micros / 1000 }];
  if (ask.kind === "reaction") {
    return [
      { line: ask.prompt, ms: READY_MS },
      { line: SIGNAL, ms: Math.min(Number(input), LONGEST_MS) },
      { line: reactionText(ask, input), ms: READY_MS },
    ];
  }
  const total = Math.min(ms ?? UNTIMED_MS, LONGEST_MS);
  const chars = [...input];
  const keystroke = Math.min(KEYSTROKE_MS, total / (chars.length + 2));
  return [
    { line: promptLine(ask.prompt), ms: total - keystroke * (chars.length + 1) },
    ...chars.map((_, i) => ({
      line: promptLine(ask.prompt, chars.slice(0, i + 1).join("")),
      // The whole answer stays a moment longer, as it does before Enter.
      ms: i === chars.length - 1 ? 2 * keystroke : keystroke,
    })),
  ];
}

/** Whether the question that waits, and its answer, are kept from the side that is shown. */
export function isAside(session: SessionEngine, side: number | undefined): boolean {
  return session.ask.seat !== side && seatsDiffer(session);
}

/** The beats of the step after the cursor's, from a seat's side or a spectator's. */
export function nextKeyframes(cursor: Cursor, side?: number): Keyframe[] {
  const { session, input, next } = cursor, ms = next?.[2] ?? null;
  if (isAside(session, side)) return [{ line: "", ms: Math.min(ms ?? UNTIMED_MS, LONGEST_MS) }];
  return keyframesOf(session.ask, input, ms);
}
