// A leaderboard's rows and files, which `scores`, the server and a static site all give alike.

import type { Game } from "../../games/core/game.ts";
import { toJson } from "../formats/json.ts";
import { escapeControls } from "../screen/escape.ts";
import { type Rating, ratings } from "../store/boards/ratings.ts";
import {
  type BoardQuery,
  type HighScore,
  highScores,
  type Standing,
  standings,
} from "../store/boards/scores.ts";
import { challengeTable, type Total } from "../store/club/attempts.ts";
import type { Challenge } from "../store/club/challenges.ts";
import type { Database } from "../store/db/database.ts";
import defer * as spreadsheet from "./csv.ts";
import type { Cell } from "./csv.ts";

/** A game may be known only by the id that the database has for it. */
type Named = Pick<Game, "id"> & Partial<Pick<Game, "league" | "rules" | "seats">>;

export interface Board<Row = Standing | HighScore | Total> {
  rows: Row[];
  /** The fields that a table or a CSV file shows. */
  columns: string[];
  /** The headings of the columns that follow those, one for each of a row's `scores`. */
  parts?: string[];
}

/** A league's totals, unless the query asks for sessions. */
function boardRows(
  db: Database,
  game: Named,
  query: BoardQuery = {},
): (Standing | HighScore)[] {
  return game.league && !query.all && !query.best
    ? standings(db, game.id, game.league, query)
    : highScores(db, game.id, query);
}

/** A column that would say the same of every row is left out. */
export function boardOf(db: Database, game: Named, query: BoardQuery = {}): Board {
  const rows = boardRows(db, game, query);
  const columns = game.league && !query.all && !query.best
    ? ["rank", "name", "city", "score", "battles", "wins", "best", "session"]
    : ["rank", "name", ...game.league ? ["city"] : [], "score", "ending", "date", "session"];
  if (query.all) columns.push("origin", "unranked", "options");
  if (!game.league && rows.some(({ city }) => city !== null)) columns.push("city");
  return { rows, columns: [...columns, ...caveats(game, rows)] };
}

/** The board of a game with seats. */
export function ratingBoard(
  db: Database,
  game: Named,
  query: BoardQuery = {},
): Board<Rating> {
  const rows = ratings(db, game.id, query);
  const columns = ["rank", "name", "city", "rating", "wins", "draws", "losses"];
  return { rows, columns: [...columns, ...caveats(game, rows)] };
}

/** The columns that tell rows of other rules, or from elsewhere, if there are any such rows. */
function caveats(game: Named, rows: Pick<Rating | HighScore, "rules" | "imported">[]): string[] {
  const versions = new Set(rows.flatMap(({ rules }) => rules));
  if (game.rules !== undefined) versions.add(game.rules);
  return [
    ...versions.size > 1 ? ["rules"] : [],
    ...rows.some(({ imported }) => imported) ? ["imported"] : [],
  ];
}

/** One challenge with a column for each round, or a season with one for each challenge. */
export function challengeBoard(
  db: Database,
  challenges: readonly Challenge[],
  query: Pick<BoardQuery, "sinceMs" | "untilMs"> = {},
): Board<Total> {
  return {
    rows: challengeTable(db, challenges, query),
    columns: ["rank", "name", "city", "score", "rounds"],
    parts: challenges.length === 1
      ? Array.from({ length: challenges[0].rounds }, (_, i) => `Round ${i + 1}`)
      : challenges.map(({ name }) => name),
  };
}

export function heading(column: string): string {
  return column[0].toUpperCase() + column.slice(1);
}

const NUMBERS = ["rank", "score", "battles", "wins", "best", "rounds", "rating", "draws", "losses"];

/** A board's headings as `table` takes them, with the numbers to the right. */
export function headingsOf({ columns, parts = [] }: Board<object>): string[] {
  return [
    ...columns.map((column) => (NUMBERS.includes(column) ? ">" : "") + heading(column)),
    ...parts.map((part) => `>${part}`),
  ];
}

/** A board's headings, and then its rows. */
export function cellsOf({ rows, columns, parts = [] }: Board<object>): Cell[][] {
  const cell = (value: unknown): Cell => {
    if (typeof value === "string") return escapeControls(value);
    if (typeof value === "boolean") return value ? "yes" : "no";
    if (Array.isArray(value)) return value.join(" ");
    return typeof value === "number" || value === null ? value : toJson(value);
  };
  return [
    [...columns.map(heading), ...parts.map(escapeControls)],
    ...rows.map((row) => [
      ...columns.map((column) => cell(Reflect.get(row, column))),
      ...Reflect.get(row, "scores") ?? [],
    ]),
  ];
}

/** JSON, or else CSV. A CSV file starts with the mark that tells a spreadsheet that it is UTF-8. */
export function boardText(board: Board<object>, format: string, toFile: boolean): string {
  if (format === "json") return `${toJson(board.rows, 2)}\n`;
  return (toFile ? spreadsheet.BOM : "") + spreadsheet.csv(cellsOf(board));
}
