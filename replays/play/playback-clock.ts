// When a replay moves from one step to the next, and how it keeps up with a live session.

import type { Cursor } from "../session/cursor.ts";
import type { ReplayPosition } from "./display.ts";
import { type Keyframe, nextKeyframes } from "./keyframes.ts";

/** Playback that falls this far behind schedule continues from there instead of catching up. */
const MAX_LAG_MS = 250;
/** A live view with more than this left to show skips ahead, until `LIVE_BUFFER_MS` is left. */
const MAX_LIVE_LAG_MS = 800;
/** Ticks arrive in batches. This many milliseconds of them last until the next batch. */
const LIVE_BUFFER_MS = 300;
/** A live view shows an answer for this long. The time that the player took has passed already. */
const LIVE_ANSWER_MS = 250;

export class PlaybackClock {
  speed: number;
  /** The seat whose view is shown, or undefined for a spectator's view. */
  seat: number | undefined;
  #isPlaying: boolean;
  /** Whether someone is playing the session now, so that its log is growing. */
  #isLive: boolean;
  /** Whether playback has reached a live session's present, and now keeps up with it. */
  #isFollowing = false;
  /** Present while the timeline is held: the number of steps that it had when it was grabbed. */
  #heldSteps: number | undefined;
  /** The keyframes of the next step that have not finished yet. */
  #keyframes: Keyframe[] = [];
  /** When the first of `#keyframes` ends, by `performance.now()`. */
  #due = 0;

  constructor(public cursor: Cursor, { speed = 1, playing = true, live = false }) {
    this.speed = speed;
    this.#isPlaying = playing;
    this.#isLive = live;
  }

  get position(): Pick<ReplayPosition, "state" | "step" | "steps" | "speed" | "isLive"> {
    const { cursor: { step, log }, speed, state } = this;
    return { state, step, steps: this.#heldSteps ?? log.steps, speed, isLive: this.#isLive };
  }

  get state(): ReplayPosition["state"] {
    if (this.cursor.atEnd && !this.#isLive) return "end";
    if (this.#isFollowing && this.#isLive) return "live";
    return this.#isPlaying ? "playing" : "paused";
  }

  /** The prompt line, with as much of the next answer as has been typed. Undefined at the end. */
  get line(): string | undefined {
    return this.#keyframes[0]?.line;
  }

  /** When the picture next changes by itself, by `performance.now()`. Infinity if it does not. */
  get due(): number {
    const isRunning = this.#isPlaying && this.#heldSteps === undefined && !this.cursor.atEnd;
    return isRunning ? this.#due : Infinity;
  }

  pause(): void {
    this.#isPlaying = this.#isFollowing = false;
  }

  /** Pauses or plays. At the end of a session that nobody is playing, starts it again. */
  toggle(): void {
    const { state } = this;
    this.#isPlaying = state === "end" || state === "paused";
    this.seek(state === "end" ? 0 : this.cursor.step);
  }

  seek(step: number): void {
    this.#isFollowing = false;
    this.cursor.seek(Math.max(0, step));
    this.restartStep();
  }

  /** Goes to the last step. A live session is then followed, even if it was paused. */
  seekEnd(): void {
    this.#isPlaying ||= this.#isLive;
    this.seek(Infinity);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.seek(this.cursor.step);
  }

  /** Stops the picture, and the growth of the timeline, until `release`. */
  hold(): void {
    this.#heldSteps = this.cursor.log.steps;
  }

  release(): void {
    if (this.#heldSteps === undefined) return;
    const isAtPresent = this.#isPlaying && this.#isLive && this.cursor.step >= this.#heldSteps;
    this.#heldSteps = undefined;
    if (isAtPresent) this.seekEnd();
    else this.restartStep();
  }

  /** Called after the log has gained steps, or its player has come or gone. */
  update(isLive: boolean): void {
    const wasWaiting = this.#keyframes.length === 0;
    // A replay that had run out of steps shows the new ones. One that was paused stays paused.
    if (wasWaiting && !this.#isLive) this.#isPlaying = this.#isFollowing = true;
    this.#isLive = isLive;
    if (wasWaiting) this.restartStep();
  }

  /** Shows the current step from its first keyframe. */
  restartStep(): void {
    this.#schedule(performance.now());
  }

  /** Moves on to the keyframe that is due now. */
  catchUp(): void {
    const now = performance.now();
    if (now - this.#due > MAX_LAG_MS) this.#due = now;
    if (this.#isFollowing && this.due < Infinity) this.#skipIfBehind();
    // A timer may fire up to a millisecond early.
    while (this.due < now + 1) {
      this.#keyframes.shift();
      if (this.#keyframes.length) this.#due += this.#keyframes[0].ms / this.speed;
      else {
        this.cursor.forward();
        this.#schedule(this.#due);
      }
    }
  }

  #skipIfBehind(): void {
    const { step, log: { steps } } = this.cursor;
    const stepMs = this.#keyframes[0].ms || LIVE_ANSWER_MS;
    if (steps - step === 1 || (steps - step) * stepMs <= MAX_LIVE_LAG_MS) return;
    this.cursor.seek(steps - Math.floor(LIVE_BUFFER_MS / stepMs));
    this.restartStep();
  }

  /** Schedules the next step's keyframes to start at the time `from`. */
  #schedule(from: number): void {
    const { atEnd } = this.cursor;
    if (atEnd && this.#heldSteps === undefined) {
      this.#isPlaying &&= this.#isLive;
      this.#isFollowing = this.#isPlaying;
      if (this.#isFollowing) this.speed = 1;
    }
    this.#keyframes = atEnd ? [] : this.#nextKeyframes();
    this.#due = from + (this.#keyframes[0]?.ms ?? 0) / this.speed;
  }

  #nextKeyframes(): Keyframe[] {
    const { cursor } = this;
    const keyframes = nextKeyframes(cursor, this.seat);
    if (!this.#isFollowing || cursor.session.ask.kind === "tick") return keyframes;
    const { line } = keyframes.at(-1)!;
    return [{ line, ms: line && cursor.input ? LIVE_ANSWER_MS : 0 }];
  }
}
