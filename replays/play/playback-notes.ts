// Which of a session's notes a replay shows, from which side.

import type { Cursor } from "../session/cursor.ts";
import type { ShownNotes, ShownStop } from "./display.ts";
import { isAskHidden } from "./keyframes.ts";
import { notesAfter, showNotes, stepsWithNotes, storedStop } from "./shown-notes.ts";

/** In each method, `seat` is the side that is shown, or undefined for a spectator's. */
export class PlaybackNotes {
  /** What the replay runs into after its last step. */
  readonly stop: ShownStop | undefined;
  readonly #isSealed: boolean;
  /** The notes that were shown last. A display may keep its layout while it gets the same ones. */
  #shown: { key: string; notes: ShownNotes } | undefined;

  constructor(readonly cursor: Cursor, options: { sealed?: boolean; stop?: ShownStop }) {
    this.#isSealed = !!options.sealed;
    this.stop = options.stop ?? (options.sealed ? undefined : storedStop(cursor.log));
  }

  get hasBotNotes(): boolean {
    return !this.#isSealed && !!this.cursor.log.notes?.length;
  }

  /** Whether any step has something to show beside it. */
  get hasAny(): boolean {
    return !!this.stop || this.hasBotNotes;
  }

  /** Finds the next (`n`) or previous (`p`) step with a note or a slip, or the next slip (`e`). */
  find(key: "n" | "p" | "e", seat: number | undefined): number | undefined {
    const { log, step } = this.cursor;
    const steps = this.#isSealed ? [] : stepsWithNotes(log, key !== "e", seat);
    return key === "p" ? steps.findLast((at) => at < step) : steps.find((at) => at > step);
  }

  /** Returns the side that may read this step's notes, if a spectator may not. */
  sideToRead(): number | undefined {
    const { log, step } = this.cursor;
    return this.#areHidden(undefined) ? notesAfter(log, step)?.seat : undefined;
  }

  /** Returns the notes of the answer to the picture on screen, which is the one the bot saw. */
  shownTo(seat: number | undefined): ShownNotes {
    const { log, step, atEnd, input } = this.cursor;
    const key = [step, seat, atEnd].join();
    if (this.#shown?.key !== key) {
      const notes = showNotes(log, step, {
        input: atEnd ? undefined : input,
        isHidden: this.#areHidden(seat),
        stop: atEnd ? this.stop : undefined,
      });
      this.#shown = { key, notes };
    }
    return this.#shown.notes;
  }

  /**
   * A seat's notes are hidden wherever its answer is. Those of the answer that stopped a match are
   * hidden only from the other seats, so that a spectator is told why it stopped.
   */
  #areHidden(seat: number | undefined): boolean {
    const { session, log, step, atEnd } = this.cursor;
    if (this.#isSealed) return true;
    if (!log.seats) return false;
    if (atEnd) return seat !== undefined && seat !== (log.error?.seat ?? seat);
    return notesAfter(log, step) !== undefined && isAskHidden(session, seat);
  }
}
