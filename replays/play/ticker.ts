import type { Frame } from "../../games/frame.ts";
import { type Display, FRAME_MS, hold, leaves, type Tick } from "./display.ts";

/** A tick this late means that the player has lost sight of the game, so it pauses. */
const STALL_MS = 250;
/** Lateness up to this is made up, and beyond it forgiven, so the game never races. */
const CATCH_UP_MS = 30;
/** The time allowed for the keys that piled up during a stall to arrive. */
const DRAIN_MS = 100;
const COUNT_MS = 700;

/** Paces a real-time game on absolute deadlines, collects its keys, and pauses it. */
export class Ticker {
  #deadline: number | undefined;
  #painted = -Infinity;
  /** The input of the key that began the game, until the first tick has taken it. */
  #first: string | undefined;

  /** `watching` says that a bot or a script plays, and the keys only pause. */
  constructor(readonly display: Display, readonly frame: () => Frame, readonly watching: boolean) {}

  /** Starts the clock anew, after something else has had the display. */
  restart(): void {
    this.#deadline = undefined;
  }

  /** Shows the frame for one tick. Returns the input that the keys gave, or nothing to quit. */
  async tick(ask: Tick): Promise<string | undefined> {
    const length = ask.micros / 1000;
    let input = this.#first ?? ask.idle;
    this.#first = undefined;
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
      else if (Object.hasOwn(ask.keys, event.name)) input = ask.keys[event.name];
    }
    const now = performance.now();
    this.#deadline = now - deadline > CATCH_UP_MS ? now : deadline;
    return input;
  }

  /** Waits for one of the game's keys, or Enter. Returns false if the player leaves instead. */
  async waitForKey(ask: Tick): Promise<boolean> {
    while (true) {
      this.display.show({ kind: "ready", frame: this.frame(), ask });
      const event = (await this.display.next())!;
      if (leaves(event)) return false;
      if (Object.hasOwn(ask.keys, event.name)) this.#first = ask.keys[event.name];
      if (this.#first !== undefined || event.name === "enter") return true;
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
    while (true) {
      this.display.show({ kind: "paused", frame: this.frame() });
      const event = (await this.display.next())!;
      if (leaves(event)) return false;
      if (event.name === "enter" && this.display.fits) return true;
    }
  }

  async #drain(): Promise<void> {
    const deadline = performance.now() + DRAIN_MS;
    while (true) {
      const event = await this.display.next(deadline);
      if (!event || event.name === "quit") return;
    }
  }
}
