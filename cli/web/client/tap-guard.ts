// Checks each tap or click on an answer's control with the `AnswerGate`, and cancels it if the gate
// rejects it.

import type { AnswerGate, Point } from "../../../replays/play/answer-gate.ts";

/** How far apart, in pixels, the two taps of a double tap may land. */
export const TAP_REACH = 20;
/** The controls that answer a question or leave the end of a game. */
const GUARDED = ".question button, .targets button, .end";
/** The root's CSS class while taps count as late. It turns off pointer events on the controls. */
const LATE_CLASS = "settling";

export class TapGuard {
  /** An invisible cover over the last tap, so that whatever appears there does not react to it. */
  readonly #cover = document.createElement("div");
  #coverTimer: ReturnType<typeof setTimeout> | undefined;
  #lateTimer: ReturnType<typeof setTimeout> | undefined;
  /** A tap is made when the finger comes down, though its click comes when the finger lifts. */
  #down: (Point & { at: number }) | undefined;

  /** `mayTapAhead` returns whether a tap is now kept for the next question. */
  constructor(
    readonly root: HTMLElement,
    readonly gate: AnswerGate,
    readonly mayTapAhead: () => boolean,
  ) {
    this.#cover.className = "tap-cover";
    this.#cover.style.setProperty("--reach", `${TAP_REACH}px`);
    addEventListener("pointerdown", ({ clientX, clientY }) => {
      this.#down = { x: clientX, y: clientY, at: performance.now() };
    }, true);
    root.addEventListener("click", (event) => this.#onClick(event), true);
    // An ignored tap would otherwise take the focus, and a phone's keyboard, off the controls.
    addEventListener("mousedown", (event) => {
      const isLate = root.classList.contains(LATE_CLASS) && root.contains(event.target as Node);
      if (isLate || event.target === this.#cover) event.preventDefault();
    });
  }

  /** Makes the controls ignore taps, and look disabled, for `ms`. */
  suspendFor(ms: number): void {
    this.root.classList.add(LATE_CLASS);
    clearTimeout(this.#lateTimer);
    this.#lateTimer = setTimeout(() => this.root.classList.remove(LATE_CLASS), ms);
  }

  /** Covers the spot of the last tap for as long as a second tap there would be rejected. */
  update(): void {
    const { spot = "key", until = 0 } = this.gate.repeatGuard ?? {};
    const ms = until - performance.now();
    clearTimeout(this.#coverTimer);
    if (spot === "key" || ms <= 0) return this.#cover.remove();
    Object.assign(this.#cover.style, { left: `${spot.x}px`, top: `${spot.y}px` });
    if (!this.#cover.isConnected) document.body.append(this.#cover);
    this.#coverTimer = setTimeout(() => this.update(), Math.ceil(ms));
  }

  #onClick(event: MouseEvent): void {
    // A key or a screen reader clicks with a `detail` of 0. Keys are judged as they go down.
    if (event.detail === 0 || !(event.target as Element).closest(GUARDED)) return;
    const down = this.#down ?? { x: event.clientX, y: event.clientY, at: performance.now() };
    this.#down = undefined;
    if (this.gate.admitsPress(down, down.at) || this.mayTapAhead()) return;
    event.preventDefault();
    event.stopPropagation();
  }
}
