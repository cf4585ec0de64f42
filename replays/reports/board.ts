// Building boards and formatting them, shared by `scores`, the server and static sites.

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
import { type ChallengeStanding, challengeTable } from "../store/club/attempts.ts";
import type { Challenge } from "../store/club/challenges.ts";
import type { Database } from "../store/db/database.ts";
import defer * as spreadsheet from "./csv.ts";
import type { Cell } from "./csv.ts";

/** The fields of a game that a board needs. For a game that is not loaded, only the id is known. */
type BoardGame = Pick<Game, "id"> & Partial<Pick<Game, "league" | "rules" | "seats">>;

export interface Board<Row = Standing | HighScore | ChallengeStanding> {
  rows: Row[];
  /** The fields that a table or a CSV file shows. */
  columns: string[];
  /** The headings of extra columns after `columns`, one for each entry of a row's `scores`. */
  parts?: string[];
}

/**
 * Returns players' totals for a game with a league, unless the query sets `all` or `best`.
 * Otherwise returns the best sessions.
 */
function boardRows(
  db: Database,
  game: BoardGame,
  query: BoardQuery = {},
): (Standing | HighScore)[] {
  return game.league && !query.all && !query.best
    ? standings(db, game.id, game.league, query)
    : highScores(db, game.id, query);
}

/** Returns the board of a one-player game. Optional columns appear only if they are informative. */
export function boardOf(db: Database, game: BoardGame, query: BoardQuery = {}): Board {
  const rows = boardRows(db, game, query);
  return { rows, columns: columnsOf(game, query, rows) };
}

/** Returns the columns of a one-player game's board that has these rows. */
export function columnsOf(
  game: BoardGame,
  query: BoardQuery,
  rows: Pick<Standing | HighScore, "city" | "rules" | "imported">[],
): string[] {
  const columns = game.league && !query.all && !query.best
    ? ["rank", "name", "city", "score", "battles", "wins", "best", "session"]
    : ["rank", "name", ...game.league ? ["city"] : [], "score", "ending", "date", "session"];
  if (query.all) columns.push("origin", "unranked", "options");
  if (!game.league && rows.some(({ city }) => city !== null)) columns.push("city");
  return [...columns, ...caveatColumns(game, rows)];
}

/** Returns the ratings board of a game with seats. */
export function ratingBoard(
  db: Database,
  game: BoardGame,
  query: BoardQuery = {},
): Board<Rating> {
  const rows = ratings(db, game.id, query);
  const columns = ["rank", "name", "city", "rating", "wins", "draws", "losses"];
  // The two at the end come after the optional columns, whose positions programs may rely on.
  return { rows, columns: [...columns, ...caveatColumns(game, rows), "deviation", "provisional"] };
}

export const PROVISIONAL_RULE =
  "A provisional rating ranks below the settled ones. About a dozen even matches settle it.";

/**
 * Returns a board as a terminal shows it. To leave room for names, a provisional rating is marked
 * with `?` instead of having a column, and `note` then explains the mark.
 */
export function withRatingMarks<Row extends object>(
  board: Board<Row>,
): Board<Row> & { note?: string } {
  const isProvisional = (row: Row): boolean => Reflect.get(row, "provisional") === true;
  const columns = board.columns.filter((column) => !["deviation", "provisional"].includes(column));
  if (!board.rows.some(isProvisional)) return { ...board, columns };
  const rows = board.rows.map((row) => (
    { ...row, rating: `${Reflect.get(row, "rating")}${isProvisional(row) ? "?" : " "}` }
  ));
  return { rows, columns, note: "? marks a provisional rating, which ranks below settled ones." };
}

/**
 * Returns the `rules` column if more than one version of the rules is involved, and the `imported`
 * column if any row was imported.
 */
function caveatColumns(
  game: BoardGame,
  rows: Pick<Rating | HighScore, "rules" | "imported">[],
): string[] {
  const versions = new Set(rows.flatMap(({ rules }) => rules));
  if (game.rules !== undefined) versions.add(game.rules);
  return [
    ...versions.size > 1 ? ["rules"] : [],
    ...rows.some(({ imported }) => imported) ? ["imported"] : [],
  ];
}

/**
 * Returns the board of one challenge, with a column for each round, or of a season of several, with
 * a column for each challenge.
 */
export function challengeBoard(
  db: Database,
  challenges: readonly Challenge[],
  query: Pick<BoardQuery, "sinceMs" | "untilMs"> = {},
): Board<ChallengeStanding> {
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

const NUMERIC_COLUMNS = [
  "rank",
  "score",
  "battles",
  "wins",
  "best",
  "rounds",
  "rating",
  "draws",
  "losses",
  "mean",
  "games",
  "forfeits",
];

/**
 * Returns a board's headings for the command line's `table`. A leading `>` right-aligns a column.
 */
export function headingsOf({ columns, parts = [] }: Board<object>): string[] {
  return [
    ...columns.map((column) => (NUMERIC_COLUMNS.includes(column) ? ">" : "") + heading(column)),
    ...parts.map((part) => `>${part}`),
  ];
}

/** Returns a board as rows of cells, with the headings in the first row. */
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

/** The rows in each piece of an export. */
export const PIECE_ROWS = 1000;

/**
 * Formats a board as JSON if `format` is "json", and otherwise as CSV. CSV for a file starts with a
 * byte order mark, so that a spreadsheet reads it as UTF-8. The text comes in pieces, so that a
 * long one need not be in memory all at once. `batches` may supply the rows in place of the board.
 */
export function* boardPieces(
  board: Board<object>,
  format: string,
  toFile: boolean,
  batches: Iterable<object[]> = batchesOf(board.rows),
): Generator<string> {
  const isJson = format === "json";
  let isEmpty = true;
  yield isJson
    ? "["
    : (toFile ? spreadsheet.BOM : "") + spreadsheet.csv(cellsOf({ ...board, rows: [] }));
  for (const rows of batches) {
    if (rows.length === 0) continue;
    yield isJson
      ? (isEmpty ? "" : ",") + toJson(rows, 2).slice("[".length, -"\n]".length)
      : spreadsheet.csv(cellsOf({ ...board, rows }).slice(1));
    isEmpty = false;
  }
  if (isJson) yield isEmpty ? "]\n" : "\n]\n";
}

function* batchesOf(rows: object[]): Generator<object[]> {
  for (let start = 0; start < rows.length; start += PIECE_ROWS) {
    yield rows.slice(start, start + PIECE_ROWS);
  }
}

/** Returns {@link boardPieces} as one text. */
export function boardText(board: Board<object>, format: string, toFile: boolean): string {
  return [...boardPieces(board, format, toFile)].join("");
}
