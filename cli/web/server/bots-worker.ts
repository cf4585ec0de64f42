// The worker thread that runs bots. It keeps its own copy of each match's session, and keeps the
// match's bots between turns.

import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { loadGame } from "../../../bench/load-game.ts";
import { answerCalls } from "../../../bench/thread.ts";
import { builtInBots, random } from "../../../games/core/bot.ts";
import { messageOf } from "../../../games/core/errors.ts";
import { gameWithRules } from "../../../games/core/game.ts";
import { BotDriver } from "../../../replays/play/bot.ts";
import { DEFAULT_TIMEOUT_MS } from "../../../replays/play/defaults.ts";
import { Forfeit, type PendingReply } from "../../../replays/play/driver.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import type { Log } from "../../../replays/session/log.ts";
import { restore } from "../../../replays/session/restore.ts";
import type { BotReply, BotRequest } from "./bots.ts";

interface MatchBots {
  session: SessionEngine;
  /** A driver for each seat. */
  drivers: BotDriver[];
  /**
   * The message of an unhandled rejection or uncaught error from one of the match's bots, if any.
   */
  uncaught?: string;
}

const matches = new Map<string, MatchBots>();
/** The match whose bot started the current asynchronous work, for attributing uncaught errors. */
const currentMatch = new AsyncLocalStorage<MatchBots>();

const OUT_OF_TIME: BotReply = {
  reason: "bot_hung",
  message: `the bot gave no answer in ${DEFAULT_TIMEOUT_MS / 1000} s`,
};

async function botsOf(module: string, log: Log): Promise<MatchBots> {
  if (!matches.has(log.id)) {
    const game = gameWithRules(await loadGame(module), log.rules);
    const bots = builtInBots(game);
    const session = new SessionEngine(game, log, { rows: false });
    const drivers = log.seats!.map(({ player }) =>
      new BotDriver(session, bots.get(player) ?? random)
    );
    matches.set(log.id, { session, drivers });
  }
  return matches.get(log.id)!;
}

async function nextReply(match: MatchBots): Promise<BotReply> {
  const { session: { ask }, drivers } = match;
  const timer = new AbortController();
  const deadline = delay(DEFAULT_TIMEOUT_MS, undefined, timer).catch(() => {});
  try {
    // A timer cannot interrupt a bot that is stuck in a synchronous loop, but `vm`'s timeout can.
    const reply = (): PendingReply => drivers[ask.seat!].reply(ask);
    const pending: PendingReply = runInNewContext("reply()", { reply }, {
      timeout: DEFAULT_TIMEOUT_MS,
    });
    const answer = await Promise.race([pending, deadline]);
    // An unhandled rejection is reported only after this turn of the event loop, so wait for it.
    await delay(0);
    if (match.uncaught === undefined) return answer ?? OUT_OF_TIME;
    return { reason: "bot_threw", message: `the bot left a promise rejected: ${match.uncaught}` };
  } catch (error) {
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return OUT_OF_TIME;
    return {
      reason: error instanceof Forfeit ? error.reason : "bot_threw",
      message: messageOf(error),
    };
  } finally {
    timer.abort();
  }
}

/**
 * Records an uncaught error against the match that caused it. Returns false if the error cannot be
 * traced to a match, which ends the thread.
 */
function attributeToMatch(error: unknown): boolean {
  const match = currentMatch.getStore();
  if (match) match.uncaught ??= messageOf(error);
  return match !== undefined;
}

answerCalls<BotRequest, BotReply | undefined>(async (request) => {
  if ("forget" in request) return void matches.delete(request.forget);
  const match = await botsOf(request.module, request.log);
  restore(match.session.game, request.log, match.session);
  return currentMatch.run(match, () => nextReply(match));
}, attributeToMatch);
