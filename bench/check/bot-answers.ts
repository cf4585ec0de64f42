// Collects a bot's answers, so that fuzzing reaches states that random answers never would.

import type { Bot } from "../../games/core/bot.ts";
import type { Game } from "../../games/core/game.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import type { PendingReply, Reply } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { GameError } from "../../replays/session/errors.ts";
import type { Header } from "../../replays/session/header.ts";
import { limitDraws } from "./draw-limit.ts";
import { progress } from "./progress.ts";

export interface FuzzBot {
  bot: Bot;
  reactionMs: number;
}

/** Returns the bot's answers in one game. If the game throws, the answer that caused it is last. */
export async function collectBotAnswers(
  { bot, reactionMs }: FuzzBot,
  game: Game,
  header: Header,
  maxSteps: number,
): Promise<string[]> {
  const typed: string[] = [];
  const draws = { count: 0 };
  progress.send({ header });
  async function watch(pending: PendingReply): Promise<Reply | undefined> {
    // Keep sending heartbeats, so that a slow bot is not mistaken for a stuck game.
    const timer = setInterval(() => progress.heartbeat(), 500);
    const reply = await Promise.resolve(pending).finally(() => clearInterval(timer));
    const index = typed.push(reply!.typed) - 1;
    progress.send({ index, text: typed[index], step: index + 1 });
    draws.count = 0;
    return reply;
  }
  try {
    const session = new SessionEngine(limitDraws(game, draws), header, { rows: false });
    await playOn(session, new BotDriver(session, bot, reactionMs), { maxSteps, watch });
  } catch (error) {
    // Examining these answers will raise the game's error again, and report it.
    if (!(error instanceof GameError)) throw error;
  }
  return typed;
}
