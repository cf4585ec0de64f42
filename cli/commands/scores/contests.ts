// `scores --challenge` for a contest of bots, or for a season of several.

import process from "node:process";
import { InputError } from "../../../games/core/errors.ts";
import { ink } from "../../../games/core/frame.ts";
import { type Board, boardPieces } from "../../../replays/reports/board.ts";
import {
  contestBoard,
  contestSeasonBoard,
  describeIncomplete,
  rankingCells,
} from "../../../replays/reports/contest.ts";
import { formatCount, formatNumber } from "../../../replays/reports/numbers.ts";
import { describeDeadline } from "../../../replays/reports/times.ts";
import { escapeControls, safeLine } from "../../../replays/screen/escape.ts";
import { foldName } from "../../../replays/session/names.ts";
import type { Challenge } from "../../../replays/store/club/challenges.ts";
import {
  type ContestResults,
  contestResults,
  type SeasonEntry,
} from "../../../replays/store/contests/results.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { outputFile, writeResult } from "../../process/files.ts";
import { hasColour, printNote } from "../../process/output.ts";
import { crossTableLines, rankingLines } from "../../terminal/ranking.ts";
import type { ScoresFlags } from "../scores.ts";

/** A season's table has room for this many contests. An export has them all. */
const MAX_SEASON_COLUMNS = 5;

export async function showContests(
  db: Database,
  flags: ScoresFlags,
  contests: Challenge[],
  format: string,
): Promise<void> {
  const { player, limit, since, until, imported, best } = flags;
  if (since || until || imported === false || best) {
    throw new InputError(
      "a contest's table counts all its games, so it takes no --since, --until, --best or " +
        "--no-imported",
    );
  }
  const results = contests.map((contest) => contestResults(db, contest));
  const isAsked = ({ name }: { name: string }): boolean =>
    player === undefined || foldName(name) === foldName(player);
  const narrowed = <Row extends { name: string }>(board: Board<Row>): Board<Row> => (
    { ...board, rows: board.rows.filter(isAsked).slice(0, limit) }
  );
  const season = contests.length > 1 && narrowed(contestSeasonBoard(contests, results));
  const board = season || narrowed(contestBoard(results[0]));
  const toFile = outputFile(flags) !== undefined;
  const colour = !toFile && hasColour(process.stdout);
  const text = format === "table"
    ? (season ? seasonLines(season) : contestLines(results[0], board.rows))
      .map((line) => `${safeLine(line, colour)}\n`)
    : boardPieces(board, format, toFile);
  if (await writeResult(flags, text)) {
    printNote(`Wrote ${formatCount(board.rows.length, "row")} to ${flags.output}.`);
  }
  const notes = contests.flatMap((contest, i) => [
    ...results[i].leftOut.filter(isAsked).map(({ name, error }) =>
      `${name} is left out of ${contest.name}: ${error ?? "it failed its trial."}`
    ),
    describeIncomplete(contest, results[i]) ?? [],
    contest.open ? describeDeadline(contest) : [],
  ]).flat();
  if (board.rows.length === 0) notes.unshift(`No games${player ? ` by ${player}` : " yet"}.`);
  printNote(...notes.map(escapeControls));
}

/**
 * Returns a contest's ranking and cross table, which fit 80 columns. `shown` are the entries to
 * list. A single one gets its result against each opponent in place of the cross table.
 */
export function contestLines(
  { hasSeats, ranking, against }: ContestResults,
  shown: { name: string }[] = ranking,
): string[] {
  const places = shown.map(({ name }) => ranking.findIndex((entry) => entry.name === name));
  if (places.length === 0) return [];
  const { headings, rows } = rankingCells({ hasSeats, ranking: places.map((i) => ranking[i]) });
  const lines = rankingLines(headings, rows);
  if (!hasSeats) return lines;
  if (places.length === 1) {
    const met = ranking.flatMap(({ rank, name }, b) => {
      const pair = against[places[0]][b];
      return pair ? { rank, name, ...pair } : [];
    });
    const title = ink("bold", "Its results against each opponent");
    const { rows } = rankingCells({ hasSeats, ranking: met });
    return [...lines, "", title, ...rankingLines(headings.with(1, "Against"), rows)];
  }
  const cross = crossTableLines(
    shown.map(({ name }) => name),
    (a, b) => against[places[a]][places[b]],
  );
  return [...lines, "", ...cross];
}

function seasonLines({ rows, parts = [] }: Board<SeasonEntry>): string[] {
  if (rows.length === 0) return [];
  const count = parts.length > MAX_SEASON_COLUMNS ? 0 : parts.length;
  // A long name would widen its column, so it gives way to a number that is explained below.
  const isNumbered = parts.slice(0, count).join("  ").length > 36;
  const names = parts.slice(0, count).map((name, i) => isNumbered ? `(${i + 1})` : name);
  const lines = rankingLines(
    [">Rank", "Bot", ">Score", ">Forfeits", ...names.map((name) => `>${name}`)],
    rows.map(({ rank, name, score, forfeits, scores }) => [
      rank,
      name,
      formatNumber(score, 1),
      formatNumber(forfeits),
      ...scores.slice(0, count).map((one) => one === null ? null : formatNumber(one, 1)),
    ]),
  );
  if (count === 0) return [...lines, "", "--format csv has a column for each contest."];
  if (!isNumbered) return lines;
  return [...lines, "", ...parts.map((name, i) => escapeControls(`${names[i]} ${name}`))];
}
