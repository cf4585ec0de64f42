import type { GameResult, Plan } from "../../../bench/eval/plan.ts";
import { Mean, rankByMean, ScoreStats } from "../../../replays/reports/statistics.ts";
import { ink } from "../../../games/core/frame.ts";
import type { Cell } from "../../../replays/reports/csv.ts";
import { formatNumber } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { rankingLines } from "../../terminal/ranking.ts";
import { table } from "../../terminal/table.ts";
import type { EvalFlags } from "../eval.ts";
import type { Faults } from "./faults.ts";
import { byCount, endingLines, type Report } from "./report.ts";
import { commandLines, viewCommand } from "./view-command.ts";

const BAR_WIDTH = 40;
/** With more bots than this, a histogram for each would bury the ranking. */
const MAX_DETAILED_BOTS = 5;

/** The `eval` report for a single-player game, where every bot plays the same seeds. */
export class Comparison implements Report {
  readonly columns = ["bot", "seed", "score", "ending", "steps", "session"];
  readonly #tallies: ScoreStats<GameResult>[];
  /** For each bot after the first, the mean of its score minus the first bot's on the same seed. */
  readonly #differences: Mean[];
  readonly #names: string[];

  constructor(readonly flags: EvalFlags, readonly plan: Plan, readonly faults: Faults) {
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
    const ranks = new Map(this.#ranking().map(({ bot, rank }) => [bot, rank]));
    const bots = this.#tallies.map((tally, bot) => {
      const [best, worst] = [tally.best!, tally.worst!].map((result) => (
        { seed: result.seed, score: result.score, command: this.#viewCommand(bot, result) }
      ));
      const { mean, interval, median, endings } = tally;
      const rank = ranks.get(bot);
      const counts = { endings: byCount(endings), ...this.faults.slipsJson(bot) };
      return { name: names[bot], rank, mean, interval, median, ...counts, best, worst };
    });
    const differences = this.#differences.map(({ mean, interval }, i) => (
      { name: names[i + 1], minus: names[0], mean, interval }
    ));
    return { bots, differences };
  }

  lines(): string[] {
    const names = this.#names;
    const { forfeits } = this.faults;
    const hasForfeits = forfeits.some((count) => count > 0);
    const ranking = this.#ranking();
    const ranked = ranking.map(({ bot, rank }) => {
      const { mean, interval, median } = this.#tallies[bot];
      const figures = [formatNumber(mean, 2), range(interval), formatNumber(median, 2)];
      return [rank, names[bot], ...figures, ...hasForfeits ? [formatNumber(forfeits[bot])] : []];
    });
    const headings = [">Rank", "Bot", ">Mean", "95% interval", ">Median"];
    const differences = ranking.filter(({ bot }) => bot > 0).map(({ bot }) => {
      const { mean, interval } = this.#differences[bot - 1];
      const figures = `${formatNumber(mean, 2)} (95% interval ${range(interval)})`;
      return escapeControls(`${names[bot]} minus ${names[0]}: ${figures}`);
    });
    return [
      ...rankingLines(hasForfeits ? [...headings, ">Forfeits"] : headings, ranked),
      ...differences.length ? ["", ink("bold", "Paired difference, seed by seed")] : [],
      ...differences,
      ...names.length > MAX_DETAILED_BOTS
        ? ["", "--json has each bot's endings, and commands that show its best and worst games."]
        : ranking.flatMap(({ bot }) => this.#details(bot)),
    ];
  }

  #ranking(): { bot: number; rank: number }[] {
    return rankByMean(this.#tallies.map(({ mean }) => mean));
  }

  #details(bot: number): string[] {
    const { endings, histogram, best, worst } = this.#tallies[bot];
    return [
      "",
      ink("bold", escapeControls(this.#names[bot])),
      ...endingLines(endings, "with the score so far"),
      ...chart(histogram).map((line) => `  ${line}`),
      ...commandLines(`  Best, ${best!.score}: `, this.#viewCommand(bot, best!)),
      ...commandLines(`  Worst, ${worst!.score}: `, this.#viewCommand(bot, worst!)),
    ];
  }

  #viewCommand(bot: number, result: GameResult): string {
    return viewCommand(this.flags, this.plan, [bot], result);
  }
}

function chart(histogram: ScoreStats<GameResult>["histogram"]): string[] {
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
