// `eval` outside a contest: plays bots on a range of seeds, and reports how they did.

import { playBatch } from "../../../bench/eval/batch.ts";
import { BatchSecret } from "../../../bench/eval/batch-secret.ts";
import { newSecret } from "../../../bench/eval/hidden.ts";
import { botIdentity, withFlags } from "../../../bench/eval/identity.ts";
import { seedsOfPart } from "../../../bench/eval/part.ts";
import type { Plan } from "../../../bench/eval/plan.ts";
import { type Game, hasSeats } from "../../../games/core/game.ts";
import { BOM, csv } from "../../../replays/reports/csv.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { isBuiltIn } from "../../../replays/session/find-game.ts";
import { openDatabase } from "../../lookup/database.ts";
import { withSettings } from "../../lookup/games.ts";
import { writeResult } from "../../process/files.ts";
import { catchInterrupts, interrupted } from "../../process/interrupt.ts";
import { printNote } from "../../process/output.ts";
import type { EvalFlags } from "../eval.ts";
import { admitToBatch, lineupsFor, readBots } from "./bots.ts";
import { Comparison } from "./comparison.ts";
import { Faults } from "./faults.ts";
import { applyLimits } from "./limits.ts";
import { printEmptyPart, requireUsablePart } from "./part.ts";
import { GameProgress } from "./progress.ts";
import { printReport } from "./report.ts";
import { Tournament } from "./tournament.ts";

/** `name` is a built-in game's id or a module's path, and `words` are the values of `--bot`. */
export async function runBatch(
  flags: EvalFlags,
  game: Game,
  name: string,
  words: string[],
): Promise<void> {
  const { part, seeds: [first, last] } = flags;
  if (part) await requireUsablePart(flags, part);
  const { bots, leftOut } = readBots(game, words, flags);
  const plan: Plan = {
    game: name,
    options: withSettings(game, flags),
    bots,
    lineups: lineupsFor(game, name, bots),
    first,
    last,
    maxSteps: flags.maxSteps,
    reactionMs: flags.reaction,
    timeoutMs: flags.timeout,
    text: flags.text,
    retries: flags.retries,
  };
  using db = flags.record ? await openDatabase(flags, "write") : undefined;
  if (db) {
    const source = isBuiltIn(game) ? game.id : name;
    const identities = await Promise.all(plan.bots.map((bot) => botIdentity(bot, source)));
    plan.record = { db: db.path, identities: identities.map((one) => withFlags(one, plan)) };
  }
  const secret = db && flags.hidden ? new BatchSecret(db, game.id, plan) : undefined;
  if (flags.hidden) plan.secret = secret?.open(part !== undefined) ?? newSecret();
  if (part) {
    [plan.first, plan.last] = seedsOfPart(first, last, part);
    if (plan.first > plan.last) return printEmptyPart(flags, game, part);
  }

  await applyLimits(plan, flags);
  catchInterrupts();
  const jobs = flags.jobs ?? navigator.hardwareConcurrency;
  leftOut.push(...await admitToBatch(game, plan, jobs, db));
  const faults = new Faults(flags, plan, leftOut);
  const report = hasSeats(game)
    ? new Tournament(plan, faults)
    : new Comparison(flags, plan, faults);
  let seedsDone = 0;
  let reused = 0;

  /** Plays the batch and adds the results to the report. With `--output`, yields them as CSV. */
  async function* play(): AsyncGenerator<string> {
    using progress = new GameProgress((plan.last - plan.first + 1) * plan.lineups.length);
    plan.counter = progress.counter;
    yield BOM + csv([report.columns]);
    for await (const chunk of playBatch(plan, jobs, interrupted)) {
      for (const results of chunk) {
        report.add(results);
        results.forEach((result, i) => {
          faults.add(result, plan.lineups[i]);
          if (result.reused) reused++;
        });
      }
      seedsDone += chunk.length;
      progress.update();
      if (!flags.output) continue;
      yield csv(
        chunk.flatMap((games) => games.map((result, i) => report.row(result, plan.lineups[i]))),
      );
    }
  }

  if (flags.output) await writeResult(flags, play());
  else await Array.fromAsync(play());
  if (interrupted.aborted) {
    const next = db ? "The same command continues from there." : "--record would have kept them.";
    return printNote(`Interrupted after ${formatCount(seedsDone, "seed")}. ${next}`);
  }
  if (!part) secret?.finish();
  if (reused) printNote(`${formatNumber(reused)} of these games were in the database already.`);
  printReport(flags, game, plan, report, faults);
}
