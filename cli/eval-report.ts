import type { Plan, Result } from "../bench/eval/plan.ts";
import type { Mean, Tally } from "../bench/eval/statistics.ts";
import { modulesOf } from "../bench/load-game.ts";
import { ink } from "../games/frame.ts";
import type { Game } from "../games/game.ts";
import { shortId } from "../replays/log.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../replays/play/defaults.ts";
import { STEP_CAP } from "../replays/play/loop.ts";
import { inert } from "../replays/screen/inert.ts";
import { commandLine, sessionCommand } from "./command-line.ts";
import type { Flags } from "./flags.ts";
import { counted, figure, note, print, printJson } from "./output.ts";
import { table } from "./table.ts";

const BAR_WIDTH = 40;
const OPEN_SEEDS = "A bot can recognise these seeds. To judge someone else's bot, add --hidden.";

/** `differences[i]` is bot i + 1's score less the first bot's, seed by seed. */
export function reportBatch(
  flags: Flags,
  game: Game,
  plan: Plan,
  tallies: Tally[],
  differences: Mean[],
): void {
  const { first, last, maxSteps, reactionMs, options } = plan;
  const bots = tallies.map((tally, i) => {
    const { name } = plan.bots[i];
    const [best, worst] = [tally.best!, tally.worst!].map((result) => (
      { seed: result.seed, score: result.score, command: showing(flags, plan, name, result) }
    ));
    const { mean, interval, median } = tally;
    const endings = Object.fromEntries([...tally.endings].sort(([, a], [, b]) => b - a));
    return { name, mean, interval, median, endings, best, worst };
  });
  const pairs = differences.map(({ mean, interval }, i) => (
    { name: bots[i + 1].name, minus: bots[0].name, mean, interval }
  ));
  const games = last - first + 1;
  const couldCheat = !flags.hidden && plan.bots.some(({ command }) => command);
  if (flags.json) {
    if (couldCheat) note(OPEN_SEEDS);
    const seeds = flags.hidden ? null : [first, last];
    const setup = { game: game.id, options, seeds, games, maxSteps, reactionMs };
    return printJson({ ...setup, bots, differences: pairs });
  }

  const seeds = flags.hidden ? counted(games, "hidden seed") : `seeds ${first}..${last}`;
  const title = inert([game.id, ...flags.set ?? []].join(" "));
  print(
    `${title}, ${seeds}, at most ${counted(maxSteps, "step")}, reaction time ${reactionMs} ms`,
    "",
    ...table(
      ["Bot", ">Mean", "95% interval", ">Median"],
      bots.map((
        { name, mean, interval, median },
      ) => [name, figure(mean, 2), range(interval), figure(median, 2)]),
    ),
  );
  if (pairs.length) print("", ink("bold", "Paired difference, seed by seed"));
  for (const { name, minus, mean, interval } of pairs) {
    print(inert(`${name} minus ${minus}: ${figure(mean, 2)} (95% interval ${range(interval)})`));
  }
  for (const [i, { name, endings, best, worst }] of bots.entries()) {
    print("", ink("bold", inert(name)));
    for (const [ending, count] of Object.entries(endings)) {
      const remark = ending === STEP_CAP ? ", stopped at --max-steps with the score so far" : "";
      print(`  ${inert(ending)}: ${figure(count)} (${figure(100 * count / games, 2)}%)${remark}`);
    }
    const { histogram } = tallies[i];
    const most = Math.max(...histogram.map(({ count }) => count));
    const bars = histogram.map(({ from, to, count }) => [
      to === undefined ? from : `${from} to <${to}`,
      figure(count),
      "█".repeat(Math.ceil(BAR_WIDTH * count / most)),
    ]);
    print(
      ...table([">Score", ">Games", ""], bars).map((line) => `  ${line}`),
      inert(`  Best, ${best.score}: ${best.command}`),
      inert(`  Worst, ${worst.score}: ${worst.command}`),
    );
  }
  if (couldCheat) print("", OPEN_SEEDS);
}

function range(interval: [number, number] | null): string {
  return interval?.map((end) => figure(end, 2)).join(" to ") ?? "none for one game";
}

/** The command that shows one game of the batch. */
function showing(flags: Flags, plan: Plan, bot: string, result: Result): string {
  if (result.session) {
    return sessionCommand(
      { ...flags, game: modulesOf(plan.game) },
      "replay",
      shortId(result.session),
    );
  }
  return commandLine(
    // Unlike a game's own command, `play` reads no settings file.
    ...["play", plan.game],
    ...["--bot", bot, "--seed", result.seed],
    ...(flags.set ?? []).flatMap((setting) => ["--set", setting]),
    ...(flags.allow ?? []).flatMap((permission) => ["--allow", permission]),
    ...result.ending === STEP_CAP ? ["--max-steps", plan.maxSteps] : [],
    ...plan.reactionMs === DEFAULT_REACTION_MS ? [] : ["--reaction", plan.reactionMs],
    ...plan.timeoutMs === DEFAULT_TIMEOUT_MS ? [] : ["--timeout", plan.timeoutMs],
  );
}
