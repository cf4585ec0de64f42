import type { Refusal } from "../../games/core/ask.ts";
import { logBotFailure, withNote, withRefusal } from "../../replays/play/notes.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import type { StepNotes } from "../../replays/session/log.ts";

/** The most refused answers that are kept for one step. A trainer may try without end. */
const MAX_REFUSALS = 100;

/** Collects what an agent says and does in one recorded episode, on the way to each answer. */
export class PendingNotes {
  #notes: StepNotes | undefined;
  #thinkMs = 0;

  /**
   * `isAgent` says whether every step is timed. It becomes true at the first note, so a trainer
   * that sends none stores no times.
   */
  constructor(public isAgent: boolean) {}

  /** The notes for the coming step, or undefined if there is nothing to keep. */
  get notes(): StepNotes | undefined {
    if (!this.#notes && !this.isAgent) return undefined;
    return { ...this.#notes, thinkMs: Math.round(this.#thinkMs) };
  }

  /** Takes one try at an answer. Its note, if it has one, replaces that of an earlier try. */
  addTry(note: unknown, thinkMs: number): void {
    this.#thinkMs += thinkMs;
    if (note === undefined || note === null) return;
    this.#notes = withNote(this.#notes, note);
    this.isAgent = true;
  }

  addRefusal(answer: string, refusal: Refusal): void {
    if (this.#notes?.refused?.length === MAX_REFUSALS) return;
    this.#notes = withRefusal(this.#notes, answer, refusal);
  }

  /** Starts on the next step. */
  clear(): void {
    this.#notes = undefined;
    this.#thinkMs = 0;
  }

  /** If an agent's episode is given up after a refused answer, logs that as the agent's failure. */
  logUnanswered(session: SessionEngine): void {
    const last = this.#notes?.refused?.at(-1);
    if (!last || !this.isAgent || session.outcome || session.log.error) return;
    logBotFailure(session, { input: last.answer, message: last.reason, trace: null }, this.notes);
    session.forfeit("bot_illegal");
  }
}
