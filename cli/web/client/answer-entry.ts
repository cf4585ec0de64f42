// The state of the answer that a player is giving in a page. It does not use the DOM.

import { type Ask, MAX_ANSWER_LENGTH, readAnswer } from "../../../games/core/ask.ts";
import type { Target } from "../../../games/core/game.ts";
import { type AnswerGate, BEGUN_EARLY } from "../../../replays/play/answer-gate.ts";
import { type Bindings, keysFor } from "../../../replays/play/bindings.ts";
import type { Question } from "../../../replays/play/display.ts";

export function shortcutsOf(ask: Ask | undefined): Bindings | undefined {
  return ask?.kind === "choice" ? ask.keys : undefined;
}

export class AnswerEntry {
  /** What has been typed for the question. */
  text = "";
  /** Whether `text` has been refused, and is kept only so that it can be corrected. */
  isRefused = false;
  /** Why the last answer was refused. */
  error: string | undefined;
  /** The answer that is on its way, until something else replaces its question. */
  sent: string | undefined;
  /** The targets at the place that a tap has aimed at. Another tap must choose one of them. */
  aimed: readonly Target[] = [];

  #ask: Ask | undefined;
  #resolve: (typed: string) => void = () => {};
  #isOnline = true;
  /** The keys that answer at once and were pressed ahead, with the time of each. */
  #ahead: { key: string; at: number }[] = [];

  /** `changed` is called whenever the controls must be drawn again. */
  constructor(readonly gate: AnswerGate, readonly changed: () => void) {}

  get isOnline(): boolean {
    return this.#isOnline;
  }

  set isOnline(isOnline: boolean) {
    this.#isOnline = isOnline;
    if (!isOnline) this.#ahead = [];
  }

  /** Whether a question is waiting for its answer. */
  get isOpen(): boolean {
    return this.#ask !== undefined && this.sent === undefined;
  }

  /** The question's keys that answer at once. */
  get shortcuts(): Bindings {
    return shortcutsOf(this.#ask) ?? {};
  }

  /** Whether a key that answers at once would now be kept for the next question. */
  get keepsShortcuts(): boolean {
    return this.sent !== undefined && this.#isOnline && shortcutsOf(this.#ask) !== undefined;
  }

  /** Takes a question that is about to be painted, and resolves to its answer. */
  open({ ask, error, lateUntil = 0 }: Question, lateTapsUntil = 0): Promise<string> {
    const lateKeysUntil = Math.max(lateUntil, lateTapsUntil);
    this.gate.open({ keys: shortcutsOf(ask), lateKeysUntil, lateTapsUntil }, performance.now());
    this.#ask = ask;
    this.isRefused = error !== undefined;
    if (!this.isRefused) this.text = "";
    this.error = error;
    this.sent = undefined;
    this.aimed = [];
    const answer = new Promise<string>((resolve) => this.#resolve = resolve);
    const next = this.#ahead.shift();
    if (next && !error && this.gate.admitsShortcut(next.key, next.at)) {
      this.#send(shortcutsOf(ask)![next.key]);
    } else this.#ahead = [];
    return answer;
  }

  /** Forgets the question, as something else has replaced it. */
  close(): void {
    this.gate.close();
    this.#ask = this.sent = this.error = undefined;
    this.text = "";
    this.aimed = [];
    this.#ahead = [];
  }

  /** Replaces the typed text, if a question is waiting. With `startsLine`, a new answer begins. */
  edit(text: string, startsLine = this.text === "" || this.isRefused): void {
    const now = performance.now();
    if (this.gate.admitsCharacter(now, startsLine) && this.isOpen) {
      this.gate.noteKey(now);
      this.text = text.slice(0, MAX_ANSWER_LENGTH + 1);
      this.aimed = [];
      this.isRefused = false;
      this.error = undefined;
    }
    this.changed();
  }

  /** Answers with the typed text, or with `fallback` if there is none. */
  submit(fallback = ""): void {
    const isWhole = this.gate.endPhrase();
    if (!this.isOpen) return;
    if (isWhole) this.#send(this.text ||= fallback);
    else {
      this.text = "";
      this.#refuse(BEGUN_EARLY);
    }
    this.changed();
  }

  /** Aims at the targets of one place, without answering. With none, takes the aim back. */
  aim(targets: readonly Target[]): void {
    if (!this.isOpen) return;
    this.aimed = targets;
    this.error = undefined;
    this.changed();
  }

  /** Answers with a button or a target. */
  choose(answer: string): void {
    const [key] = keysFor(this.shortcuts, answer);
    if (this.isOpen) {
      this.text = "";
      this.#send(answer);
      this.changed();
    } else if (key !== undefined && this.keepsShortcuts) {
      this.#ahead.push({ key, at: performance.now() });
    }
  }

  /** Answers with a key that answers at once. Returns false if the question has no such key. */
  pressShortcut(key: string, isHeld: boolean): boolean {
    const keys = this.shortcuts;
    if (!Object.hasOwn(keys, key) || (this.text && !this.isRefused)) return false;
    // A held key's repeats are not kept, or they would go on after it is let go.
    if (this.isOpen || !isHeld) this.choose(keys[key]);
    return true;
  }

  #send(typed: string): void {
    const ask = this.#ask!;
    // Only the game can judge a line of text.
    const input = ask.kind === "text" ? typed : readAnswer(ask, typed);
    if (typeof input !== "string") return this.#refuse(input.refused);
    this.sent = input;
    this.error = undefined;
    this.gate.answered();
    this.#resolve(input);
  }

  #refuse(reason: string): void {
    this.error = reason;
    this.isRefused = true;
    this.#ahead = [];
  }
}
