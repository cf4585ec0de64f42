import type { Frame } from "../../games/core/frame.ts";
import { type Display, FRAME_MS, hold, leaves, type Tick } from "./display.ts";

/** A tick this late means that the player has lost sight of the game, so it pauses. */
const STALL_MS = 250;
/** Lateness up to this is made up, and beyond it forgiven, so the game never races. */
const CATCH_UP_MS = 30;
/** The time allowed for the keys that piled up during a stall to arrive. */
const DRAIN_MS = 100;
const COUNT_MS = 700;
/** The most keys that wait for a tick of their own. More would steer the game long after. */
const MAX_WAITING = 3;

/** Paces a real-time game on absolute deadlines, collects its keys, and pauses it. */
export class Ticker {
  #deadline: number | undefined;
  #painted = -Infinity;
  /** The keys that no tick has taken yet. Each tick takes one. */
  #waiting: string[] = [];

  /** `watching` says that a bot or a script plays, and the keys only pause. */
  constructor(readonly display: Display, readonly frame: () => Frame, readonly watching: boolean) {}

  /** Starts the clock anew, after something else has had the display. */
  restart(): void {
    this.#deadline = undefined;
    this.#waiting = [];
  }

  /** Shows the frame for one tick. Returns the input that the keys gave, or nothing to quit. */
  async tick(ask: Tick): Promise<string | undefined> {
    const length = ask.micros / 1000;
    this.#waiting = this.#waiting.filter((key) => Object.hasOwn(ask.keys, key));
    if (!this.display.fits && !await this.pause()) return;
    let deadline = (this.#deadline ?? performance.now()) + length;
    while (performance.now() < deadline || performance.now() - this.#painted >= FRAME_MS) {
      this.show(ask);
      const event = await this.display.next(deadline);
      if (event?.name === "quit") return;
      // A slow bot is no stall: nobody has lost control.
      const stalled = performance.now() - deadline > STALL_MS && !this.watching;
      if (stalled || leaves(event) || event?.name === "away" || !this.display.fits) {
        // Flaps that piled up meanwhile must not end the pause.
        if (stalled) await this.#drain();
        if (!await this.pause()) return;
        deadline = performance.now() + length;
      } else if (!event) break;
      else this.#press(ask, event.name);
    }
    const now = performance.now();
    this.#deadline = now - deadline > CATCH_UP_MS ? now : deadline;
    const key = this.#waiting.shift();
    return key === undefined ? ask.idle : ask.keys[key];
  }

  /** Waits for one of the game's keys, or Enter. Returns false if the player leaves instead. */
  async waitForKey(ask: Tick): Promise<boolean> {
    while (true) {
      this.display.show({ kind: "ready", frame: this.frame(), ask });
      const event = (await this.display.next())!;
      if (leaves(event)) return false;
      this.#press(ask, event.name);
      if (this.#waiting.length || event.name === "enter") return true;
    }
  }

  /** Returns false if the player leaves instead. */
  async countDown(ask: Tick): Promise<boolean> {
    for (const count of [3, 2, 1]) {
      const scene = { kind: "countdown", frame: this.frame(), ask, count } as const;
      if (!await hold(this.display, scene, COUNT_MS)) return false;
    }
    return true;
  }

  show(ask: Tick): void {
    this.#painted = performance.now();
    this.display.show({ kind: "tick", frame: this.frame(), ask, watching: this.watching });
  }

  /** Returns whether to go on. */
  async pause(): Promise<boolean> {
    // The tick under way keeps its key. Later ones would come as a surprise.
    this.#waiting.splice(1);
    while (true) {
      this.display.show({ kind: "paused", frame: this.frame() });
      const event = (await this.display.next())!;
      if (leaves(event)) return false;
      if (event.name === "enter" && this.display.fits) return true;
    }
  }

  /** A key that only repeats the last one's input adds nothing, so a held key never piles up. */
  #press({ keys }: Tick, key: string): void {
    const waiting = this.#waiting;
    if (!Object.hasOwn(keys, key)) return;
    if (waiting.length === MAX_WAITING) waiting.pop();
    if (!waiting.length || keys[waiting.at(-1)!] !== keys[key]) waiting.push(key);
  }

  async #drain(): Promise<void> {
    const deadline = performance.now() + DRAIN_MS;
    while (true) {
      const event = await this.display.next(deadline);
      if (!event || event.name === "quit") return;
    }
  }
}
