import type { GameResult, Plan } from "../../../bench/eval/plan.ts";
import { type BotRecord, CrossTable } from "../../../replays/reports/tournament.ts";
import { ink } from "../../../games/core/frame.ts";
import type { Cell } from "../../../replays/reports/csv.ts";
import { formatNumber } from "../../../replays/reports/numbers.ts";
import { crossTableLines, type PairResult, rankingLines } from "../../terminal/ranking.ts";
import type { Faults } from "./faults.ts";
import { byCount, endingLines, type Report } from "./report.ts";

/** The `eval` report for a game with seats, in which the bots play each other. */
export class Tournament implements Report {
  readonly columns: string[];
  readonly #table: CrossTable;
  readonly #names: string[];

  constructor({ bots, lineups }: Plan, readonly faults: Faults) {
    const perSeat = (name: string): string[] => lineups[0].map((_, seat) => `${name}_${seat}`);
    this.columns = ["seed", ...perSeat("bot"), ...perSeat("score"), "ending", "steps", "session"];
    this.#table = new CrossTable(bots.length, lineups);
    this.#names = bots.map(({ name }) => name);
  }

  row({ seed, scores, ending, steps, session }: GameResult, lineup: number[]): Cell[] {
    const bots = lineup.map((bot) => this.#names[bot]);
    return [seed, ...bots, ...scores ?? bots.map(() => null), ending, steps, session ?? null];
  }

  add(results: GameResult[]): void {
    this.#table.add(results);
  }

  json(): Record<string, unknown> {
    const { ranking, overall, against, endings } = this.#table;
    const names = this.#names;
    return {
      games: endings.values().reduce((sum, count) => sum + count),
      ranking: ranking.map(({ bot, rank }) => ({
        rank,
        name: names[bot],
        ...recordJson(overall[bot]),
        ...this.faults.slipsJson(bot),
      })),
      pairs: against.flatMap((row, a) =>
        row.flatMap((record, b) =>
          a === b ? [] : { name: names[a], against: names[b], ...recordJson(record) }
        )
      ),
      endings: byCount(endings),
    };
  }

  lines(): string[] {
    const { ranking, overall, against, endings } = this.#table;
    const names = this.#names;
    const ranked = ranking.map(({ bot, rank }) => {
      const { share, wins, draws, losses, forfeits } = overall[bot];
      const counts = [wins, draws, losses, forfeits].map((count) => formatNumber(count));
      return [rank, names[bot], `${percent(share)}%`, range(overall[bot]), ...counts];
    });
    const pair = (a: number, b: number): PairResult => {
      const { share: mean, interval } = against[ranking[a].bot][ranking[b].bot];
      return { mean, interval };
    };
    return [
      ...rankingLines(
        [">Rank", "Bot", ">Points", "95% interval", ">Won", ">Drawn", ">Lost", ">Forfeits"],
        ranked,
      ),
      "",
      ...crossTableLines(ranking.map(({ bot }) => names[bot]), pair),
      "",
      ink("bold", "Endings"),
      ...endingLines(endings, "and counted as draws"),
    ];
  }
}

function recordJson(
  { share, interval, wins, draws, losses, forfeits }: BotRecord,
): Record<string, unknown> {
  return { mean: share, interval, wins, draws, losses, forfeits };
}

function percent(share: number): string {
  return formatNumber(100 * share, 1);
}

function range({ interval }: BotRecord): string {
  return interval.map(percent).join(" to ");
}
