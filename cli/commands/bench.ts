import { cpus } from "node:os";
import { loadGame } from "../../bench/load-game.ts";
import { baselineRate } from "../../bench/speed/baseline.ts";
import { type Case, CASES, median, timeRound, Workload } from "../../bench/speed/workload.ts";
import { formatCount, formatNumber } from "../../replays/reports/numbers.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { GAME_ARGUMENT, json, noWorkLimit, set } from "../flags/shared.ts";
import { withSettings } from "../lookup/games.ts";
import { catchInterrupts, interrupted } from "../process/interrupt.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { table } from "../terminal/table.ts";

const ROUNDS = 5;
const ROUND_MS = 200;

const FLAGS = {
  set,
  baseline: toggle("--baseline", "compare with flappy's tick written in C (needs cc)"),
  workLimit: noWorkLimit,
  db: flag("--db <file>", "not used: bench records to a temporary file").hidden(),
  json,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [GAME_ARGUMENT],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name: string): Promise<void> {
  const game = await loadGame(name);
  const options = withSettings(game, flags);
  if (!flags.json) printNote(`Timing ${game.id}: a warm-up, then ${ROUNDS} rounds of each case...`);
  catchInterrupts();
  using workload = await Workload.prepare(game, options);
  const rates: Record<Case, number[]> = {
    rules: [],
    simulate: [],
    record: [],
    verify: [],
    render: [],
  };
  const baselines: number[] = [];
  // The cases are interleaved, so that a brief load on the machine affects at most one round of
  // each.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const name of CASES) {
      const rate = timeRound(workload, name, ROUND_MS);
      if (round > 0) rates[name].push(rate);
      await new Promise((resolve) => setTimeout(resolve));
      if (interrupted.aborted) return;
    }
    if (flags.baseline && round % 2 === 1) baselines.push(baselineRate());
  }
  const baseline = flags.baseline ? median(baselines) : undefined;
  const [rules, simulate, record, verify, render] = CASES.map((name) => {
    const perSecond = median(rates[name]);
    const spread = (Math.max(...rates[name]) - Math.min(...rates[name])) / perSecond;
    return { perSecond, spread };
  });
  const { bytesPerStep, bytesPerFrame, games, bot, unit } = workload;
  const cpu = cpus()[0]?.model.trim() ?? Deno.build.arch;
  const cores = formatCount(navigator.hardwareConcurrency, "core");
  const machine = `${cpu}, ${cores}, ${Deno.build.os}, Deno ${Deno.version.deno}`;
  if (flags.json) {
    return printJson({
      game: game.id,
      rules,
      simulate,
      record: { ...record, bytesPerStep },
      verify,
      render: { ...render, bytesPerFrame },
      baseline: baseline && { perSecond: baseline },
      machine,
    });
  }
  const remarks = [
    "the game alone, with no session",
    "in memory, set-up included",
    `${formatNumber(bytesPerStep, 1)} bytes a ${unit} on disk`,
    "from that file",
    `${formatNumber(bytesPerFrame)} bytes a frame`,
  ];
  print(...table(
    ["Case", `>${unit}s/s`, `>ns a ${unit}`, ">Spread", ...baseline ? [">Of C"] : [], ""],
    [rules, simulate, record, verify, render].map(({ perSecond, spread }, i) => [
      CASES[i],
      formatNumber(perSecond),
      formatNumber(1e9 / perSecond, 1),
      `${formatNumber(100 * spread)}%`,
      ...baseline
        ? [`1/${formatNumber(baseline / perSecond, baseline / perSecond < 10 ? 1 : 0)}`]
        : [],
      remarks[i],
    ]),
  ));
  print(
    "",
    ...baseline ? [`C baseline: ${formatNumber(baseline)} flappy ticks/s`] : [],
    `Median of ${ROUNDS} rounds on ${formatCount(games.length, "game")} by the bot "${bot}". ` +
      "Spread: fastest - slowest.",
    `Machine: ${machine}`,
  );
}
