import type { Ask } from "../../games/ask.ts";
import type { Bot } from "../../games/bot.ts";
import { InputError, messageOf, quote } from "../../games/errors.ts";
import { type Rng, SeededRng } from "../../games/rng.ts";
import { derivedSeed } from "../digest.ts";
import type { Session } from "../session.ts";
import { readTyped, type Source } from "./loop.ts";

function fail(cause: unknown): never {
  if (cause instanceof InputError) throw cause;
  throw new BotFailure("bot_threw", `threw: ${messageOf(cause)}`, { cause });
}

/** Makes `bot` anew for this session, and turns its answers into inputs. */
export function botSource(session: Session, bot: Bot, reactionMs: number): Source {
  const accept = (answer: unknown): string => {
    const input = typeof answer === "string" || typeof answer === "number"
      ? readTyped(session, String(answer))
      : { refused: "An answer is a string or a number." };
    if (typeof input === "string") return input;
    const step = session.log.steps + 1;
    throw new BotFailure(
      "bot_illegal",
      `answered ${quote(answer)} at step ${step}: ${input.refused}`,
    );
  };
  let player: ReturnType<Bot> | undefined;
  return () => {
    const { ask } = session;
    if (ask.kind === "reaction") return String(reactionMs);
    const view = session.view();
    let answer: ReturnType<ReturnType<Bot>>;
    try {
      // Drawn from the seed, so that a game repeats; through a hash, so that it tells nothing.
      player ??= bot(new SeededRng(derivedSeed("bot", session.log.seed)));
      answer = player(view, ask);
    } catch (error) {
      fail(error);
    }
    return answer instanceof Promise ? answer.then(accept, fail) : accept(answer);
  };
}

/** A bot lost its game by its own fault. */
export class BotFailure extends InputError {
  constructor(
    readonly reason: "bot_threw" | "bot_hung" | "bot_exited" | "bot_illegal" | "bot_flooded",
    detail: string,
    options?: ErrorOptions,
  ) {
    super(`the bot ${detail}`, options);
  }
}

/** The seed that a bot in another process is sent. Any language's generator takes 32 bits. */
export function drawBotSeed(rng: Rng): number {
  return rng.int("seed", 0, 0xffffffff);
}

/** An ask as data, without the game's parser, which could be probed for secrets. */
export function plainAsk(ask: Ask): Ask {
  if (ask.kind !== "text") return ask;
  return { id: ask.id, prompt: ask.prompt, kind: ask.kind, candidates: ask.candidates };
}
