import { copyAsk } from "../../games/ask.ts";
import type { Bot } from "../../games/bot.ts";
import type { Outcome } from "../../games/game.ts";
import { SeededRng } from "../../games/rng.ts";
import { requireSession, requireWhole } from "../library.ts";
import type { Session } from "../session.ts";
import { BotDriver, drawBotSeed } from "./bot.ts";
import { viewCopier } from "./copies.ts";
import { DEFAULT_MAX_STEPS, DEFAULT_REACTION_MS } from "./defaults.ts";
import { playOn } from "./loop.ts";

/**
 * Lets a bot play a session until it ends or has `maxSteps` steps (100,000 by default), and
 * returns the outcome if there is one. The bot gets copies of each view and ask. Reaction asks are
 * answered with `reactionMs` (500 by default). Rejects if the bot throws or answers illegally.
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
  requireSession(session);
  const copyView = viewCopier(session.game, structuredClone);
  const copying: Bot = (rng) => {
    // The generator that the same bot gets as a file under `--bot`, so that it plays the same game.
    const player = bot(new SeededRng(drawBotSeed(rng)));
    return (view, ask) => player(copyView(view) as View, copyAsk(ask));
  };
  await playOn(session, new BotDriver(session, copying, reactionMs), { maxSteps });
  return session.outcome;
}
