// A bot's driver in a batch, which stores a slow game as it goes and continues a stored one.

import { type Ask, type Refusal, withoutParser } from "../../games/core/ask.ts";
import type { BotContext, BotWithNotes, EarlierStep } from "../../games/core/bot.ts";
import { AgentDriver, type AgentOptions } from "../../replays/play/agent.ts";
import type { PendingReply } from "../../replays/play/driver.ts";
import { textFields } from "../../replays/play/text.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { type Log, rowsOf } from "../../replays/session/log.ts";
import type { OpenBot } from "../bots/spec.ts";
import type { AnswerStream } from "../bots/streaming/answer-stream.ts";
import type { AnswerHistory } from "./answer-history.ts";

/** A game of quick answers is stored whenever they add up to this long. */
const MAX_UNSAVED_MS = 1000;

/**
 * Whether the bot in `seat` may be asked to go on from the middle of `log`. A bot that keeps state
 * and does not read `history` would then play another game, so a bot must first show that it knows
 * today's protocol: by a note, or by being run with a flag that changes its requests.
 */
export function continuesMidGame(log: Log, seat: number, options: AgentOptions): boolean {
  if (options.process && (options.text || options.retries)) return true;
  return log.notes?.some(([, row]) => (row.seat ?? 0) === seat && row.note !== undefined) ?? false;
}

/** What the seats of one game share. */
export interface BatchGame {
  /**
   * An earlier attempt at this game. The game starts from its first step all the same: a bot that
   * continues in mid-game is not asked for these steps, and any other bot is. It is dropped once
   * the game has passed its end, or a bot has answered differently.
   */
  earlier?: Log;
  answers?: AnswerHistory;
  /** Stores the steps so far. Absent if the game is not recorded. */
  save?: (log: Log) => void;
  /** An answer that takes this long is stored at once. */
  slowMs: number;
}

export class BatchDriver extends AgentDriver {
  /** The steps that the bot was not asked for, until it has been told of them. */
  #history: EarlierStep[] | undefined;
  #unsavedMs = 0;

  constructor(
    session: SessionEngine,
    bot: BotWithNotes,
    options: AgentOptions,
    seat: number,
    readonly game: BatchGame,
  ) {
    super(session, bot, options);
    if (game.earlier && continuesMidGame(game.earlier, seat, options)) this.#history = [];
  }

  override reply(ask: Ask): PendingReply {
    const { session, game } = this;
    if (game.earlier && session.steps >= game.earlier.steps) game.earlier = undefined;
    if (!game.earlier || !this.#history) return super.reply(ask);
    const input = inputAt(game.earlier, session.steps + 1, ask);
    this.notes = rowsOf(game.earlier.notes ?? [], session.steps + 1)[0]?.[1];
    this.#history.push({
      view: session.view(ask.seat),
      ask: withoutParser(ask),
      ...this.options.text && textFields(session, ask.seat, false),
      input,
      ...this.notes?.note !== undefined && { note: this.notes.note },
    });
    return { typed: input };
  }

  override play(typed: string): Refusal | undefined {
    const { session, game } = this;
    const ask = game.earlier && session.ask;
    const refusal = super.play(typed);
    if (refusal) return refusal;
    if (game.earlier) {
      const [now, then] = [session.log, game.earlier].map((log) =>
        inputAt(log, session.steps, ask!)
      );
      if (now !== then) game.earlier = undefined;
    }
    // A typed answer that was stored comes back in its canonical form.
    game.answers?.add(game.save ? lastInput(session.log) : typed);
    if (!game.save || game.earlier) return;
    this.#unsavedMs += this.thinkMs;
    // A built-in bot's answers cost nothing to get again.
    const isCostly = this.thinkMs >= game.slowMs && (this.options.process || session.log.notes);
    if (!isCostly && this.#unsavedMs < MAX_UNSAVED_MS) return;
    this.#unsavedMs = 0;
    game.save(session.log);
  }

  protected override contextFor(ask: Ask): BotContext | undefined {
    const history = this.#history;
    this.#history = undefined;
    return history?.length ? { ...super.contextFor(ask), history } : super.contextFor(ask);
  }
}

/** Takes a bot's answers from its sandbox, which shows the bot its own copy of the game. */
export class StreamDriver extends BatchDriver {
  constructor(
    session: SessionEngine,
    readonly stream: AnswerStream,
    { open, options }: { open: OpenBot; options: AgentOptions },
    game: BatchGame,
  ) {
    super(session, open.bot, { ...options, text: false, process: stream }, 0, game);
  }

  override reply(ask: Ask): PendingReply {
    // An answer that has already arrived took no time that can be measured here.
    this.isTimed = false;
    return super.reply(ask);
  }

  protected override askBot(): unknown {
    return this.stream.next();
  }
}

/** Returns the input of a step that answered `ask`. An idle tick has no row. */
function inputAt(log: Log, step: number, ask: Ask): string {
  return rowsOf(log.inputs, step)[0]?.[1] ?? (ask.kind === "tick" ? ask.idle : "");
}

/** Returns the input of the last step, or "" for an idle tick. */
function lastInput({ inputs, steps }: Log): string {
  const row = inputs.at(-1);
  return row?.[0] === steps ? row[1] : "";
}
