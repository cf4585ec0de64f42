import type { Ask } from "../../games/ask.ts";
import { type Frame, ink, wrap } from "../../games/frame.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import { hold, leaves, type Screen } from "./screen.ts";

type Tick = Ask & { kind: "tick" };

/** A tick this late means that the player has lost sight of the game, so it pauses. */
const STALL_MS = 250;
/** Lateness up to this is made up, and beyond it forgiven, so the game never races. */
const CATCH_UP_MS = 30;
/** Ticks faster than a screen can show share a frame. */
const FRAME_MS = 8;
const COUNT_MS = 700;

/** Paces a real-time game on absolute deadlines, collects its keys, and pauses it. */
export class Ticker {
  #deadline: number | undefined;
  #painted = -Infinity;
  #needs: { columns: number; rows: number };

  /** `columns` is the width that the game needs, if not its first frame's. */
  constructor(
    readonly screen: Screen,
    readonly frame: () => Frame,
    readonly watching: boolean,
    columns?: number,
  ) {
    const first = frame();
    this.#needs = { columns: columns ?? Math.max(...first.map(widthOf)), rows: first.length + 1 };
  }

  /** Starts the clock anew, after something else has had the screen. */
  restart(): void {
    this.#deadline = undefined;
  }

  /** Shows the frame for one tick. Returns the input that the keys gave, or nothing to quit. */
  async tick(ask: Tick): Promise<string | undefined> {
    const length = ask.micros / 1000;
    const hints = `${this.watching ? "Watching" : ask.prompt}   Ctrl-C: pause`;
    let input = ask.idle;
    if (!this.#fits && !await this.#pause()) return;
    let deadline = (this.#deadline ?? performance.now()) + length;
    while (performance.now() < deadline || performance.now() - this.#painted >= FRAME_MS) {
      this.#show(ink("dim", hints));
      const event = await this.screen.next(deadline);
      if (event?.name === "quit") return;
      // A slow bot is no stall: nobody has lost control.
      const stalled = performance.now() - deadline > STALL_MS && !this.watching;
      if (stalled || leaves(event) || event?.name === "resume" || !this.#fits) {
        if (!await this.#pause(stalled)) return;
        deadline = performance.now() + length;
      } else if (!event) break;
      else if (Object.hasOwn(ask.keys, event.name)) input = ask.keys[event.name];
    }
    const now = performance.now();
    this.#deadline = now - deadline > CATCH_UP_MS ? now : deadline;
    return input;
  }

  /** Returns false if the player leaves instead. */
  async countDown(): Promise<boolean> {
    for (const count of [3, 2, 1]) {
      const line = ink(["bold", "yellow"], `Your turn in ${count}...`);
      if (!await hold(this.screen, () => this.#show(line), performance.now() + COUNT_MS)) {
        return false;
      }
    }
    return true;
  }

  get #fits(): boolean {
    return this.screen.columns >= this.#needs.columns && this.screen.rows >= this.#needs.rows;
  }

  #show(footer: string): void {
    const { screen } = this;
    this.#painted = performance.now();
    if (this.#fits) return screen.show([...this.frame(), footer]);
    const message = `Paused: the window is too small. It is ${screen.columns}x${screen.rows} and ` +
      `the game needs ${this.#needs.columns}x${this.#needs.rows}. Enlarge it, or Ctrl-C to quit.`;
    screen.show(wrap(message, screen.columns));
  }

  /** Returns whether to go on. */
  async #pause(stalled = false): Promise<boolean> {
    const footer = `${ink(["bold", "inverse"], " PAUSED ")}  Enter: continue   Ctrl-C: quit`;
    // Flaps that piled up during a stall must not end the pause.
    const since = performance.now() + (stalled ? STALL_MS : -Infinity);
    while (true) {
      this.#show(footer);
      const event = (await this.screen.next())!;
      if (leaves(event)) return false;
      if (event.name === "enter" && event.at > since && this.#fits) return true;
    }
  }
}
