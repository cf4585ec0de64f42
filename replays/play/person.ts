import type { Ask, Refusal } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import { escapeControls } from "../screen/escape.ts";
import { reactionText } from "./keyframes.ts";
import { type DisplayEvent, leaves, type Question, type Reaction } from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import { ForcedAnswers } from "./forced.ts";
import { linger, readingMs, unfold } from "./reading.ts";
import type { Ticker } from "./ticker.ts";

/** How long after a timed press another is taken for a slip of the finger. */
const LATE_MS = 1500;

/** A held key first repeats within this time, and from then on within this one. */
const REPEAT_DELAY_MS = 700, REPEAT_MS = 250;

/** Tells a new press of Space or Enter from a held key, which a terminal sends as more presses. */
class Trigger {
  #heldUntil = -Infinity;

  pulledBy({ name, at }: DisplayEvent): boolean {
    if (name !== "space" && name !== "enter") return false;
    const fresh = at > this.#heldUntil;
    this.#heldUntil = at + (fresh ? REPEAT_DELAY_MS : REPEAT_MS);
    return fresh;
  }
}

/** Someone at the ticker's display, who types, presses keys in time, or reacts to a signal. */
export class Person implements Driver {
  #error: string | undefined;
  /** When the question was first put. Refused answers count toward its time. */
  #asked = 0;
  #afterShot: Pick<Question, "remark" | "lateUntil"> = {};
  readonly #forced = new ForcedAnswers();
  /** The frame of the last question. */
  #seen: Frame | undefined;

  constructor(readonly ticker: Ticker) {}

  async reply(ask: Ask): Promise<Reply | undefined> {
    if (ask.kind === "tick") {
      const typed = await this.ticker.tick(ask);
      return typed === undefined ? undefined : { typed };
    }
    if (this.#error !== undefined) return this.#type(ask);
    const seen = this.#seen, only = this.#forced.to(ask);
    const unfolding = this.unfold();
    // The question is put at once, where nothing unfolds.
    if (unfolding) await unfolding;
    this.#seen = this.ticker.frame();
    if (ask.kind === "reaction") return this.#react(ask);
    return only === undefined ? this.#type(ask) : this.#give(ask, only, seen!);
  }

  /** Lets the frame's news unfold, if the game wants that. */
  unfold(): Promise<void> | undefined {
    const { display, frame } = this.ticker, from = display.unfoldsFrom?.();
    if (from === undefined || !this.#seen) return;
    return unfold(display, frame(), from, this.#seen, this.#afterShot.lateUntil);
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

  /** Gives the only answer, once there has been time to read what is new since `seen`. */
  async #give(ask: Ask, typed: string, seen: Frame): Promise<Reply> {
    const { display } = this.ticker, frame = this.ticker.frame(), start = performance.now();
    const labels = ask.kind === "choice" ? ask.labels ?? {} : {};
    const words = escapeControls(Object.hasOwn(labels, typed) ? labels[typed] : typed);
    const line = `There is only one answer here: ${words}`;
    const scene = { kind: "typing", frame, line, skips: true } as const;
    await linger(display, scene, readingMs(frame, seen), this.#afterShot.lateUntil);
    return { typed, ms: Math.round(performance.now() - start) };
  }

  /** The wait before the signal varies, so that it cannot be learnt. It is no part of the rules. */
  async #react(ask: Reaction): Promise<Reply | undefined> {
    const { display } = this.ticker, frame = this.ticker.frame();
    const trigger = new Trigger(), wait = 1500 + 1500 * Math.random();
    for (let deadline = performance.now() + wait;;) {
      display.show({ kind: "steady", frame, ask });
      const event = await display.next(deadline);
      if (!event) break;
      if (leaves(event)) return;
      if (event.name === "away") deadline = performance.now() + wait;
      trigger.pulledBy(event);
    }
    const start = performance.now();
    while (true) {
      display.show({ kind: "signal", frame });
      const event = await display.next(start + ask.limitMs);
      if (leaves(event)) return;
      // Time spent away is not the player's.
      if (event?.name === "away") return this.#react(ask);
      if (event && !trigger.pulledBy(event)) continue;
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
