import { extname } from "node:path";
import { Argument } from "commander";
import { playBatch } from "../../bench/eval/batch.ts";
import { newSecret } from "../../bench/eval/hidden.ts";
import { botIdentity, withFlags } from "../../bench/eval/identity.ts";
import type { Plan } from "../../bench/eval/plan.ts";
import { loadGame, MODULE } from "../../bench/load-game.ts";
import { builtInGame } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import { hasSeats } from "../../games/core/game.ts";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { BOM, csv } from "../../replays/reports/csv.ts";
import { formatCount, formatNumber } from "../../replays/reports/numbers.ts";
import { digest } from "../../replays/session/digest.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import { deleteSecret, getOrStoreSecret } from "../../replays/store/sessions/batches.ts";
import { retries, text } from "../flags/agent.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { seeds, wholeNumber } from "../flags/parsers.ts";
import {
  BOT_FLAGS,
  BOT_KINDS,
  db,
  GAME_ARGUMENT,
  json,
  maxStepsFlag,
  noWorkLimit,
  outputFlag,
  set,
} from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { withSettings } from "../lookup/games.ts";
import { commandLine } from "../process/command-line.ts";
import { writeResult } from "../process/files.ts";
import { catchInterrupts, interrupted } from "../process/interrupt.ts";
import { printNote } from "../process/output.ts";
import { Progress } from "../terminal/progress.ts";
import { admitToBatch, lineupsFor, readBots } from "./eval/bots.ts";
import { Comparison } from "./eval/comparison.ts";
import { Faults } from "./eval/faults.ts";
import { printReport } from "./eval/report.ts";
import { Tournament } from "./eval/tournament.ts";

/**
 * Finds the game among the values of `--bot`, or throws. `--bot` consumes every following word, so
 * in `--bot best flappy` the game ends up among the bots.
 */
function splitGameFromBots(words: string[]): [game: string, bots: string[]] {
  const index = words.findLastIndex((word) => builtInGame(word.toLowerCase()));
  if (index > 0) return [words[index], words.toSpliced(index, 1)];
  // Never guess that a module is the game: if it were a bot, it would run outside the sandbox.
  const last = words.at(-1)!;
  const example = words.length > 1 && MODULE.test(last)
    ? `If ${last} is the game: ${commandLine("eval", last, "--bot", ...words.slice(0, -1))}`
    : `For example: ${commandLine("eval", "fury", "--bot", "random", "best")}`;
  throw new InputError(`name the game before --bot. ${example}`);
}

const FLAGS = {
  bot: flag<string[]>("--bot <bot...>", `${BOT_KINDS}; repeatable`).required(),
  seeds: flag("--seeds <a..b>", "the seeds to play", seeds).default([1, 100], "1..100"),
  hidden: toggle("--hidden", "play that many fresh, secret seeds instead"),
  set,
  jobs: flag("--jobs <n>", "games at once (default: the number of cores)", wholeNumber(1, 256)),
  maxSteps: maxStepsFlag("give up on a game after this many steps").default(DEFAULT_MAX_STEPS),
  ...BOT_FLAGS,
  text,
  retries,
  record: toggle("--record", "store each game, and skip those already stored"),
  output: outputFlag("write every game's result to a CSV file"),
  workLimit: noWorkLimit,
  db,
  json,
};
export type EvalFlags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("[game]", GAME_ARGUMENT.description)],
  flags: FLAGS,
  hint: "For example: reprise eval fury --bot random best",
  run,
});

async function run(flags: EvalFlags, given?: string): Promise<void> {
  const [name, words] = given === undefined ? splitGameFromBots(flags.bot) : [given, flags.bot];
  if (flags.output === "-") throw new InputError("--output needs a file, as the report goes here");
  if (extname(flags.output ?? "").toLowerCase() === ".json") {
    throw new InputError("--output writes CSV; --json prints the report as JSON");
  }
  const game = await loadGame(name);
  const [first, last] = flags.seeds;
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
  const batch = digest(game.id, plan.options, plan.record?.identities, first, last);
  if (flags.hidden) plan.secret = db ? getOrStoreSecret(db, batch, newSecret()) : newSecret();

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
    using progress = new Progress(last - first + 1, "seeds");
    progress.show(0);
    progress.logIfRedirected();
    yield BOM + csv([report.columns]);
    for await (const chunk of playBatch(plan, jobs, interrupted)) {
      for (const results of chunk) {
        report.add(results);
        results.forEach((result, i) => {
          faults.add(result, plan.lineups[i]);
          if (result.reused) reused++;
        });
      }
      progress.show(seedsDone += chunk.length);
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
  if (db && flags.hidden) deleteSecret(db, batch);
  if (reused) printNote(`${formatNumber(reused)} of these games were in the database already.`);
  printReport(flags, game, plan, report, faults);
}
