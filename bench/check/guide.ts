// A bot shows the way into a game, to where chance alone would never get.

import type { Bot } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import { GameError } from "../../replays/session/errors.ts";
import type { Header } from "../../replays/session/header.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import type { Pending, Reply } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { limitDraws, progress } from "./endless.ts";

export interface Guide {
  bot: Bot;
  reactionMs: number;
}

/** What the bot answers in one game, up to and with any answer at which the game throws. */
export async function answersOf(
  { bot, reactionMs }: Guide,
  game: Game,
  header: Header,
  maxSteps: number,
): Promise<string[]> {
  const typed: string[] = [], draws = { count: 0 };
  progress.tell({ header });
  async function watch(pending: Pending): Promise<Reply | undefined> {
    // A slow bot is not a game that is stuck.
    const timer = setInterval(() => progress.beat(), 500);
    const reply = await Promise.resolve(pending).finally(() => clearInterval(timer));
    const index = typed.push(reply!.typed) - 1;
    progress.tell({ index, text: typed[index], step: index + 1 });
    draws.count = 0;
    return reply;
  }
  try {
    const session = new SessionEngine(limitDraws(game, draws), header, { rows: false });
    await playOn(session, new BotDriver(session, bot, reactionMs), { maxSteps, watch });
  } catch (error) {
    // Examining these answers will meet it again, and say what it is.
    if (!(error instanceof GameError)) throw error;
  }
  return typed;
}
