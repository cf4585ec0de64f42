import type { Ask, Refusal } from "../../games/core/ask.ts";
import { type Bot, BOT_SHAPE } from "../../games/core/bot.ts";
import { InputError, messageOf, quote } from "../../games/core/errors.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { derivedSeed } from "../session/digest.ts";
import type { SessionEngine } from "../session/engine.ts";
import { DEFAULT_REACTION_MS } from "./defaults.ts";
import { type Driver, Forfeit, type Pending, type Reply } from "./driver.ts";

/** A bot lost its game by its own fault. */
export class BotFailure extends Forfeit {
  constructor(
    reason: "bot_threw" | "bot_hung" | "bot_exited" | "bot_illegal" | "bot_flooded",
    detail: string,
    options?: ErrorOptions,
  ) {
    super(reason, `the bot ${detail}`, options);
  }
}

function fail(cause: unknown): never {
  if (cause instanceof InputError) throw cause;
  throw new BotFailure("bot_threw", `threw: ${messageOf(cause)}`, { cause });
}

/** Drawn from the seed, so that a game repeats; through a hash, so that it tells nothing. */
export function botRng(seed: number, seat?: number): Rng {
  return new SeededRng(derivedSeed(seat === undefined ? "bot" : `bot ${seat}`, seed));
}

/** Gives a bot's answers, wherever they come from. An illegal one forfeits the game. */
export abstract class StrictDriver implements Driver {
  #latest: unknown;

  constructor(readonly session: SessionEngine, readonly reactionMs: number) {}

  abstract reply(ask: Ask): Pending;

  refused({ refused }: Refusal): never {
    const step = this.session.steps + 1;
    const detail = `answered ${quote(this.#latest)} at step ${step}: ${refused}`;
    throw new BotFailure("bot_illegal", detail);
  }

  protected accept(answer: unknown): Reply {
    this.#latest = answer;
    if (typeof answer === "string") return { typed: answer };
    if (typeof answer === "number") return { typed: String(answer) };
    this.refused({ refused: "An answer is a string or a number." });
  }
}

/** Makes `bot` anew for one session, and asks it for each answer. */
export class BotDriver extends StrictDriver {
  /** A bot that fills several seats is made once for each, so none knows what another saw. */
  readonly #players: ReturnType<Bot>[] = [];

  constructor(session: SessionEngine, readonly bot: Bot, reactionMs = DEFAULT_REACTION_MS) {
    super(session, reactionMs);
  }

  reply(ask: Ask): Pending {
    const { session, bot } = this;
    const view = session.view(ask.seat);
    let answer: unknown;
    try {
      const player = this.#players[ask.seat ?? 0] ??= bot(botRng(session.seed, ask.seat));
      if (typeof player !== "function") throw new Error(`a bot must be ${BOT_SHAPE}`);
      answer = player(view, ask);
    } catch (error) {
      fail(error);
    }
    return answer instanceof Promise
      ? answer.then((given) => this.accept(given), fail)
      : this.accept(answer);
  }
}

/** The seed that a bot in another process is sent. Any language's generator takes 32 bits. */
export function drawBotSeed(rng: Rng): number {
  return rng.int("seed", 0, 0xffffffff);
}
