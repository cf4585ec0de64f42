import type { GameResult, Plan } from "../../../bench/eval/plan.ts";
import { Mean, ScoreStats } from "../../../bench/eval/statistics.ts";
import { modulesOf } from "../../../bench/load-game.ts";
import { ink } from "../../../games/core/frame.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../../replays/play/defaults.ts";
import type { Cell } from "../../../replays/reports/csv.ts";
import { formatNumber } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { shortId, STEP_CAP } from "../../../replays/session/log.ts";
import { commandLine, sessionCommand } from "../../process/command-line.ts";
import { table } from "../../terminal/table.ts";
import type { EvalFlags } from "../eval.ts";
import { byCount, endingLines, type Report } from "./report.ts";

const BAR_WIDTH = 40;

/** The `eval` report for a single-player game, where every bot plays the same seeds. */
export class Comparison implements Report {
  readonly columns = ["bot", "seed", "score", "ending", "steps", "session"];
  readonly #tallies: ScoreStats[];
  /** For each bot after the first, the mean of its score minus the first bot's on the same seed. */
  readonly #differences: Mean[];
  readonly #names: string[];

  constructor(readonly flags: EvalFlags, readonly plan: Plan) {
    this.#tallies = plan.bots.map(() => new ScoreStats());
    this.#differences = plan.bots.slice(1).map(() => new Mean());
    this.#names = plan.bots.map(({ name }) => name);
  }

  row({ seed, score, ending, steps, session }: GameResult, [bot]: number[]): Cell[] {
    return [this.#names[bot], seed, score, ending, steps, session ?? null];
  }

  add(results: GameResult[]): void {
    results.forEach((result, bot) => {
      this.#tallies[bot].record(result);
      if (bot > 0) this.#differences[bot - 1].add(result.score - results[0].score);
    });
  }

  json(): Record<string, unknown> {
    const names = this.#names;
    const bots = this.#tallies.map((tally, bot) => {
      const [best, worst] = [tally.best!, tally.worst!].map((result) => (
        { seed: result.seed, score: result.score, command: this.#viewCommand(bot, result) }
      ));
      const { mean, interval, median, endings } = tally;
      return { name: names[bot], mean, interval, median, endings: byCount(endings), best, worst };
    });
    const differences = this.#differences.map(({ mean, interval }, i) => (
      { name: names[i + 1], minus: names[0], mean, interval }
    ));
    return { bots, differences };
  }

  lines(): string[] {
    const names = this.#names;
    const means = this.#tallies.map(({ mean, interval, median }, bot) => {
      return [names[bot], formatNumber(mean, 2), range(interval), formatNumber(median, 2)];
    });
    const differences = this.#differences.map(({ mean, interval }, i) =>
      escapeControls(
        `${names[i + 1]} minus ${names[0]}: ${formatNumber(mean, 2)} (95% interval ${
          range(interval)
        })`,
      )
    );
    return [
      ...table(["Bot", ">Mean", "95% interval", ">Median"], means),
      ...differences.length ? ["", ink("bold", "Paired difference, seed by seed")] : [],
      ...differences,
      ...this.#tallies.flatMap(({ endings, histogram, best, worst }, bot) => [
        "",
        ink("bold", escapeControls(names[bot])),
        ...endingLines(endings, "with the score so far"),
        ...chart(histogram).map((line) => `  ${line}`),
        escapeControls(`  Best, ${best!.score}: ${this.#viewCommand(bot, best!)}`),
        escapeControls(`  Worst, ${worst!.score}: ${this.#viewCommand(bot, worst!)}`),
      ]),
    ];
  }

  /** Returns the command line that replays one result, or plays it again if it was not stored. */
  #viewCommand(bot: number, result: GameResult): string {
    const { flags, plan } = this;
    if (result.session) {
      return sessionCommand(
        { ...flags, game: modulesOf(plan.game) },
        "replay",
        shortId(result.session),
      );
    }
    return commandLine(
      // Unlike a game's own command, `play` reads no settings file.
      "play",
      plan.game,
      "--bot",
      this.#names[bot],
      "--seed",
      result.seed,
      ...(flags.set ?? []).flatMap((setting) => ["--set", setting]),
      ...(flags.allow ?? []).flatMap((permission) => ["--allow", permission]),
      ...result.ending === STEP_CAP ? ["--max-steps", plan.maxSteps] : [],
      ...plan.reactionMs === DEFAULT_REACTION_MS ? [] : ["--reaction", plan.reactionMs],
      ...plan.timeoutMs === DEFAULT_TIMEOUT_MS ? [] : ["--timeout", plan.timeoutMs],
    );
  }
}

function chart(histogram: ScoreStats["histogram"]): string[] {
  const most = Math.max(...histogram.map(({ count }) => count));
  const bars = histogram.map(({ from, to, count }) => [
    to === undefined ? from : `${from} to <${to}`,
    formatNumber(count),
    "█".repeat(Math.ceil(BAR_WIDTH * count / most)),
  ]);
  return table([">Score", ">Games", ""], bars);
}

function range(interval: [number, number] | null): string {
  return interval?.map((end) => formatNumber(end, 2)).join(" to ") ?? "none for one game";
}
