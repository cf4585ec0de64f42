// Keeping a tap or key that was meant for one thing from pressing the controls that replace it.

import { presses } from "./keys.ts";

const SETTLE_MS = 500;
/** The root has this class while its controls are new. The stylesheet lets no tap reach them. */
const SETTLING = "settling";

export class LateInputGuard {
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Any key but Space and Enter shows that the player has seen the new controls. */
  #typed = false;

  constructor(readonly root: HTMLElement) {
    // An ignored tap would otherwise take the keyboard's focus off the controls.
    root.addEventListener("mousedown", (event) => this.#settling && event.preventDefault());
  }

  get #settling(): boolean {
    return this.root.classList.contains(SETTLING);
  }

  /** Ignores taps, Space and Enter for a moment. */
  settle(): void {
    this.#typed = false;
    this.root.classList.add(SETTLING);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.root.classList.remove(SETTLING), SETTLE_MS);
  }

  /** Whether to ignore a key. After a timed shot, `lateUntil` makes the moment longer. */
  catches({ target }: KeyboardEvent, name: string, lateUntil = 0): boolean {
    // A phone's keyboard fills a field without naming its keys.
    this.#typed ||= !presses(name) || (target instanceof HTMLInputElement && target.value !== "");
    return !this.#typed && (this.#settling || performance.now() < lateUntil);
  }
}
