import type { Ask, Refusal } from "../../games/core/ask.ts";
import { type Bot, BOT_SHAPE } from "../../games/core/bot.ts";
import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { derivedSeed } from "../session/digest.ts";
import type { SessionEngine } from "../session/engine.ts";
import { DEFAULT_REACTION_MS } from "./defaults.ts";
import { type Driver, Forfeit, type PendingReply, type Reply } from "./driver.ts";

/** Thrown when a bot forfeits by its own fault. */
export class BotFailure extends Forfeit {
  constructor(
    reason: "bot_threw" | "bot_hung" | "bot_exited" | "bot_illegal" | "bot_flooded",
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

/** The base class of bots' drivers, in this process or another. An illegal answer forfeits. */
export abstract class BaseBotDriver implements Driver {
  #lastAnswer: unknown;

  constructor(readonly session: SessionEngine, readonly reactionMs: number) {}

  abstract reply(ask: Ask): PendingReply;

  refused({ refused }: Refusal): never {
    const step = this.session.steps + 1;
    const detail = `answered ${quote(this.#lastAnswer)} at step ${step}: ${refused}`;
    throw new BotFailure("bot_illegal", detail);
  }

  protected accept(answer: unknown): Reply {
    this.#lastAnswer = answer;
    if (typeof answer === "string") return { typed: answer };
    if (typeof answer === "number") return { typed: String(answer) };
    this.refused({ refused: "An answer is a string or a number." });
  }
}

/** Drives a bot that runs in this process. Each session gets a new instance of the bot. */
export class BotDriver extends BaseBotDriver {
  /** One instance of the bot for each seat, so that no instance sees another seat's view. */
  readonly #instances: ReturnType<Bot>[] = [];

  constructor(session: SessionEngine, readonly bot: Bot, reactionMs = DEFAULT_REACTION_MS) {
    super(session, reactionMs);
  }

  reply(ask: Ask): PendingReply {
    const { session, bot } = this;
    const view = session.view(ask.seat);
    let answer: unknown;
    try {
      const instance = this.#instances[ask.seat ?? 0] ??= bot(botRng(session.seed, ask.seat));
      if (typeof instance !== "function") throw new Error(`a bot must be ${BOT_SHAPE}`);
      answer = instance(view, ask);
    } catch (error) {
      throwBotFailure(error);
    }
    return answer instanceof Promise
      ? answer.then((given) => this.accept(given), throwBotFailure)
      : this.accept(answer);
  }
}

/**
 * Draws the seed to send to a bot in another process. It has 32 bits, which a generator in any
 * language accepts.
 */
export function drawBotSeed(rng: Rng): number {
  return rng.int("seed", 0, 0xffffffff);
}
