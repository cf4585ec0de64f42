import type { Ask, Refusal } from "../../games/ask.ts";
import { type Bot, BOT_SHAPE } from "../../games/bot.ts";
import { InputError, messageOf, quote } from "../../games/errors.ts";
import { type Rng, SeededRng } from "../../games/rng.ts";
import { derivedSeed } from "../digest.ts";
import type { Session } from "../session.ts";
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
function botRng(seed: number, seat: number | undefined): Rng {
  return new SeededRng(derivedSeed(seat === undefined ? "bot" : `bot ${seat}`, seed));
}

/** Makes `bot` anew for one session, and gives its answers. An illegal one forfeits the game. */
export class BotDriver implements Driver {
  /** A bot that fills several seats is made once for each, so none knows what another saw. */
  readonly #players: ReturnType<Bot>[] = [];
  #latest: unknown;

  constructor(
    readonly session: Session,
    readonly bot: Bot,
    readonly reactionMs = DEFAULT_REACTION_MS,
  ) {}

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
      ? answer.then((given) => this.#accept(given), fail)
      : this.#accept(answer);
  }

  refused({ refused }: Refusal): never {
    const step = this.session.steps + 1;
    const detail = `answered ${quote(this.#latest)} at step ${step}: ${refused}`;
    throw new BotFailure("bot_illegal", detail);
  }

  #accept(answer: unknown): Reply {
    this.#latest = answer;
    if (typeof answer === "string" || typeof answer === "number") return { typed: String(answer) };
    this.refused({ refused: "An answer is a string or a number." });
  }
}

/** The seed that a bot in another process is sent. Any language's generator takes 32 bits. */
export function drawBotSeed(rng: Rng): number {
  return rng.int("seed", 0, 0xffffffff);
}
