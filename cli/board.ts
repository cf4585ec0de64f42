// A leaderboard's rows and files, which `scores`, the server and a static site all give alike.

import type { Game } from "../games/game.ts";
import { toJson } from "../replays/formats/json.ts";
import { inert } from "../replays/screen/inert.ts";
import type { Database } from "../replays/store/database.ts";
import { type HighScore, highScores, type Standing, standings } from "../replays/store/scores.ts";
import defer * as spreadsheet from "./csv.ts";
import type { Cell } from "./table.ts";

const LEAGUE_COLUMNS = ["rank", "name", "city", "score", "battles", "wins", "best", "session"];

export function boardRows(db: Database, game: Game, { limit = -1 } = {}): (Standing | HighScore)[] {
  return game.league
    ? standings(db, game.id, game.league, { limit })
    : highScores(db, game.id, { limit });
}

export function columnsOf(
  { league }: Pick<Game, "league">,
  all: boolean,
  format: string,
): string[] {
  if (league && !all) return LEAGUE_COLUMNS;
  const start = ["rank", "name", ...league ? ["city"] : [], "score", "ending"];
  if (!all) return [...start, "date", "session"];
  // To fit 80 columns, a table leaves out the date, and gives the reason with the origin.
  if (format === "table") return [...start, "session", "origin", "options"];
  return [...start, "date", "session", "origin", "unranked", "options"];
}

export function heading(column: string): string {
  return column[0].toUpperCase() + column.slice(1);
}

/** JSON, or else CSV. A CSV file starts with the mark that tells a spreadsheet that it is UTF-8. */
export function boardText(
  columns: string[],
  rows: object[],
  format: string,
  toFile: boolean,
): string {
  if (format === "json") return `${toJson(rows, 2)}\n`;
  const cell = (value: unknown): Cell => {
    if (typeof value === "string") return inert(value);
    return typeof value === "number" || value === null ? value : toJson(value);
  };
  const cells = rows.map((row) => columns.map((column) => cell(Reflect.get(row, column))));
  return (toFile ? spreadsheet.BOM : "") + spreadsheet.csv([columns.map(heading), ...cells]);
}

/** A whole leaderboard, as `scores --output` writes it. */
export function boardFile(db: Database, game: Game, format: "csv" | "json"): string {
  return boardText(columnsOf(game, false, format), boardRows(db, game), format, true);
}
