// The interface and helpers shared by the two `eval` reports, `Comparison` and `Tournament`.

import type { GameResult, Plan } from "../../../bench/eval/plan.ts";
import { wrap } from "../../../games/core/frame.ts";
import type { Game } from "../../../games/core/game.ts";
import type { Cell } from "../../../replays/reports/csv.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { widthOf } from "../../../replays/screen/cells.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { STEP_CAP } from "../../../replays/session/log.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import { REPORT_COLUMNS } from "../../terminal/ranking.ts";
import type { EvalFlags } from "../eval.ts";
import type { Faults } from "./faults.ts";
import { onlyAPart } from "./part.ts";

const PUBLIC_SEEDS_WARNING =
  "A bot can recognise these seeds. To judge someone else's bot, add --hidden.";

/** Collects a batch's results, and formats them as CSV, JSON or text. */
export interface Report {
  /** The headings of the CSV. */
  readonly columns: string[];
  /** Returns the CSV row for one result. */
  row(result: GameResult, lineup: number[]): Cell[];
  /** Adds the results for one seed, in the order of the plan's lineups. */
  add(results: GameResult[]): void;
  json(): Record<string, unknown>;
  lines(): string[];
}

export function printReport(
  flags: EvalFlags,
  game: Game,
  plan: Plan,
  report: Report,
  faults: Faults,
): void {
  const { first, last, maxSteps, reactionMs, options } = plan;
  const games = last - first + 1;
  const couldCheat = !flags.hidden && plan.bots.some(({ command }) => command);
  if (flags.json) {
    if (couldCheat) printNote(PUBLIC_SEEDS_WARNING);
    const seeds = flags.hidden ? null : [first, last];
    const setup = { game: game.id, options, seeds, games, maxSteps, reactionMs, part: flags.part };
    return printJson({ ...setup, ...report.json(), ...faults.json() });
  }
  const seeds = flags.hidden ? formatCount(games, "hidden seed") : `seeds ${first}..${last}`;
  const title = escapeControls([game.id, ...flags.set ?? []].join(" "));
  const lines = [
    `${title}, ${seeds}, at most ${formatCount(maxSteps, "step")}, reaction time ${reactionMs} ms`,
    "",
    ...report.lines(),
    ...faults.lines(),
    ...couldCheat ? ["", PUBLIC_SEEDS_WARNING] : [],
    ...flags.part ? ["", ...onlyAPart(flags, flags.part)] : [],
  ];
  // A command is too wide only on Windows, and wrapping it would spoil it for pasting.
  const isWhole = (line: string): boolean =>
    widthOf(line) <= REPORT_COLUMNS || /^ +(Best|Worst|See it)\b.*: (reprise|deno) /.test(line);
  for (const line of lines) {
    const parts = isWhole(line) ? [line] : wrap(line, REPORT_COLUMNS - 2);
    print(...parts.map((part, i) => i === 0 ? part : `  ${part}`));
  }
}

/** Returns the endings with their counts, most common first. */
export function byCount(endings: Map<string, number>): Record<string, number> {
  return Object.fromEntries([...endings].sort(([, a], [, b]) => b - a));
}

/** Returns a line for each ending. `capped` says how games that hit the step cap were scored. */
export function endingLines(endings: Map<string, number>, capped: string): string[] {
  const games = endings.values().reduce((sum, count) => sum + count);
  return Object.entries(byCount(endings)).map(([ending, count]) => {
    const remark = ending === STEP_CAP ? `, stopped at --max-steps ${capped}` : "";
    const percent = formatNumber(100 * count / games, 2);
    return `  ${escapeControls(ending)}: ${formatNumber(count)} (${percent}%)${remark}`;
  });
}
