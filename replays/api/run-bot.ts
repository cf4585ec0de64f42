import { copyAsk } from "../../games/core/ask.ts";
import type { Bot } from "../../games/core/bot.ts";
import type { Outcome } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { BotDriver, drawBotSeed } from "../play/bot.ts";
import { viewCopier } from "../play/copy-view.ts";
import { DEFAULT_MAX_STEPS, DEFAULT_REACTION_MS } from "../play/defaults.ts";
import { playOn } from "../play/loop.ts";
import { requireWhole } from "./arguments.ts";
import { internalsOf, refuseAnswers, type Session } from "./session.ts";

/**
 * Lets a bot play a session until the game ends or the session has `maxSteps` steps (100,000 by
 * default). Resolves to the outcome, or to undefined if the game has not ended. The bot gets a copy
 * of each view and ask. Reaction asks are answered for it with `reactionMs` (500 by default).
 * Rejects if the bot throws or gives an illegal answer.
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
  bot: Bot<View>,
  limits: { maxSteps?: number; reactionMs?: number } = {},
): Promise<Outcome | undefined> {
  const { maxSteps = DEFAULT_MAX_STEPS, reactionMs = DEFAULT_REACTION_MS } = limits;
  if (maxSteps !== Infinity) requireWhole("maxSteps", maxSteps);
  requireWhole("reactionMs", reactionMs);
  const { engine, isReadOnly } = internalsOf(session);
  if (isReadOnly) {
    return engine.outcome || engine.steps >= maxSteps ? engine.outcome : refuseAnswers();
  }
  const copyView = viewCopier(engine.game, structuredClone);
  const copyingBot: Bot = (rng) => {
    // Seed the bot as `--bot FILE` does, so that it plays the same game either way.
    const choose = bot(new SeededRng(drawBotSeed(rng)));
    return (view, ask) => choose(copyView(view) as View, copyAsk(ask));
  };
  await playOn(engine, new BotDriver(engine, copyingBot, reactionMs), { maxSteps });
  return session.outcome;
}
