// Makes sure that a timed shot is taken only once. A page tells the server before it shows the
// signal. If another page then opens the game, the shot counts as missed.

import type { SessionEngine } from "../../../replays/session/engine.ts";

/** It is kept in memory alone, so a restart of the server costs no player a shot. */
export class TimedShots {
  /** By session id: the step at which a signal was shown, and the tab that showed it. */
  readonly #signals = new Map<string, { steps: number; tab: string | undefined }>();

  /** Notes that `tab` is about to show the signal, if the session is waiting for a timed shot. */
  signal({ id, steps, ask }: SessionEngine, tab: string | undefined): void {
    if (ask.kind === "reaction") this.#signals.set(id, { steps, tab });
  }

  /** Whether the signal has been given for the step that the session is waiting for. */
  isSignalled({ id, steps }: SessionEngine): boolean {
    if (this.#signals.get(id)?.steps !== steps) this.#signals.delete(id);
    return this.#signals.has(id);
  }

  /** Plays a miss if a tab other than `tab` has shown the signal. Returns whether it did. */
  missIfAbandoned(session: SessionEngine, tab: string | undefined): boolean {
    const { id, ask } = session;
    if (ask.kind !== "reaction" || !this.isSignalled(session)) return false;
    if (this.#signals.get(id)!.tab === tab) return false;
    session.answer(ask.limitMs + 1);
    return true;
  }
}
