import type { Ask } from "../../games/ask.ts";
import { type Frame, ink, wrap } from "../../games/frame.ts";
import { FRAME_MS, hold, leaves, type Screen } from "./screen.ts";

type Tick = Ask & { kind: "tick" };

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

  /** `needs` is the size of the picture, without the line of hints. */
  constructor(
    readonly screen: Screen,
    readonly frame: () => Frame,
    readonly watching: boolean,
    readonly needs: { columns: number; rows: number },
  ) {}

  /** Starts the clock anew, after something else has had the screen. */
  restart(): void {
    this.#deadline = undefined;
  }

  /** Shows the frame for one tick. Returns the input that the keys gave, or nothing to quit. */
  async tick(ask: Tick): Promise<string | undefined> {
    const length = ask.micros / 1000;
    let input = ask.idle;
    if (!this.#fits && !await this.pause()) return;
    let deadline = (this.#deadline ?? performance.now()) + length;
    while (performance.now() < deadline || performance.now() - this.#painted >= FRAME_MS) {
      this.show(ask);
      const event = await this.screen.next(deadline);
      if (event?.name === "quit") return;
      // A slow bot is no stall: nobody has lost control.
      const stalled = performance.now() - deadline > STALL_MS && !this.watching;
      if (stalled || leaves(event) || event?.name === "resume" || !this.#fits) {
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

  /** Returns false if the player leaves instead. */
  async countDown(ask: Tick): Promise<boolean> {
    for (const count of [3, 2, 1]) {
      const line = `${ink(["bold", "yellow"], `Your turn in ${count}...`)}   ${ask.prompt}`;
      if (!await hold(this.screen, () => this.#show(line), COUNT_MS)) return false;
    }
    return true;
  }

  /** Shows the frame over the key hints. */
  show(ask: Tick): void {
    this.#show(ink("dim", `${this.watching ? "Watching" : ask.prompt}   Ctrl-C: pause`));
  }

  /** Returns whether to go on. */
  async pause(): Promise<boolean> {
    while (true) {
      this.#show(`${ink(["bold", "inverse"], " PAUSED ")}  Enter: continue   Ctrl-C: quit`);
      const event = (await this.screen.next())!;
      if (leaves(event)) return false;
      if (event.name === "enter" && this.#fits) return true;
    }
  }

  async #drain(): Promise<void> {
    const deadline = performance.now() + DRAIN_MS;
    while (true) {
      const event = await this.screen.next(deadline);
      if (!event || event.name === "quit") return;
    }
  }

  get #fits(): boolean {
    return this.screen.columns >= this.needs.columns && this.screen.rows > this.needs.rows;
  }

  #show(footer: string): void {
    const { screen, needs } = this;
    this.#painted = performance.now();
    if (this.#fits) return screen.show([...this.frame(), footer]);
    const message = `Paused: the window is too small. It is ${screen.columns}x${screen.rows} and ` +
      `the game needs ${needs.columns}x${needs.rows + 1}. Enlarge it, or Ctrl-C to quit.`;
    screen.show(wrap(message, screen.columns));
  }
}
