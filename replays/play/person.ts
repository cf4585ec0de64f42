import type { Ask, Refusal } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import { escapeControls } from "../screen/escape.ts";
import {
  type DisplayEvent,
  isLeaveEvent,
  type Question,
  type Reaction,
  type Scene,
} from "./display.ts";
import type { Driver, Reply } from "./driver.ts";
import { ForcedAnswers } from "./forced.ts";
import { reactionText } from "./keyframes.ts";
import { readingMs, showUntilKey, unfold } from "./reading.ts";
import type { Ticker } from "./ticker.ts";

/** For this long after a reaction ask, Space and Enter are treated as accidental late presses. */
const LATE_PRESS_MS = 1500;

/** How often a timed shot that is due asks again whether it may give its signal. */
const SIGNAL_RETRY_MS = 30;

/** The longest expected delay before a held key first repeats. */
const REPEAT_DELAY_MS = 700;
/** The longest expected interval between a held key's later repeats. */
const REPEAT_MS = 250;

/**
 * Distinguishes a new press of Space or Enter from the auto-repeat of a held key, which a terminal
 * sends as more presses.
 */
class KeyRepeatFilter {
  #heldUntil = -Infinity;

  isNewPress({ name, at }: DisplayEvent): boolean {
    if (name !== "space" && name !== "enter") return false;
    const fresh = at > this.#heldUntil;
    this.#heldUntil = at + (fresh ? REPEAT_DELAY_MS : REPEAT_MS);
    return fresh;
  }
}

/** The driver for a person at the ticker's display. Handles prompts, ticks and reaction asks. */
export class Person implements Driver {
  #error: string | undefined;
  /** When the question was first shown. Time spent on refused answers counts towards the total. */
  #askedAt = 0;
  #afterReaction: Pick<Question, "remark" | "lateUntil"> = {};
  readonly #forced = new ForcedAnswers();
  /** The frame of the last question. */
  #lastFrame: Frame | undefined;

  /**
   * With `maySignal`, a timed shot gives its signal only once that returns true, and cannot be
   * started again after it.
   */
  constructor(readonly ticker: Ticker, readonly maySignal?: () => boolean) {}

  async reply(ask: Ask): Promise<Reply | undefined> {
    if (ask.kind === "tick") {
      const typed = await this.ticker.tick(ask);
      return typed === undefined ? undefined : { typed };
    }
    if (this.#error !== undefined) return this.#prompt(ask);
    const seen = this.#lastFrame;
    const only = this.#forced.answerFor(ask);
    const unfolding = this.unfold();
    // Await only if there is something to reveal, so that otherwise the question is shown at once.
    if (unfolding) await unfolding;
    this.#lastFrame = this.ticker.frame();
    if (ask.kind === "reaction") return this.#react(ask);
    return only === undefined ? this.#prompt(ask) : this.#autoAnswer(ask, only, seen!);
  }

  /**
   * Reveals the frame one line at a time, if the game asks for that (`Game.unfoldsFrom`). Returns
   * undefined if there is nothing to wait for.
   */
  unfold(): Promise<void> | undefined {
    const { display, frame } = this.ticker;
    const from = display.unfoldsFrom?.();
    if (from === undefined || !this.#lastFrame) return;
    return unfold(display, frame(), from, this.#lastFrame, this.#afterReaction.lateUntil);
  }

  refused({ refused }: Refusal): void {
    this.#error = refused;
  }

  async #prompt(ask: Ask): Promise<Reply | undefined> {
    const { display, frame } = this.ticker;
    const question = { frame: frame(), ask, error: this.#error, ...this.#afterReaction };
    if (this.#error === undefined) this.#askedAt = performance.now();
    this.#error = undefined;
    this.#afterReaction = {};
    const typed = await display.ask(question);
    if (typed !== undefined) return { typed, ms: Math.round(performance.now() - this.#askedAt) };
  }

  /** Gives the only legal answer, after a pause for reading whatever is new since `seen`. */
  async #autoAnswer(ask: Ask, typed: string, seen: Frame): Promise<Reply> {
    const { display } = this.ticker;
    const frame = this.ticker.frame();
    const start = performance.now();
    const labels = ask.kind === "choice" ? ask.labels ?? {} : {};
    const words = escapeControls(Object.hasOwn(labels, typed) ? labels[typed] : typed);
    const line = `There is only one answer here: ${words}`;
    const scene: Scene = { kind: "typing", frame, line, skippable: true };
    await showUntilKey(display, scene, readingMs(frame, seen), this.#afterReaction.lateUntil);
    return { typed, ms: Math.round(performance.now() - start) };
  }

  /**
   * Shows the signal and times the person's key press. The wait before the signal is random, so
   * that it cannot be learnt. The wait is not part of the rules, so it is not a logged draw.
   */
  async #react(ask: Reaction): Promise<Reply | undefined> {
    const { display } = this.ticker;
    const frame = this.ticker.frame();
    const keys = new KeyRepeatFilter();
    const wait = 1500 + 1500 * Math.random();
    for (let deadline = performance.now() + wait;;) {
      display.show({ kind: "steady", frame, ask });
      const event = await display.next(deadline);
      if (isLeaveEvent(event)) return;
      if (event) keys.isNewPress(event);
      else if (this.maySignal?.() ?? true) break;
      else deadline = performance.now() + SIGNAL_RETRY_MS;
      if (event?.name === "away") deadline = performance.now() + wait;
    }
    const start = performance.now();
    while (true) {
      display.show({ kind: "signal", frame });
      const event = await display.next(start + ask.limitMs);
      if (isLeaveEvent(event)) return;
      // Start again, so that time spent away does not count as reaction time.
      if (event?.name === "away" && !this.maySignal) return this.#react(ask);
      if (event && !keys.isNewPress(event)) continue;
      const ms = Math.min(Math.round((event?.at ?? Infinity) - start), ask.limitMs + 1);
      const typed = String(ms);
      this.#afterReaction = {
        remark: reactionText(ask, typed),
        lateUntil: performance.now() + LATE_PRESS_MS,
      };
      return { typed, ms };
    }
  }
}
