import type { Frame } from "../../games/core/frame.ts";
import { boundKey } from "./bindings.ts";
import {
  type Display,
  type DisplayEvent,
  FRAME_MS,
  isLeaveEvent,
  showFor,
  type Tick,
} from "./display.ts";

/**
 * A tick this late means that the process stalled and the player lost control, so the game pauses.
 */
const STALL_MS = 250;
/**
 * A delay up to this long is made up in the next ticks. A longer one is not, so that the game never
 * speeds up noticeably.
 */
const CATCH_UP_MS = 30;
/** After a stall, how long to spend discarding the keys that were pressed during it. */
const DRAIN_MS = 100;
const COUNTDOWN_STEP_MS = 700;
/**
 * The most keys that can be queued. With more, a key would take effect long after it was pressed.
 */
const MAX_QUEUED_KEYS = 3;

/** Paces a real-time game on absolute deadlines, collects its keys, and pauses it. */
export class Ticker {
  #deadline: number | undefined;
  #paintedAt = -Infinity;
  /** The queue of keys that have not been played yet. Each tick takes one. */
  #queue: string[] = [];

  /** `watching` is true when a bot or a script is playing, in which case keys can only pause. */
  constructor(readonly display: Display, readonly frame: () => Frame, readonly watching: boolean) {}

  /** Resets the clock and the key queue. Call it after something else has used the display. */
  restart(): void {
    this.#deadline = undefined;
    this.#queue = [];
  }

  /** Shows the frame for one tick. Returns the tick's input, or undefined if the player quits. */
  async tick(ask: Tick): Promise<string | undefined> {
    const tickMs = ask.micros / 1000;
    this.#queue = this.#queue.filter((key) => Object.hasOwn(ask.keys, key));
    if (!this.display.canRun && !await this.pause()) return;
    let deadline = (this.#deadline ?? performance.now()) + tickMs;
    while (performance.now() < deadline || performance.now() - this.#paintedAt >= FRAME_MS) {
      this.show(ask);
      const event = await this.display.next(deadline);
      if (event?.name === "quit") return;
      // A slow bot does not count as a stall, because no person has lost control.
      const stalled = performance.now() - deadline > STALL_MS && !this.watching;
      if (stalled || isLeaveEvent(event) || event?.name === "away" || !this.display.canRun) {
        // Keys that were pressed during the stall must not end the pause.
        if (stalled) await this.#drain();
        if (!await this.pause()) return;
        deadline = performance.now() + tickMs;
      } else if (!event) break;
      else this.#enqueue(ask, event);
    }
    const now = performance.now();
    this.#deadline = now - deadline > CATCH_UP_MS ? now : deadline;
    const key = this.#queue.shift();
    return key === undefined ? ask.idle : ask.keys[key];
  }

  /** Waits for one of the game's keys, or Enter. Returns false if the player leaves instead. */
  async waitForKey(ask: Tick): Promise<boolean> {
    while (true) {
      this.display.show({ kind: "ready", frame: this.frame(), ask });
      const event = (await this.display.next())!;
      if (isLeaveEvent(event)) return false;
      this.#enqueue(ask, event);
      if (this.#queue.length || event.name === "enter") return true;
    }
  }

  /** Counts down from 3. Returns false if the player leaves instead. */
  async countDown(ask: Tick): Promise<boolean> {
    for (const count of [3, 2, 1]) {
      const scene = { kind: "countdown", frame: this.frame(), ask, count } as const;
      if (!await showFor(this.display, scene, COUNTDOWN_STEP_MS)) return false;
    }
    return true;
  }

  show(ask: Tick): void {
    this.#paintedAt = performance.now();
    this.display.show({ kind: "tick", frame: this.frame(), ask, watching: this.watching });
  }

  /**
   * Pauses until Enter is pressed and the game can run. Returns false if the player leaves instead.
   */
  async pause(): Promise<boolean> {
    // Keep only the current tick's key. Playing older keys after a pause would surprise the player.
    this.#queue.splice(1);
    while (true) {
      this.display.show({ kind: "paused", frame: this.frame() });
      const event = (await this.display.next())!;
      if (isLeaveEvent(event)) return false;
      if (event.name === "enter" && this.display.canRun) return true;
    }
  }

  /**
   * Queues a key, unless it gives the same input as the last key in the queue, so that a held key
   * does not fill the queue.
   */
  #enqueue({ keys }: Tick, event: DisplayEvent): void {
    const queue = this.#queue;
    const key = boundKey(keys, event);
    if (key === undefined) return;
    if (queue.length === MAX_QUEUED_KEYS) queue.pop();
    if (!queue.length || keys[queue.at(-1)!] !== keys[key]) queue.push(key);
  }

  async #drain(): Promise<void> {
    const deadline = performance.now() + DRAIN_MS;
    while (true) {
      const event = await this.display.next(deadline);
      if (!event || event.name === "quit") return;
    }
  }
}
