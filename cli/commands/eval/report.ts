// What the two reports of `eval` have in common.

import type { Plan, Result } from "../../../bench/eval/plan.ts";
import type { Game } from "../../../games/core/game.ts";
import type { Cell } from "../../../replays/reports/csv.ts";
import { counted, figure } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { STEP_CAP } from "../../../replays/session/log.ts";
import { note, print, printJson } from "../../process/output.ts";
import type { EvalFlags } from "../eval.ts";

const OPEN_SEEDS = "A bot can recognise these seeds. To judge someone else's bot, add --hidden.";

/** Gathers a batch's results, and words them. */
export interface Report {
  /** The headings of the CSV. */
  readonly columns: string[];
  /** The CSV's row for one lineup's game. */
  row(result: Result, lineup: number[]): Cell[];
  /** Takes each lineup's game on one seed. */
  add(results: Result[]): void;
  json(): Record<string, unknown>;
  lines(): string[];
}

export function printReport(flags: EvalFlags, game: Game, plan: Plan, report: Report): void {
  const { first, last, maxSteps, reactionMs, options } = plan;
  const games = last - first + 1;
  const couldCheat = !flags.hidden && plan.bots.some(({ command }) => command);
  if (flags.json) {
    if (couldCheat) note(OPEN_SEEDS);
    const seeds = flags.hidden ? null : [first, last];
    const setup = { game: game.id, options, seeds, games, maxSteps, reactionMs };
    return printJson({ ...setup, ...report.json() });
  }
  const seeds = flags.hidden ? counted(games, "hidden seed") : `seeds ${first}..${last}`;
  const title = escapeControls([game.id, ...flags.set ?? []].join(" "));
  print(
    `${title}, ${seeds}, at most ${counted(maxSteps, "step")}, reaction time ${reactionMs} ms`,
    "",
    ...report.lines(),
  );
  if (couldCheat) print("", OPEN_SEEDS);
}

/** The commonest first. */
export function byCount(endings: Map<string, number>): Record<string, number> {
  return Object.fromEntries([...endings].sort(([, a], [, b]) => b - a));
}

/** A line for each ending. `capped` says what became of the games at the step cap. */
export function endingLines(endings: Map<string, number>, capped: string): string[] {
  const games = endings.values().reduce((sum, count) => sum + count);
  return Object.entries(byCount(endings)).map(([ending, count]) => {
    const remark = ending === STEP_CAP ? `, stopped at --max-steps ${capped}` : "";
    return `  ${escapeControls(ending)}: ${figure(count)} (${
      figure(100 * count / games, 2)
    }%)${remark}`;
  });
}
