import { InputError, messageOf, quote } from "../games/errors.ts";
import { SeededRng } from "../games/rng.ts";
import { readTyped, type Source } from "../replays/play.ts";
import type { Session } from "../replays/session.ts";
import { type Bot, BotFailure } from "./bot.ts";
import { derivedSeed } from "./digest.ts";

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
