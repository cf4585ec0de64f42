import process from "node:process";
import { GAMES } from "../../games/catalog.ts";
import { LEAGUES } from "../../games/leagues.ts";
import { toJson } from "../../replays/formats/text.ts";
import { shortId } from "../../replays/log.ts";
import { safeLine } from "../../replays/screen/text.ts";
import type { Database } from "../../replays/store/database.ts";
import { fold } from "../../replays/store/players.ts";
import { changedOptions, UNRANKED } from "../../replays/store/ranking.ts";
import { type HighScore, highScores, leftOut, standings } from "../../replays/store/scores.ts";
import { commandLine } from "../command-line.ts";
import { formatOf, writeResult } from "../files.ts";
import type { Flags } from "../flags.ts";
import { gameId, openDatabase } from "../open.ts";
import { counted, hasColour, localTime, note } from "../output.ts";
import { type Cell, table } from "../table.ts";

const EXTENSIONS = { ".csv": "csv", ".json": "json", ".txt": "table" };
const SCREEN_ROWS = 20;
const NUMBERS = ["rank", "score", "battles", "wins", "best"];

type Row = Record<string, unknown>;

export async function run(flags: Flags, name: string): Promise<void> {
  const format = flags.json ? "json" : formatOf(flags, EXTENSIONS, "table");
  using db = await openDatabase(flags, "read");
  const game = await gameId(db, name);
  const league = flags.all ? undefined : LEAGUES.get(game);
  const toFile = flags.output !== undefined && flags.output !== "-";
  const limit = flags.limit ?? (format === "table" && !toFile ? SCREEN_ROWS : Infinity);
  // One row more tells whether the limit cut anything. A filter must see every row.
  const fetch = limit === Infinity || flags.player !== undefined ? -1 : limit + 1;
  const found =
    (league ? standings(db, game, league, fetch) : highScores(db, game, !!flags.all, fetch))
      .filter((row) => flags.player === undefined || fold(row.name) === fold(flags.player));
  const rows = found.slice(0, limit);
  const columns = league
    ? ["rank", "name", "city", "score", "battles", "wins", "best", "session"]
    : [
      ...[
        "rank",
        "name",
        ...LEAGUES.has(game) ? ["city"] : [],
        "score",
        "ending",
        "date",
        "session",
      ],
      ...flags.all ? ["origin", "unranked", "options"] : [],
    ];

  const text = format === "json"
    ? `${toJson(rows, 2)}\n`
    : format === "csv"
    ? await asCsv(columns, rows.map((row) => ({ ...row })), toFile)
    : asTable(
      columns,
      rows.map((row) => forScreen(game, row)),
      !toFile && hasColour(process.stdout),
    );
  if (await writeResult(flags, [text])) {
    note(`Wrote ${counted(rows.length, "row")} to ${flags.output}.`);
  }
  if (found.length > limit && !flags.limit) note(`These are the top ${limit}; --limit shows more.`);
  if (rows.length === 0) note(howToGetOn(game, name, flags));
  if (!flags.all) noteLeftOut(db, game);
}

function heading(column: string): string {
  return column[0].toUpperCase() + column.slice(1);
}

async function asCsv(columns: string[], rows: Row[], toFile: boolean): Promise<string> {
  const { BOM, csv } = await import("../csv.ts");
  const cell = (value: unknown): Cell =>
    typeof value === "object" && value !== null ? toJson(value) : value as Cell;
  const cells = rows.map((row) => columns.map((column) => cell(row[column])));
  return (toFile ? BOM : "") + csv([columns.map(heading), ...cells]);
}

function asTable(columns: string[], rows: Row[], colour: boolean): string {
  if (rows.length === 0) return "";
  return table(
    columns.map((column) => (NUMBERS.includes(column) ? ">" : "") + heading(column)),
    rows.map((row) => columns.map((column) => row[column] as Cell)),
  ).map((line) => `${safeLine(line, colour)}\n`).join("");
}

/** A short id, local time, and only the options that were changed. */
function forScreen(
  id: string,
  row: Partial<Omit<HighScore, "session">> & { session: string | null },
): Row {
  const game = GAMES.find((game) => game.id === id);
  const options = Object.entries(game ? changedOptions(game, row.options) : Object(row.options));
  return {
    ...row,
    session: row.session && shortId(row.session),
    date: row.date && localTime(Date.parse(row.date)),
    options: options.map(([key, value]) => `${key}=${toJson(value)}`).join(" "),
  };
}

function howToGetOn(game: string, name: string, flags: Flags): string {
  if (flags.player !== undefined) return `No ${game} scores by ${flags.player}.`;
  const play = GAMES.some(({ id }) => id === game)
    ? commandLine(game)
    : commandLine("play", name.toLowerCase() === game ? "MODULE" : name);
  return LEAGUES.has(game)
    ? `Nobody is on the board yet. To get on it, register and play: ${play}`
    : `No scores yet. To get on the board, finish a game at a terminal: ${play}`;
}

function noteLeftOut(db: Database, game: string): void {
  const reasons = leftOut(db, game);
  const total = reasons.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return;
  const why = reasons.map(({ reason, count }) => `${count} ${UNRANKED[reason] ?? reason}`).join(
    ", ",
  );
  note(`Left out ${counted(total, "unranked session")}: ${why}. --all lists them.`);
}
