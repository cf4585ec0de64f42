// The bots' thread. It follows each match in a session of its own, and keeps its bots between turns.

import { loadGame } from "../../../bench/load-game.ts";
import { builtInBots, random } from "../../../games/core/bot.ts";
import { underRules } from "../../../games/core/game.ts";
import { type Log, rowsOf } from "../../../replays/session/log.ts";
import { BotDriver } from "../../../replays/play/bot.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import type { Job } from "./bots.ts";
import { takeJobs } from "./thread.ts";

/** Each match's drivers, by seat. They share one session. */
const matches = new Map<string, Promise<BotDriver[]>>();

async function driversOf(module: string, log: Log): Promise<BotDriver[]> {
  const game = underRules(await loadGame(module), log.rules), bots = builtInBots(game);
  const session = new SessionEngine(game, log, { rows: false });
  return log.seats!.map(({ player }) => new BotDriver(session, bots.get(player) ?? random));
}

takeJobs<Job>(async (job) => {
  if ("forget" in job) return matches.delete(job.forget);
  const { module, log } = job;
  if (!matches.has(log.id)) matches.set(log.id, driversOf(module, log));
  const drivers = await matches.get(log.id)!, [{ session }] = drivers;
  for (const [, input] of rowsOf(log.inputs, session.steps + 1, log.steps)) session.answer(input);
  return (await drivers[session.ask.seat!].reply(session.ask))!.typed;
});
