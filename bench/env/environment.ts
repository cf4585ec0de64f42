import { withoutParser } from "../../games/core/ask.ts";
import { didYouMean, InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import { readSeed } from "../../games/core/rng.ts";
import { WorkLimitError } from "../../games/core/work-limit.ts";
import type { Driver } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { answerWithNotes } from "../../replays/play/notes.ts";
import { textFields } from "../../replays/play/text.ts";
import { crashedSession } from "../../replays/session/crash.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { GameError } from "../../replays/session/errors.ts";
import { STEP_CAP } from "../../replays/session/log.ts";
import { parseJson } from "../bots/reply.ts";
import { PendingNotes } from "./pending-notes.ts";
import { type EnvConfig, episodeHeader, resetOptions, SAVE_AFTER_MS } from "./setup.ts";

type EnvReply = Record<string, unknown>;

const FIELDS = { reset: ["op", "seed", "options"], step: ["op", "input", "note"] };
/** A trainer may never read standard error, so the warnings must be too few to fill the pipe. */
const MAX_WARNINGS = 20;
/** The longest that a quick step of a running episode waits to be stored. */
const SAVE_DELAY_MS = 200;

/**
 * Serves episodes of a game to a trainer, with one reply to each request. See
 * docs/bots/training.md.
 */
export class Environment {
  #session: SessionEngine | undefined;
  /** Present only with `--record`. */
  #pending: PendingNotes | undefined;
  /** In a match, the seat that the latest reply was for. */
  #seat: number | undefined;
  /** The seats that have had a reply in this episode. The only player counts as seat 0. */
  readonly #greeted = new Set<number>();
  #repliedAt = 0;
  #saveTimer: ReturnType<typeof setTimeout> | undefined;
  readonly #warnings = new Set<string>();
  /** Has no answers, so `playOn` plays only the reactions, and stops at the trainer's turn. */
  readonly #driver: Driver;

  constructor(readonly setup: EnvConfig, readonly warn: (text: string) => void) {
    this.#driver = { reactionMs: setup.reactionMs, reply: () => undefined, refused() {} };
  }

  /** Returns the reply to one request. An invalid request gets an error, and changes nothing. */
  async answer(line: string): Promise<EnvReply> {
    try {
      const request = Object(withErrorPlace("the request", () => parseJson(line)));
      const { op, seed, options, input, note } = request;
      if (op !== "reset" && op !== "step") {
        throw new InputError(`"op" is "reset" or "step", not ${quote(op)}`);
      }
      this.#warnOfUnknownFields(op, request);
      return await (op === "reset" ? this.#reset(seed, options) : this.#step(input, note));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof GameError || error instanceof WorkLimitError)) {
        return { error: error.message };
      }
      const crashed = crashedSession(error);
      // After a crash in the set-up, the running episode is still the one before.
      if (crashed && crashed !== this.#session) this.#begin(crashed);
      this.close();
      return { error: error.message, ...this.setup.store && crashed && { session: crashed.id } };
    } finally {
      if (this.#pending) this.#repliedAt = performance.now();
    }
  }

  /** Abandons the running episode. With `--record`, stores it as it is, unless nothing happened. */
  close(): void {
    const session = this.#session;
    if (!session) return;
    this.#pending?.logUnanswered(session);
    this.#end(session.steps > 0 || session.log.error !== undefined);
  }

  /** Warns once about each unknown field of a request. */
  #warnOfUnknownFields(op: keyof typeof FIELDS, request: object): void {
    const known = FIELDS[op];
    for (const field in request) {
      if (known.includes(field) || this.#warnings.size === MAX_WARNINGS) continue;
      const warning = `The field ${quote(field)} is ignored: a ${op} has ${known.join(", ")}.`;
      if (!this.#warnings.has(warning)) this.warn(warning + didYouMean(field, known));
      this.#warnings.add(warning);
    }
  }

  async #reset(seed: unknown, options: unknown): Promise<EnvReply> {
    const session = new SessionEngine(this.setup.game, {
      ...episodeHeader(this.setup),
      options: resetOptions(this.setup, options),
      seed: seed === undefined || seed === null ? undefined : readSeed(seed),
    }, { rows: this.setup.store !== undefined });
    this.#begin(session);
    return { ...await this.#playOn(session, 0), reward: 0 };
  }

  async #step(input: unknown, note: unknown): Promise<EnvReply> {
    const session = this.#session, pending = this.#pending;
    if (!session) throw new InputError('no episode is running; send {"op": "reset"}');
    if (typeof input !== "string" && typeof input !== "number") {
      throw new InputError(`"input" must be a string or a number, not ${quote(input)}`);
    }
    const typed = String(input), before = this.#scoreIn(session);
    const thinkMs = pending ? performance.now() - this.#repliedAt : 0;
    pending?.addTry(note, thinkMs);
    const refusal = answerWithNotes(session, typed, pending?.notes);
    if (refusal) {
      pending?.addRefusal(typed, refusal);
      return { error: refusal.refused };
    }
    pending?.clear();
    const reply = await this.#playOn(session, before);
    if (pending && this.#session) {
      if (thinkMs >= SAVE_AFTER_MS) this.#saveSoFar();
      else this.#saveTimer ??= setTimeout(() => this.#saveSoFar(), SAVE_DELAY_MS);
    }
    return reply;
  }

  /** Makes `session` the running episode, in place of any other. */
  #begin(session: SessionEngine): void {
    this.close();
    const { store, text = false } = this.setup;
    this.#session = session;
    this.#pending = store && new PendingNotes(text);
    this.#seat = session.log.seats && 0;
    this.#greeted.clear();
  }

  #end(isWorthStoring: boolean): void {
    const { log } = this.#session!;
    this.#session = undefined;
    this.#cancelSave();
    if (isWorthStoring) this.setup.store?.([log]);
  }

  #saveSoFar(): void {
    this.#cancelSave();
    this.setup.storeSoFar?.([this.#session!.log]);
  }

  #cancelSave(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
  }

  /** Returns the score of the player that a reply is for. A seat has none until the match ends. */
  #scoreIn(session: SessionEngine): number {
    return this.#seat === undefined ? session.score : session.log.scores?.[this.#seat] ?? 0;
  }

  /** Continues until the trainer must answer or the episode ends, and returns the reply. */
  async #playOn(session: SessionEngine, scoreBefore: number): Promise<EnvReply> {
    const { maxSteps, store, text } = this.setup;
    const stop = await playOn(session, this.#driver, { maxSteps });
    const { steps, outcome, seed, log: { seats, scores = null } } = session;
    if (seats && !outcome) this.#seat = session.ask.seat;
    const seat = this.#seat, score = this.#scoreIn(session), isOver = stop !== "left";
    const reply = {
      view: session.view(seat),
      ask: outcome ? null : withoutParser(session.ask),
      reward: score - scoreBefore,
      terminated: stop === "ended",
      truncated: stop === STEP_CAP,
      steps,
      score,
      ending: outcome?.ending ?? null,
      seed,
      ...seats && { seat, scores },
      ...seats && isOver && { views: seats.map((_, each) => session.view(each)) },
      ...text && textFields(session, seat, !this.#greeted.has(seat ?? 0)),
      ...store && isOver && { session: session.id },
    };
    if (text) this.#greeted.add(seat ?? 0);
    // The reply is made first, so that a crash in the last view is stored with the episode.
    if (isOver) this.#end(true);
    return reply;
  }
}
