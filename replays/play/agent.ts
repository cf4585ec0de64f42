// The driver for a user's bot. Beyond what `BotDriver` does, it sends the screen as text, asks
// again after a refused answer, and logs the bot's notes, thinking times and failure.

import type { Ask, Refusal } from "../../games/core/ask.ts";
import type { BotContext, BotWithNotes } from "../../games/core/bot.ts";
import { quote } from "../../games/core/errors.ts";
import type { SessionEngine } from "../session/engine.ts";
import type { StepNotes } from "../session/log.ts";
import { BotDriver, BotFailure, isReplyObject, NOT_AN_ANSWER } from "./bot.ts";
import type { Forfeit, PendingReply } from "./driver.ts";
import { answerWithNotes, logBotFailure, withNote, withRefusal } from "./notes.ts";
import { textFields } from "./text.ts";

/** An answer that takes this long has its thinking time logged, even without a note. */
const SLOW_MS = 1000;

export interface AgentOptions {
  reactionMs: number;
  /** Whether each request has the screen as text. */
  text?: boolean;
  /** How many times in one step the bot is asked again after a refused answer. */
  retries?: number;
  /** Whether to leave the text of notes out of the log, for a session that nobody will store. */
  dropsNotes?: boolean;
  /** Called for each field of each reply that is not part of the protocol. */
  onUnknownField?: (field: string) => void;
  /** Set for a bot in another process. */
  process?: {
    /** Whether the next answer must wait for the process to start. */
    readonly isStarting: boolean;
    /** Returns the end of what the process has written to its standard error. */
    readLog(): Promise<string>;
  };
}

/** Returns the warning about a reply's unknown field. */
export function unknownFieldWarning(field: string): string {
  const name = quote(field);
  return `the reply's field ${name} is ignored. To keep it with the step, put it in "note".`;
}

export class AgentDriver extends BotDriver {
  /** How long the bot has taken over the current step, or over the last one until it is asked. */
  protected thinkMs = 0;
  /** The notes of the current step, which join the log once an answer is accepted. */
  protected notes: StepNotes | undefined;
  /** Why the last answer was refused, until the bot is asked again. */
  #refusal: string | undefined;
  /** The answer that forfeited the game. */
  #fatalAnswer: string | null = null;
  /** A bit for each seat that has been asked. */
  #askedSeats = 0;
  /**
   * Whether to read the clock before asking. That costs more than a tick, so a synchronous bot in
   * this process is timed only until it answers within a millisecond, and once it has sent a note.
   */
  protected isTimed = true;
  #hasNoted = false;
  /** When the pending answer was asked for, if it is timed. */
  #askedAt: number | undefined;
  #waitsForStart = false;

  constructor(session: SessionEngine, bot: BotWithNotes, readonly options: AgentOptions) {
    super(session, bot, options.reactionMs);
  }

  override reply(ask: Ask): PendingReply {
    const { process } = this.options;
    if (this.#refusal === undefined) this.thinkMs = 0;
    const context = this.contextFor(ask);
    this.#waitsForStart = process?.isStarting ?? false;
    this.#askedAt = this.isTimed ? performance.now() : undefined;
    const answer = this.askBot(ask, context);
    if (!(answer instanceof Promise)) return this.#read(ask, answer);
    this.#askedAt ??= performance.now();
    return answer.then((given) => this.#read(ask, given));
  }

  play(typed: string): Refusal | undefined {
    if (!this.notes) return this.session.answer(typed);
    const refusal = answerWithNotes(this.session, typed, this.notes);
    if (!refusal) this.notes = undefined;
    return refusal;
  }

  override refused(refusal: Refusal): void {
    const { lastAnswer } = this;
    const answer = typeof lastAnswer === "string" ? lastAnswer : quote(lastAnswer);
    if ((this.notes?.refused?.length ?? 0) >= (this.options.retries ?? 0)) {
      this.#fatalAnswer = answer;
      super.refused(refusal);
    }
    this.notes = withRefusal(this.notes, answer, refusal);
    this.#refusal = refusal.refused;
  }

  async forfeited(failure: Forfeit): Promise<void> {
    const { process, dropsNotes } = this.options;
    this.#stopClock();
    if (failure instanceof BotFailure && failure.reply) this.#readFields(failure.reply);
    const trace = dropsNotes ? null : await process?.readLog() ?? null;
    const error = { input: this.#fatalAnswer, message: failure.message, trace };
    logBotFailure(this.session, error, { ...this.notes, thinkMs: Math.round(this.thinkMs) });
  }

  /** Returns what the bot is told besides the view and the ask, which is usually nothing. */
  protected contextFor({ seat }: Ask): BotContext | undefined {
    const refused = this.#refusal;
    this.#refusal = undefined;
    if (!this.options.text) return refused === undefined ? undefined : { refused };
    const isFirst = !(this.#askedSeats & 1 << (seat ?? 0));
    this.#askedSeats |= 1 << (seat ?? 0);
    return { ...textFields(this.session, seat, isFirst), ...refused !== undefined && { refused } };
  }

  #read(ask: Ask, given: unknown): PendingReply {
    this.#stopClock();
    const answer = this.lastAnswer = isReplyObject(given) ? this.#readFields(given) : given;
    this.isTimed = this.#hasNoted || this.thinkMs >= 1 || this.options.process !== undefined;
    if (this.notes || (this.thinkMs >= SLOW_MS && !this.#waitsForStart)) {
      this.notes = { ...this.notes, thinkMs: Math.round(this.thinkMs) };
    }
    if (typeof answer === "string") return { typed: answer };
    if (typeof answer === "number") return { typed: String(answer) };
    this.refused(NOT_AN_ANSWER);
    return this.reply(ask);
  }

  /** Keeps a reply's note, in place of any earlier one in this step, and returns its input. */
  #readFields(reply: Record<string, unknown>): unknown {
    const { dropsNotes, onUnknownField } = this.options;
    for (const field in reply) {
      if (field !== "input" && !/^(note|cut|error)$/.test(field)) onUnknownField?.(field);
    }
    if (reply.note !== undefined && reply.note !== null && !dropsNotes) {
      this.notes = withNote(this.notes, reply.note);
      // A bot file's sandbox cuts a note before it sends it, and says so.
      if (reply.cut === true) this.notes.cut = true;
      this.#hasNoted = true;
    }
    return reply.input;
  }

  #stopClock(): void {
    if (this.#askedAt !== undefined) this.thinkMs += performance.now() - this.#askedAt;
    this.#askedAt = undefined;
  }
}
