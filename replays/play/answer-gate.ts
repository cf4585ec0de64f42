// Decides whether a key or a tap was meant for the question on screen. A terminal and a page both
// ask it, so that an answer always belongs to the question that was shown when it was given.

import type { Ask } from "../../games/core/ask.ts";

/** A press this soon after another in the same spot is the second of a double press. */
const DOUBLE_PRESS_MS = 400;
/** Nobody can see a new question and react to it in less time than this. */
const REACTION_MS = 250;
/** Characters that come closer together than this are parts of one phrase. */
const PHRASE_GAP_MS = 1000;

/** The longest expected delay before a held key repeats. */
const REPEAT_DELAY_MS = 700;

export const BEGUN_EARLY = "You began typing before this question was shown. Type it again.";

export interface Point {
  x: number;
  y: number;
}

/** Where a press was made: a point for a tap or a click, or "key" for Space or Enter. */
export type Spot = Point | "key";

export interface Shown {
  /**
   * The question's keys that answer at once. Those may be pressed as quickly as the player likes.
   */
  keys?: Readonly<Record<string, string>>;
  /** Until this time, Space and Enter are ignored, as they were meant for the previous screen. */
  lateKeysUntil?: number;
  /** The same, for taps. */
  lateTapsUntil?: number;
}

/** All times are by `performance.now()`. An input may be judged later than it was made. */
export class AnswerGate {
  #shown: Shown = {};
  #previous: Shown = {};
  /** Infinity while no question is waiting for an answer. */
  #shownAt = Infinity;
  /**
   * The last press, with the question that was on screen for it. Times alone would not do, since a
   * browser's clock can give a press and the next question the same time.
   */
  #lastPress: { spot: Spot; at: number; shown: Shown | undefined } | undefined;
  /** The last character of a phrase that has not been ended. */
  #lastCharacter: { at: number; shown: Shown | undefined } | undefined;
  #begunEarly = false;
  #erasedAt = -Infinity;

  /** Two taps are in the same spot if they are at most `reach` apart on each axis. */
  constructor(readonly reach: number) {}

  /** Notes that a question has just been shown. */
  open(shown: Shown, at: number): void {
    this.#previous = this.#shown;
    this.#shown = { ...shown };
    this.#shownAt = at;
    this.#begunEarly = false;
    this.#erasedAt = -Infinity;
  }

  /** Notes that the question has been answered, which also ends the phrase being typed. */
  answered(): void {
    this.#lastCharacter = undefined;
    this.close();
  }

  /** Notes that the question is no longer on screen. */
  close(): void {
    this.#shownAt = Infinity;
  }

  /** Returns whether the question that is now waiting was already on screen at this time. */
  wasShown(at: number): boolean {
    return at >= this.#shownAt;
  }

  /**
   * Returns whether one of the question's keys that answer at once may do so. It may have been
   * pressed ahead only if it gave the same answer to the previous question.
   */
  admitsShortcut(key: string, at: number): boolean {
    const answer = this.#shown.keys?.[key];
    return answer !== undefined && (this.wasShown(at) || this.#previous.keys?.[key] === answer);
  }

  /**
   * Notes a Backspace, and returns whether it is meant to erase. One that runs on past the start of
   * the line still is, and so must not give the answer that a game has bound to it.
   */
  isErasing(at: number, hasText: boolean): boolean {
    const isErasing = hasText || at - this.#erasedAt < REPEAT_DELAY_MS;
    if (isErasing) this.#erasedAt = at;
    return isErasing;
  }

  /** Returns whether a character may join the answer. `startsLine` says that it is the first. */
  admitsCharacter(at: number, startsLine: boolean): boolean {
    const last = this.#lastCharacter;
    if (startsLine) {
      this.#begunEarly = !!last && last.shown !== this.#shown && at - last.at < PHRASE_GAP_MS;
    }
    this.#lastCharacter = { at, shown: this.#shownAtTime(at) };
    return this.wasShown(at);
  }

  /** Ends a phrase. Returns false if its start was typed before the question was shown. */
  endPhrase(): boolean {
    const isWhole = !this.#begunEarly;
    this.#lastCharacter = undefined;
    this.#begunEarly = false;
    return isWhole;
  }

  /** Notes any key but Space and Enter, which shows that the player has seen the question. */
  noteKey(at: number): void {
    if (!this.wasShown(at)) return;
    this.#shown.lateKeysUntil = undefined;
    if (this.#lastPress?.spot === "key") this.#lastPress = undefined;
  }

  /** Notes a pasted key. A press that follows it is not the second of a pair. */
  notePaste(): void {
    this.#lastPress = undefined;
  }

  /** Returns whether a press is too late for what it was meant for, such as a timed shot. */
  isLate(spot: Spot, at: number): boolean {
    return at < ((spot === "key" ? this.#shown.lateKeysUntil : this.#shown.lateTapsUntil) ?? 0);
  }

  /** Returns whether a tap, or a press of Space or Enter, may answer the question. */
  admitsPress(spot: Spot, at: number): boolean {
    const repeat = this.repeatGuard;
    const isRepeat = repeat && at < repeat.until && this.#isSameSpot(repeat.spot, spot);
    if (this.wasShown(at) && (isRepeat || this.isLate(spot, at))) return false;
    this.#lastPress = { spot, at, shown: this.#shownAtTime(at) };
    return this.wasShown(at);
  }

  /** The spot of a press that was made for an earlier question, and until when it is ignored. */
  get repeatGuard(): { spot: Spot; until: number } | undefined {
    const press = this.#lastPress;
    const isOpen = this.#shownAt !== Infinity;
    if (!press || (isOpen && press.shown === this.#shown)) return undefined;
    if (this.#shown.keys && (!isOpen || this.#previous.keys)) return undefined;
    const seenAt = isOpen ? this.#shownAt + REACTION_MS : 0;
    return { spot: press.spot, until: Math.max(press.at + DOUBLE_PRESS_MS, seenAt) };
  }

  #shownAtTime(at: number): Shown | undefined {
    return this.wasShown(at) ? this.#shown : undefined;
  }

  #isSameSpot(a: Spot, b: Spot): boolean {
    if (a === "key" || b === "key") return a === b;
    return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) <= this.reach;
  }
}

/** Returns whether every choice has a key that answers at once, so that nothing is typed. */
export function hasOnlyShortcuts(ask: Ask): boolean {
  if (ask.kind !== "choice" || !ask.keys) return false;
  const answers = Object.values(ask.keys);
  return ask.choices.every((choice) => answers.includes(choice));
}
