// The interface between the play loop and a front end (a terminal or a page).

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { NoteReader } from "./note-reader.ts";

export type Tick = Ask & { kind: "tick" };
export type Reaction = Ask & { kind: "reaction" };

/** The state of a replay, for drawing its controls. */
export interface ReplayPosition {
  /** `live` is playing at the present of a session that is being played. */
  state: "playing" | "paused" | "end" | "live";
  /** Whether someone is playing the session now, whichever of its steps is shown. */
  isLive: boolean;
  step: number;
  steps: number;
  speed: number;
  /** The step's input and draws. Undefined while the details panel is closed. */
  details: string | undefined;
  /** Why the last key did nothing, or "" if there is nothing to report. */
  notice: string;
  /** A line that says whose turn it is, or who has won. Present only in a match. */
  turn?: string;
  /**
   * The name of the seat whose view is shown, or "spectator". Present only if the `s` key can
   * switch between views.
   */
  side?: string;
  /** Present if the replay runs into something after its last step. */
  stop?: ShownStop;
  /**
   * Present at every step of a session that has any notes or a stop, even if this step has none.
   */
  notes?: ShownNotes;
  /** Whether any step has a bot's notes to show. */
  hasBotNotes?: boolean;
  /** Present while the notes are to be shown in place of the picture. */
  reader?: NoteReader;
}

/** What to show beside a replay's picture. Its text has no control characters. */
export interface ShownNotes {
  /** The answer that the notes led to, and the time that it took. It may be empty. */
  heading: string;
  /** A `stop` comes first, and only at the last step. A `hint` says where hidden notes are. */
  parts: { kind: "stop" | "refused" | "note" | "log" | "hint"; lines: string[] }[];
}

/** A difference or a crash after a replay's last step, as the viewer shows it. */
export interface ShownStop {
  /** A word for the timeline, such as "crashes". */
  mark: string;
  /** What happens. It is users' text, not yet escaped: a display shows it from `ShownNotes`. */
  lines: string[];
}

export type TakeOverControl = "slower" | "faster" | "step" | "undo" | "run";

/** The state of a take-over's slow-motion and single-step controls. */
export interface TakeOverState {
  step: number;
  speed: number;
  /** Whether the clock has been stopped, and each key plays one tick. */
  stepping: boolean;
  /** The key of each control. None of them is one of the game's keys. */
  keys: Record<TakeOverControl, string>;
}

/** What to show: a game's frame and the state of play. Each display words that state itself. */
export type Scene =
  & { frame: Frame; takeOver?: TakeOverState }
  & (
    /** A real-time game waits for the player's first key, or counts down to a take-over. */
    | { kind: "ready"; ask: Tick }
    | { kind: "countdown"; ask: Tick; count: number }
    | { kind: "tick"; ask: Tick; watching: boolean }
    | { kind: "paused" }
    /** A reaction ask: `steady` is the wait before the signal, and `signal` is the signal. */
    | { kind: "steady"; ask: Reaction }
    | { kind: "signal" }
    /**
     * A bot or a script is at a prompt, and `line` is the prompt with the text typed so far. With
     * `skippable`, the scene is instead a pause for a person to read, which any key ends.
     */
    | { kind: "thinking" | "typing"; line: string; skippable?: boolean }
    | { kind: "over" }
    /** `line` is the prompt line. It is undefined at a tick, and once the game is over. */
    | { kind: "replay"; line: string | undefined; position: ReplayPosition }
  );

/** An ask that a person answers in their own time. */
export interface Question {
  frame: Frame;
  ask: Ask;
  /** Why the last answer was refused. */
  error?: string;
  /** The result of the reaction ask that came just before this question, if one did. */
  remark?: string;
  /**
   * Until this time (by `performance.now()`), Space and Enter are ignored, because they are
   * probably late presses meant for the reaction ask.
   */
  lateUntil?: number;
}

export interface DisplayEvent<Key = { text?: string }> {
  /**
   * A key in lower case (`enter`, `space`, `up`, `a`, `ctrl-c`, ...), or one of these:
   *
   * - `resize`: the scene must be shown again.
   * - `away`: the game is hidden from the player, or was until now, so the clock must pause.
   * - `seek`: the replay's timeline has been dragged to `step`.
   * - `hold`, `release`: that timeline has been grabbed, or let go.
   * - `click`: a mouse click in a terminal, which counts as a key.
   * - `quit`: the display is closing.
   * - `wake`: from {@link Display.wake}.
   */
  name: string;
  /** When the event arrived, by `performance.now()`. */
  at: number;
  /** Present only for a key press. `text` is the character that the key types, if any. */
  key?: Key;
  step?: number;
}

/** A terminal or a page. The play code uses a front end only through this interface. */
export interface Display {
  show(scene: Scene): void;
  /** Shows a question and resolves to the answer, or to undefined if the person leaves. */
  ask(question: Question): Promise<string | undefined>;
  /** Resolves to the next event, or to undefined at `deadline` (by `performance.now()`). */
  next(deadline?: number): Promise<DisplayEvent | undefined>;
  /** Returns an event to the front of the queue. Only a display that takes pastes has this. */
  putBack?(event: DisplayEvent): void;
  /**
   * Returns the line from which the current frame should be revealed one line at a time, if any.
   * See `Game.unfoldsFrom`.
   */
  unfoldsFrom?(): number | undefined;
  /** Emits a `wake` event, which ends a pending call of `next`. */
  wake(): void;
  /**
   * False while a real-time game must stay paused: its frame does not fit, or the server cannot
   * hear the page.
   */
  readonly canRun: boolean;
}

/** The shortest interval between repaints. Steps that come faster than this share a frame. */
export const FRAME_MS = 8;

/** Whether an event is a request to leave: `quit`, Ctrl-C or Ctrl-D. */
export function isLeaveEvent(event: DisplayEvent | undefined): boolean {
  return ["quit", "ctrl-c", "ctrl-d"].includes(event?.name ?? "");
}

/**
 * Shows a scene for `ms`, ignoring keys. An `away` event restarts the timer. Returns false if the
 * person asks to leave.
 */
export async function showFor(display: Display, scene: Scene, ms: number): Promise<boolean> {
  for (let deadline = performance.now() + ms;;) {
    display.show(scene);
    const event = await display.next(deadline);
    if (!event || isLeaveEvent(event)) return !event;
    if (event.name === "away") deadline = performance.now() + ms;
  }
}
