// How a step is animated when it is replayed or watched: the prompt, the typing and their timing.

import type { Ask } from "../../games/core/ask.ts";
import { ink } from "../../games/core/frame.ts";
import { seatsDiffer } from "../screen/picture.ts";
import type { Cursor } from "../session/cursor.ts";
import type { SessionEngine } from "../session/engine.ts";

/** The line to show under the frame, and how long to show it. */
export interface Keyframe {
  line: string;
  ms: number;
}

/** Longer waits are shortened to this. */
const MAX_WAIT_MS = 3000;
/** The duration of an answer that has no recorded time, such as a script's or a bot's. */
const UNTIMED_MS = 900;
const KEYSTROKE_MS = 150;
const READY_MS = 800;

/**
 * The signal of a reaction ask. It stands out even without colour. It does not name a key, because
 * replays show it too.
 */
export const SIGNAL = ink(["bold", "inverse", "red"], " >>>>>>>>>> NOW! <<<<<<<<<< ");

export function promptLine(prompt: string, typed = ""): string {
  return `${prompt.trimEnd()} ${ink("cyan", ">")} ${typed}`;
}

/** Returns the message that tells the player their reaction time. */
export function reactionText(ask: Ask & { kind: "reaction" }, input: string): string {
  return Number(input) > ask.limitMs ? "No key in time." : `Reaction time: ${input} ms`;
}

/** Returns the keyframes that show `input` being entered by a player who took `ms` over it. */
export function keyframesOf(ask: Ask, input: string, ms: number | null): Keyframe[] {
  if (ask.kind === "tick") return [{ line: "", ms: ask.micros / 1000 }];
  if (ask.kind === "reaction") {
    return [
      { line: ask.prompt, ms: READY_MS },
      { line: SIGNAL, ms: Math.min(Number(input), MAX_WAIT_MS) },
      { line: reactionText(ask, input), ms: READY_MS },
    ];
  }
  const total = Math.min(ms ?? UNTIMED_MS, MAX_WAIT_MS);
  const chars = [...input];
  const keystroke = Math.min(KEYSTROKE_MS, total / (chars.length + 2));
  return [
    { line: promptLine(ask.prompt), ms: total - keystroke * (chars.length + 1) },
    ...chars.map((_, i) => ({
      line: promptLine(ask.prompt, chars.slice(0, i + 1).join("")),
      // Show the complete answer for longer, like a typist's pause before Enter.
      ms: i === chars.length - 1 ? 2 * keystroke : keystroke,
    })),
  ];
}

/**
 * Whether the current ask and its answer must be hidden from the seat `side`, or from a spectator
 * if `side` is undefined.
 */
export function isAskHidden(session: SessionEngine, side: number | undefined): boolean {
  return session.ask.seat !== side && seatsDiffer(session);
}

/** Returns the keyframes of the cursor's next step, as seen by the seat `side` or a spectator. */
export function nextKeyframes(cursor: Cursor, side?: number): Keyframe[] {
  const { session, input, next } = cursor;
  const ms = next?.[2] ?? null;
  if (isAskHidden(session, side)) {
    return [{ line: "", ms: Math.min(ms ?? UNTIMED_MS, MAX_WAIT_MS) }];
  }
  return keyframesOf(session.ask, input, ms);
}
