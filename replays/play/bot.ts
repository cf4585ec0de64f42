import type { Ask, Refusal } from "../../games/core/ask.ts";
import { BOT_SHAPE, type BotContext, type BotWithNotes } from "../../games/core/bot.ts";
import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { derivedSeed } from "../session/digest.ts";
import type { SessionEngine } from "../session/engine.ts";
import { DEFAULT_REACTION_MS } from "./defaults.ts";
import { type Driver, Forfeit, type PendingReply, type Reply } from "./driver.ts";

/** Thrown when a bot forfeits by its own fault. */
export class BotFailure extends Forfeit {
  /** The reply by which the bot gave up, which may hold a note. */
  reply?: Record<string, unknown>;

  constructor(
    reason:
      | "bot_threw"
      | "bot_hung"
      | "bot_exited"
      | "bot_illegal"
      | "bot_flooded"
      | "bot_out_of_memory"
      | "bot_out_of_time",
    detail: string,
    options?: ErrorOptions,
  ) {
    super(reason, `the bot ${detail}`, options);
  }
}

function throwBotFailure(cause: unknown): never {
  if (cause instanceof InputError) throw cause;
  throw new BotFailure("bot_threw", `threw: ${messageOf(cause)}`, { cause });
}

/**
 * Returns a bot's random number generator. It is derived from the session's seed, so that games are
 * repeatable, and through a hash, so that it does not reveal that seed.
 */
export function botRng(seed: number, seat?: number): Rng {
  return new SeededRng(derivedSeed(seat === undefined ? "bot" : `bot ${seat}`, seed));
}

export const NOT_AN_ANSWER: Refusal = { refused: "An answer is a string or a number." };

/** Whether a bot has answered with an object such as `{ input, note }`, and not a bare input. */
export function isReplyObject(answer: unknown): answer is Record<string, unknown> {
  return typeof answer === "object" && answer !== null && "input" in answer;
}

/**
 * Drives a bot, and keeps nothing but its answers. Each session gets a new instance of the bot, and
 * an illegal answer forfeits.
 */
export class BotDriver implements Driver {
  protected lastAnswer: unknown;
  /** One instance of the bot for each seat, so that no instance sees another seat's view. */
  readonly #instances: ReturnType<BotWithNotes>[] = [];

  constructor(
    readonly session: SessionEngine,
    readonly bot: BotWithNotes,
    readonly reactionMs = DEFAULT_REACTION_MS,
  ) {}

  reply(ask: Ask): PendingReply {
    const answer = this.askBot(ask);
    return answer instanceof Promise
      ? answer.then((given) => this.#accept(given))
      : this.#accept(answer);
  }

  refused({ refused }: Refusal): void {
    const step = this.session.steps + 1;
    const detail = `answered ${quote(this.lastAnswer)} at step ${step}: ${refused}`;
    throw new BotFailure("bot_illegal", detail);
  }

  /** Returns what the bot answers, or a promise of it. */
  protected askBot(ask: Ask, context?: BotContext): unknown {
    const { session, bot } = this;
    const view = session.view(ask.seat);
    try {
      const instance = this.#instances[ask.seat ?? 0] ??= bot(botRng(session.seed, ask.seat));
      if (typeof instance !== "function") throw new Error(`a bot must be ${BOT_SHAPE}`);
      const answer = context ? instance(view, ask, context) : instance(view, ask);
      return answer instanceof Promise ? answer.catch(throwBotFailure) : answer;
    } catch (error) {
      throwBotFailure(error);
    }
  }

  #accept(given: unknown): Reply {
    const answer = this.lastAnswer = isReplyObject(given) ? given.input : given;
    if (typeof answer === "string") return { typed: answer };
    if (typeof answer !== "number") this.refused(NOT_AN_ANSWER);
    return { typed: String(answer) };
  }
}

/**
 * Draws the seed to send to a bot in another process. It has 32 bits, which a generator in any
 * language accepts.
 */
export function drawBotSeed(rng: Rng): number {
  return rng.int("seed", 0, 0xffffffff);
}
