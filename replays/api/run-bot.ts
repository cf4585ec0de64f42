import { copyAsk } from "../../games/core/ask.ts";
import type { BotContext, BotWithNotes } from "../../games/core/bot.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Outcome } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { AgentDriver, unknownFieldWarning } from "../play/agent.ts";
import { drawBotSeed } from "../play/bot.ts";
import { viewCopier } from "../play/copy-view.ts";
import { DEFAULT_MAX_STEPS, DEFAULT_REACTION_MS, MAX_RETRIES } from "../play/defaults.ts";
import { playOn } from "../play/loop.ts";
import { requireWhole } from "./arguments.ts";
import { internalsOf, refuseAnswers, type Session } from "./session.ts";

const warnedFields = new Set<string>();

function onUnknownField(field: string): void {
  if (!warnedFields.has(field)) console.warn(`runBot: ${unknownFieldWarning(field)}`);
  warnedFields.add(field);
}

/**
 * Lets a bot play a session until the game ends or the session has `maxSteps` steps (100,000 by
 * default). Resolves to the outcome, or to undefined if the game has not ended. The bot gets a copy
 * of each view and ask. Reaction asks are answered for it with `reactionMs` (500 by default).
 * Rejects if the bot throws or gives an illegal answer, and the session keeps the error. The bot
 * may answer with `{ input, note }`. `text` and `retries` do what the flags of those names do.
 *
 * @example
 * ```ts
 * import { flappy, play, runBot } from "reprise";
 *
 * const outcome = await runBot(play(flappy), () => (view) => view.high < 9 ? "flap" : "wait");
 * ```
 */
export async function runBot<View>(
  session: Session<View>,
  bot: BotWithNotes<View>,
  limits: { maxSteps?: number; reactionMs?: number; text?: boolean; retries?: number } = {},
): Promise<Outcome | undefined> {
  const { maxSteps = DEFAULT_MAX_STEPS, reactionMs = DEFAULT_REACTION_MS, text, retries = 0 } =
    limits;
  if (maxSteps !== Infinity) requireWhole("maxSteps", maxSteps);
  requireWhole("reactionMs", reactionMs);
  requireWhole("retries", retries);
  if (retries > MAX_RETRIES) throw new InputError(`retries must be at most ${MAX_RETRIES}`);
  const { engine, isReadOnly } = internalsOf(session);
  if (isReadOnly) {
    return engine.outcome || engine.steps >= maxSteps ? engine.outcome : refuseAnswers();
  }
  const copyView = viewCopier(engine.game, structuredClone);
  const copyingBot: BotWithNotes = (rng) => {
    // Seed the bot as `--bot FILE` does, so that it plays the same game either way.
    const choose = bot(new SeededRng(drawBotSeed(rng)));
    return (view, ask, context) =>
      context
        ? choose(copyView(view) as View, copyAsk(ask), context as BotContext<View>)
        : choose(copyView(view) as View, copyAsk(ask));
  };
  const options = { reactionMs, text, retries, onUnknownField };
  await playOn(engine, new AgentDriver(engine, copyingBot, options), { maxSteps });
  return session.outcome;
}
