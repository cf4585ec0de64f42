import process from "node:process";
import { builtInGame } from "../../games/catalog.ts";
import { changedOptions } from "../../games/options.ts";
import { toJson } from "../../replays/formats/json.ts";
import { shortId } from "../../replays/log.ts";
import { isCalled } from "../../replays/names.ts";
import { inert, safeLine } from "../../replays/screen/inert.ts";
import type { Database } from "../../replays/store/database.ts";
import { UNRANKED } from "../../replays/store/ranking.ts";
import { type HighScore, highScores, leftOut, standings } from "../../replays/store/scores.ts";
import { boardText, columnsOf, heading } from "../board.ts";
import { commandLine } from "../command-line.ts";
import { formatOf, outputFile, writeResult } from "../files.ts";
import type { Flags } from "../flags.ts";
import { namedGame, openDatabase } from "../open.ts";
import { counted, figure, hasColour, localTime, note } from "../output.ts";
import { type Cell, table } from "../table.ts";

const EXTENSIONS = { ".csv": "csv", ".json": "json", ".txt": "table" };
const SCREEN_ROWS = 20;
const NUMBERS = ["rank", "score", "battles", "wins", "best"];

type Row = Record<string, unknown>;

export async function run(flags: Flags, name: string): Promise<void> {
  const format = flags.json ? "json" : formatOf(flags, EXTENSIONS, "table");
  using db = await openDatabase(flags, "read");
  const { id: game, league: ownLeague } = await namedGame(db, name);
  const league = flags.all ? undefined : ownLeague;
  const toFile = outputFile(flags) !== undefined;
  const limit = flags.limit ?? (format === "table" && !toFile ? SCREEN_ROWS : Infinity);
  // One row more tells whether the limit cut anything. A filter must see every row.
  const fetch = limit === Infinity || flags.player !== undefined ? -1 : limit + 1;
  const found =
    (league
      ? standings(db, game, league, { limit: fetch })
      : highScores(db, game, { all: flags.all, limit: fetch }))
      .filter((row) => flags.player === undefined || isCalled(row, flags.player));
  const rows = found.slice(0, limit);
  const columns = columnsOf({ league: ownLeague }, !!flags.all, format);
  const text = format === "table"
    ? asTable(columns, rows.map((row) => forScreen(game, row)), toFile)
    : boardText(columns, rows, format, toFile);
  if (await writeResult(flags, [text])) {
    note(`Wrote ${counted(rows.length, "row")} to ${flags.output}.`);
  }
  if (found.length > limit && !flags.limit) note(`These are the top ${limit}; --limit shows more.`);
  if (rows.length === 0) note(howToGetOn(game, !!ownLeague, name, flags));
  if (!flags.all) noteLeftOut(db, game);
}

function asTable(columns: string[], rows: Row[], toFile: boolean): string {
  if (rows.length === 0) return "";
  const colour = !toFile && hasColour(process.stdout);
  return table(
    columns.map((column) => (NUMBERS.includes(column) ? ">" : "") + heading(column)),
    rows.map((row) => columns.map((column) => row[column] as Cell)),
    !toFile && process.stdout.isTTY && process.stdout.columns || Infinity,
  ).map((line) => `${safeLine(line, colour)}\n`).join("");
}

/** A short id, local time, and only the options that were changed. */
function forScreen(
  id: string,
  row: Partial<Omit<HighScore, "session" | "rules" | "imported">> & { session: string | null },
): Row {
  const game = builtInGame(id);
  const options = Object.entries(game ? changedOptions(game, row.options) : Object(row.options));
  return {
    ...row,
    session: row.session && shortId(row.session),
    date: row.date && localTime(Date.parse(row.date)),
    origin: [...new Set([row.origin, row.unranked ?? row.origin])].join(", "),
    options: options.map(([key, value]) => `${key}=${toJson(value)}`).join(" ")
      .replace(/="([a-z]+)"/g, "=$1"),
  };
}

function howToGetOn(game: string, hasLeague: boolean, name: string, flags: Flags): string {
  if (flags.player !== undefined) return `No ${game} scores by ${inert(flags.player)}.`;
  const play = builtInGame(game)
    ? commandLine(game)
    : commandLine("play", name.toLowerCase() === game ? "MODULE" : name);
  return hasLeague
    ? `Nobody is on the board yet. To get on it, register and play: ${play}`
    : `No scores yet. To get on the board, finish a game at a terminal: ${play}`;
}

function noteLeftOut(db: Database, game: string): void {
  const reasons = leftOut(db, game);
  const total = reasons.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return;
  const why = reasons.map(({ reason, count }) => `${figure(count)} ${UNRANKED[reason] ?? reason}`);
  note(`Left out ${counted(total, "unranked session")}: ${why.join(", ")}. --all lists them.`);
}
