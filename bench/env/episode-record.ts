import { InputError } from "../../games/core/errors.ts";
import { answerWithNotes } from "../../replays/play/notes.ts";
import { crashedSession } from "../../replays/session/crash.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { GAME_THREW, type Log, STEP_CAP, type StepNotes } from "../../replays/session/log.ts";
import { describeThrown } from "../../replays/session/stack.ts";
import { PendingNotes } from "./pending-notes.ts";
import { type EnvConfig, episodeHeader } from "./setup.ts";

/**
 * What `--record` keeps of an `Episode`. The answers are played again in a `SessionEngine` only
 * when a log is needed. A fatal answer is among them, so the engine meets the crash and logs it.
 */
export class EpisodeRecord {
  readonly pending: PendingNotes;
  truncated = false;
  /** What the game threw, and the seat that it was working for. */
  crash: { cause: unknown; seat: number | null } | undefined;

  readonly #startedMs = Date.now();
  #session: SessionEngine | undefined;
  /** The answers that the session has yet to play, and the notes of those that have any. */
  readonly #answers: string[] = [];
  readonly #notes: StepNotes[] = [];

  constructor(readonly setup: EnvConfig, readonly seed: number, readonly options: unknown) {
    this.pending = new PendingNotes(setup.text === true);
  }

  /** Adds the trainer's answer, with its pending notes. */
  addAnswer(answer: string | number): void {
    const { notes } = this.pending;
    if (notes) this.#notes[this.#answers.length] = notes;
    this.pending.clear();
    this.#answers.push(String(answer));
  }

  addReaction(ms: string): void {
    this.#answers.push(ms);
  }

  /**
   * Returns the log of a running episode. Every call returns the same object, brought up to date.
   */
  logSoFar(): Log {
    const { setup, seed, options } = this;
    const notes = this.#notes.splice(0);
    try {
      const header = { ...episodeHeader(setup), seed, options, startedMs: this.#startedMs };
      const session = this.#session ??= new SessionEngine(setup.game, header);
      this.#answers.splice(0).forEach((answer, i) =>
        notes[i] ? answerWithNotes(session, answer, notes[i]) : session.answer(answer)
      );
    } catch (error) {
      this.#session ??= crashedSession(error);
      if (!(error instanceof InputError && this.#session)) throw error;
    }
    return this.#session.log;
  }

  /** Returns the log of an episode that is over. */
  finalLog(): Log {
    const log = this.logSoFar(), session = this.#session!;
    if (this.crash && !log.error) {
      // The engine only plays answers, so this crash was in a view, a frame or the observation.
      const { cause, seat } = this.crash;
      log.error = {
        source: "render",
        step: log.steps,
        seat,
        input: null,
        ...describeThrown(cause),
      };
    }
    if (log.error) session.stop(GAME_THREW);
    else if (this.truncated) session.stop(STEP_CAP);
    this.pending.logUnanswered(session);
    return log;
  }
}
