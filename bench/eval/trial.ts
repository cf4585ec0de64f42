// Finds the bots that cannot make a move, before they can give anybody a win.

import { sep } from "node:path";
import { messageOf } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { hasDefaultExport } from "../bots/program.ts";
import type { BotSpec } from "../bots/spec.ts";
import { playBatch } from "./batch.ts";
import type { Plan } from "./plan.ts";

/**
 * A trial's seeds count down from here. They are the same on every machine, so the parts of a batch
 * agree on who plays, and a secret seed is as good as never one of them.
 */
const LAST_SEED = Number.MAX_SAFE_INTEGER - 1;
/** A bot that errs only now and then gets this many chances to make its first move. */
const TRIES = 3;

/**
 * Asks each of `bots` for the first move of a game, under the limits of `plan`. Returns the error
 * of each that could not make one. Nothing is stored.
 */
export async function playTrials(
  game: Game,
  plan: Plan,
  bots: BotSpec[],
  jobs: number,
  signal: AbortSignal,
): Promise<Map<BotSpec, string>> {
  const errors = new Map<BotSpec, string>();
  const play = async (group: BotSpec[], seed: number): Promise<BotSpec[]> => {
    const trial: Plan = {
      ...plan,
      bots: group,
      // The bot has every seat, so the first move is its own.
      lineups: group.map((_, bot) => Array(game.seats ?? 1).fill(bot)),
      first: seed,
      last: seed,
      maxSteps: 1,
      secret: undefined,
      contestSeeds: undefined,
      record: undefined,
    };
    const [[results] = [[]]] = await Array.fromAsync(playBatch(trial, 1, signal));
    return group.filter((bot, i) => {
      const { failure, ending } = results[i] ?? {};
      if (!failure) errors.delete(bot);
      else if (!errors.has(bot)) errors.set(bot, explain(failure.message, bot));
      // A hang is not tried again, since each takes a whole timeout.
      return failure && ending !== "bot_hung" && ending !== "bot_out_of_time";
    });
  };
  const playGroup = async (group: BotSpec[]): Promise<void> => {
    try {
      let left = group;
      for (const seed of trialSeeds(plan)) if (left.length > 0) left = await play(left, seed);
    } catch (error) {
      // A program that cannot be started stops a whole batch, so it is found by trying each alone.
      if (group.length > 1) { for (const bot of group) await playGroup([bot]); }
      else if (/cannot run the bot|Failed to spawn/.test(messageOf(error))) {
        errors.set(group[0], messageOf(error));
      } else throw error;
    }
  };
  await Promise.all(Map.groupBy(bots, (_, i) => i % jobs).values().map(playGroup));
  return errors;
}

/** Returns a trial's error for the entrant, to whom the temporary folder's path means nothing. */
function explain(message: string, { entry }: BotSpec): string {
  if (!entry?.folder) return message;
  const advice = entry.kind === "module" && !hasDefaultExport(entry.main)
    ? ". It has no `export default`; a program that reads its standard input must begin with a " +
      "line such as #!/usr/bin/env node"
    : "";
  return message.replaceAll(entry.folder + sep, "") + advice;
}

function trialSeeds({ first, last }: Plan): number[] {
  const highest = last > LAST_SEED - TRIES ? first - 1 : LAST_SEED;
  return Array.from({ length: TRIES }, (_, i) => Math.abs(highest - i));
}
