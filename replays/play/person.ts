import type { Ask, Refusal } from "../../games/ask.ts";
import { reactionText } from "./beats.ts";
import { hold, leaves, type Question, type Reaction } from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import type { Ticker } from "./ticker.ts";

/** How long after a timed press another is taken for a slip of the finger. */
const LATE_MS = 1500;

/** Someone at the ticker's display, who types, presses keys in time, or reacts to a signal. */
export class Person implements Driver {
  #error: string | undefined;
  /** When the question was first put. Refused answers count toward its time. */
  #asked = 0;
  #afterShot: Pick<Question, "remark" | "lateUntil"> = {};

  constructor(readonly ticker: Ticker) {}

  reply(ask: Ask): Promise<Reply | undefined> {
    if (ask.kind === "reaction") return this.#react(ask);
    if (ask.kind !== "tick") return this.#type(ask);
    return this.ticker.tick(ask).then((typed) => typed === undefined ? undefined : { typed });
  }

  refused({ refused }: Refusal): void {
    this.#error = refused;
  }

  async #type(ask: Ask): Promise<Reply | undefined> {
    const { display, frame } = this.ticker;
    const question = { frame: frame(), ask, error: this.#error, ...this.#afterShot };
    if (this.#error === undefined) this.#asked = performance.now();
    this.#error = undefined;
    this.#afterShot = {};
    const typed = await display.ask(question);
    if (typed !== undefined) return { typed, ms: Math.round(performance.now() - this.#asked) };
  }

  /** The wait before the signal varies, so that it cannot be learnt. It is no part of the rules. */
  async #react(ask: Reaction): Promise<Reply | undefined> {
    const { display } = this.ticker, frame = this.ticker.frame();
    if (!await hold(display, { kind: "steady", frame, ask }, 1500 + 1500 * Math.random())) return;
    const start = performance.now();
    while (true) {
      display.show({ kind: "signal", frame });
      const event = await display.next(start + ask.limitMs);
      if (leaves(event)) return;
      // Time spent away is not the player's.
      if (event?.name === "away") return this.#react(ask);
      if (event && !["space", "enter"].includes(event.name)) continue;
      const ms = Math.min(Math.round((event?.at ?? Infinity) - start), ask.limitMs + 1);
      const typed = String(ms);
      this.#afterShot = {
        remark: reactionText(ask, typed),
        lateUntil: performance.now() + LATE_MS,
      };
      return { typed, ms };
    }
  }
}
