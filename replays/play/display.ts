import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";

export type Tick = Ask & { kind: "tick" };
export type Reaction = Ask & { kind: "reaction" };

/** Where a replay stands, for its controls. */
export interface Position {
  state: "playing" | "paused" | "end";
  step: number;
  steps: number;
  speed: number;
  /** The step's input and draws, while the viewer wants them. */
  details: string | undefined;
  /** Why the last key did nothing, or else "". */
  notice: string;
  /** In a game with seats: a line on whose turn it is, or who has won. */
  turn?: string;
  /** The name of the seat whose side is shown, or "spectator", if the key `s` can switch it. */
  side?: string;
}

/** Where a take-over of a real-time game stands, for its tools. */
export interface Tools {
  step: number;
  speed: number;
  /** Whether the clock has been stopped, and each key plays one tick. */
  stepping: boolean;
}

/** A game's frame, and what is going on around it. Each display chooses its own words for that. */
export type Scene =
  & { frame: Frame; tools?: Tools }
  & (
    /** A real-time game waits for the player's first key, or counts down to a take-over. */
    | { kind: "ready"; ask: Tick }
    | { kind: "countdown"; ask: Tick; count: number }
    | { kind: "tick"; ask: Tick; watching: boolean }
    | { kind: "paused" }
    /** A timed key press: the wait, and then the signal. */
    | { kind: "steady"; ask: Reaction }
    | { kind: "signal" }
    /**
     * A bot or a script is at a prompt: `line` is the prompt, and what it has typed so far. Or a
     * person is given time to read, which any key `skips`.
     */
    | { kind: "thinking" | "typing"; line: string; skips?: boolean }
    | { kind: "over" }
    /** A replay has a `line` at a prompt, and none in a tick. */
    | { kind: "replay"; line: string | undefined; position: Position }
  );

/** An ask that a person answers in their own time. */
export interface Question {
  frame: Frame;
  ask: Ask;
  /** Why the last answer was refused. */
  error?: string;
  /** The result of the timed key press before it. */
  remark?: string;
  /** Until then, Space and Enter are taken for late presses of that key, and dropped. */
  lateUntil?: number;
}

export interface DisplayEvent<Key = { text?: string }> {
  /**
   * A key (`enter`, `space`, `up`, `a`, `ctrl-c`, ...), or one of these:
   *
   * - `resize`: the scene must be shown again.
   * - `away`: the player cannot see the game, or could not until now, so the clock must wait.
   * - `seek`: the viewer of a replay has dragged its timeline to `step`.
   * - `click`: a key, which is the mouse's button in a terminal.
   * - `quit`: the display is closing.
   * - `wake`: from {@link Display.wake}.
   */
  name: string;
  /** When it came, by `performance.now()`. */
  at: number;
  /** Present for a key, with the character that it types if it types one. */
  key?: Key;
  step?: number;
}

/** All that the core knows of a terminal or a page. */
export interface Display {
  show(scene: Scene): void;
  /** Waits for an answer. It gives nothing if the person leaves. */
  ask(question: Question): Promise<string | undefined>;
  /** The next event, or nothing if `deadline` (by `performance.now()`) comes first. */
  next(deadline?: number): Promise<DisplayEvent | undefined>;
  /** Makes an event the next one again, where answers can be typed ahead. */
  putBack?(event: DisplayEvent): void;
  /** The line from which the game's frame is to unfold now, where that can be shown. */
  unfoldsFrom?(): number | undefined;
  /** Ends a wait for the next event. */
  wake(): void;
  /** Whether a real-time game can be seen whole. It stays paused while it cannot. */
  readonly fits: boolean;
}

/** Steps faster than a display can show share a frame. */
export const FRAME_MS = 8;

/** Whether an event asks to leave a prompt or a picture. */
export function leaves(event: DisplayEvent | undefined): boolean {
  return ["quit", "ctrl-c", "ctrl-d"].includes(event?.name ?? "");
}

/**
 * Keeps a scene up for `ms`, dropping keys, and for that long again if the player was away. Returns
 * false if asked to leave.
 */
export async function hold(display: Display, scene: Scene, ms: number): Promise<boolean> {
  for (let deadline = performance.now() + ms;;) {
    display.show(scene);
    const event = await display.next(deadline);
    if (!event || leaves(event)) return !event;
    if (event.name === "away") deadline = performance.now() + ms;
  }
}
