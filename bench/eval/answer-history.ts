import type { Bot } from "../../games/core/bot.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import type { Reply } from "../../replays/play/driver.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";

/** A running hash of a game's answers, which shows whether another game repeats them. */
export class AnswerHistory {
  #count = 0;
  #hash = 0;

  /** If `earlier` is given, only as many answers as it holds are hashed. */
  constructor(readonly earlier?: AnswerHistory) {}

  /** Whether this game began with all the answers of the earlier one. */
  get repeats(): boolean {
    return this.#count === this.earlier!.#count && this.#hash === this.earlier!.#hash;
  }

  add(typed: string): void {
    if (this.earlier && this.#count === this.earlier.#count) return;
    // FNV-1a, with the count mixed in to separate one answer from the next.
    let hash = this.#hash ^ ++this.#count;
    for (let i = 0; i < typed.length; i++) hash = Math.imul(hash ^ typed.charCodeAt(i), 0x01000193);
    this.#hash = hash;
  }
}

/** A bot's driver that adds each answer to a history. */
export class HistoryDriver extends BotDriver {
  constructor(
    session: SessionEngine,
    bot: Bot,
    reactionMs: number,
    readonly history: AnswerHistory,
  ) {
    super(session, bot, reactionMs);
  }

  protected override accept(answer: unknown): Reply {
    const reply = super.accept(answer);
    this.history.add(reply.typed);
    return reply;
  }
}
