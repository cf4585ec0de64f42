import { InputError, quote } from "../../games/core/errors.ts";
import { ink } from "../../games/core/frame.ts";
import type { Cell } from "../../replays/reports/csv.ts";
import { formatCount, formatNumber } from "../../replays/reports/numbers.ts";
import { describeCounted, describeMissing } from "../../replays/reports/stats.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { type Distribution, statsOf } from "../../replays/store/boards/stats.ts";
import { areContests } from "../../replays/store/club/challenges.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { repeated } from "../flags/parsers.ts";
import { db, GAME_ARGUMENT, json } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { FILTER_FLAGS, filterOf } from "../lookup/filters.ts";
import { namedGame } from "../lookup/games.ts";
import { print, printJson, printNote } from "../process/output.ts";
import { table } from "../terminal/table.ts";

const BAR_COLUMNS = 30;

const FLAGS = {
  by: flag("--by <field>", "the checkpoint field to chart the ends by, such as mileage"),
  all: toggle("--all", "count bots' games and branches too"),
  challenge: flag("--challenge <name>", "only this challenge's games; repeatable", repeated),
  ...FILTER_FLAGS,
  player: flag("--player <name>", "only this player's games"),
  db,
  json,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [GAME_ARGUMENT],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name: string): Promise<void> {
  using db = await openDatabase(flags, "read");
  const game = await namedGame(db, name);
  const { by, player } = flags;
  const filter = await filterOf(db, flags, game);
  // A contest has only bots' games.
  const all = flags.all || areContests(filter.challenges ?? []);
  const stats = statsOf(db, game, { ...filter, all, by, player });
  const { finished, unfinished, rules, endings, scores, fields, ends, seats } = stats;
  if (by !== undefined && finished > 0 && stats.by === null) {
    const known = fields.join(", ") || "none";
    throw new InputError(`--by: the checkpoints have no ${quote(by)}; they have ${known}`);
  }
  if (flags.json) return printJson(stats);
  const versions = rules.length > 1 ? `, under the rules versions ${rules.join(", ")}` : "";
  const games = formatCount(finished, "finished game");
  print(`${games} of ${game.id}${versions}; ${formatNumber(unfinished)} unfinished.`);
  const [counted, bots] = describeCounted(stats, all);
  printNote(counted, all ? bots : `${bots} --all counts them.`);
  if (!scores) return;
  if (seats) {
    const rows = endings.map(({ ending, count }) => ({ cells: [ending], count }));
    const results = seats.map(({ wins, draws, losses }, seat) => [seat, wins, draws, losses]);
    print("", ...chart(["Ending"], rows));
    print("", ...table([">Seat", ">Wins", ">Draws", ">Losses"], results));
  } else {
    const rows = endings.map(({ ending, count, meanScore }) => ({
      cells: [ending, formatScore(meanScore)],
      count,
    }));
    print("", ...chart(["Ending", ">Mean score"], rows), "", ...histogram("Score", scores));
  }
  if (!ends) return;
  print("", ...histogram(`Last ${stats.by}`, ends));
  const caveat = describeMissing(stats, ends);
  if (caveat) printNote(escapeControls(caveat));
}

function formatScore(value: number): string {
  return formatNumber(value, Number.isInteger(value) ? 0 : 1);
}

function histogram(title: string, { min, median, mean, max, bins }: Distribution): string[] {
  const summary = Object.entries({ least: min, median, mean, most: max })
    .map(([word, value]) => `${word} ${formatScore(value)}`).join(", ");
  const rows = bins.map(({ from, to, count }) => ({ cells: [from, to], count }));
  return [escapeControls(`${title}: ${summary}`), ...chart([">From", ">Below"], rows)];
}

/** Formats a table with a count, a percentage and a bar for each row. */
function chart(headings: string[], rows: { cells: Cell[]; count: number }[]): string[] {
  const counts = rows.map(({ count }) => count);
  const total = counts.reduce((sum, count) => sum + count);
  const most = Math.max(...counts);
  const [top, ...lines] = table(
    [...headings, ">Games", ">Share"],
    rows.map((
      { cells, count },
    ) => [...cells, formatNumber(count), `${formatNumber(100 * count / total)}%`]),
  );
  const bar = (count: number): string =>
    count ? `  ${ink("cyan", "█".repeat(Math.ceil(BAR_COLUMNS * count / most)))}` : "";
  return [top, ...lines.map((line, i) => line + bar(counts[i]))];
}
