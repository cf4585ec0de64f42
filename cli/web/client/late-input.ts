// Stops a late tap or key press, meant for the previous controls, from activating the new ones.

import { isActivationKey } from "./keys.ts";

const GUARD_MS = 500;
/** The root's CSS class while the guard is active. It turns off pointer events on the controls. */
const ACTIVE_CLASS = "settling";

export class LateInputGuard {
  #timer: ReturnType<typeof setTimeout> | undefined;
  /**
   * Set by any key other than Space and Enter, which shows that the player has seen the controls.
   */
  #typed = false;

  constructor(readonly root: HTMLElement) {
    // An ignored tap would otherwise take the keyboard's focus off the controls.
    root.addEventListener("mousedown", (event) => this.#isActive && event.preventDefault());
  }

  get #isActive(): boolean {
    return this.root.classList.contains(ACTIVE_CLASS);
  }

  /** Ignores taps, Space and Enter for a moment. */
  activate(): void {
    this.#typed = false;
    this.root.classList.add(ACTIVE_CLASS);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.root.classList.remove(ACTIVE_CLASS), GUARD_MS);
  }

  /** Returns whether to ignore a key. After a reaction test, `lateUntil` extends the guard. */
  shouldIgnore({ target }: KeyboardEvent, name: string, lateUntil = 0): boolean {
    // A phone's keyboard does not report which keys are pressed, so text in the field counts too.
    this.#typed ||= !isActivationKey(name) ||
      (target instanceof HTMLInputElement && target.value !== "");
    return !this.#typed && (this.#isActive || performance.now() < lateUntil);
  }
}
