import process from "node:process";
import { Argument } from "commander";
import { builtInGame } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import { hasSeats } from "../../games/core/game.ts";
import { changedOptions } from "../../games/core/options.ts";
import { toJson } from "../../replays/formats/json.ts";
import {
  type Board,
  boardOf,
  boardPieces,
  cellsOf,
  challengeBoard,
  headingsOf,
  ratingBoard,
  withRatingMarks,
} from "../../replays/reports/board.ts";
import { formatCount, formatNumber } from "../../replays/reports/numbers.ts";
import { describeDeadline, localTime } from "../../replays/reports/times.ts";
import { escapeControls, safeLine } from "../../replays/screen/escape.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import { shortId } from "../../replays/session/log.ts";
import { matchesPlayer } from "../../replays/session/names.ts";
import { UNRANKED } from "../../replays/store/boards/ranking.ts";
import { countUnranked, type HighScore } from "../../replays/store/boards/scores.ts";
import { areContests, listChallenges } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { type Filter, isFiltered } from "../../replays/store/sessions/filter.ts";
import {
  choice,
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { repeated } from "../flags/parsers.ts";
import { db, GAME_ARGUMENT, limitFlag, outputFlag } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { FILTER_FLAGS, filterOf } from "../lookup/filters.ts";
import { type NamedGame, namedGame } from "../lookup/games.ts";
import { extrasOf } from "../play/extras.ts";
import { commandLine } from "../process/command-line.ts";
import { formatOf, outputFile, writeResult } from "../process/files.ts";
import { hasColour, printNote } from "../process/output.ts";
import { table, terminalColumns, wrappedTable } from "../terminal/table.ts";
import { showContests } from "./scores/contests.ts";

const EXTENSIONS = { ".csv": "csv", ".json": "json", ".txt": "table" };
const SCREEN_ROWS = 20;

type Row = Record<string, unknown>;
type Named = { name: string; city: string | null; session?: string | null };

const FLAGS = {
  format: choice("--format <format>", "if the file's name does not say", ["table", "csv", "json"]),
  output: outputFlag("write to a file, such as scores.csv or scores.json"),
  all: toggle("--all", "list every finished session, the unranked ones too"),
  best: toggle("--best", "each player's best session"),
  challenge: flag("--challenge <name>", "a challenge's table; several add up to a season", repeated)
    .conflicts("all", "rules"),
  ...FILTER_FLAGS,
  player: flag("--player <name>", "only this player's rows"),
  limit: limitFlag("this many rows (default: 20 in a table, all in an export)"),
  db,
  json: toggle("--json", "the same as --format json").conflicts("format"),
};
export type ScoresFlags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("[game]", GAME_ARGUMENT.description)],
  flags: FLAGS,
  run,
});

async function run(flags: ScoresFlags, name?: string): Promise<void> {
  const format = flags.json ? "json" : formatOf(flags, EXTENSIONS, "table");
  using db = await openDatabase(flags, "read");
  const game = name === undefined ? undefined : await namedGame(db, name);
  const { challenges, ...filter } = await filterOf(db, flags, game);
  const { all, best, player } = flags;
  if (!game && !challenges) throw new InputError("name a game, as in: reprise scores flappy");
  if (challenges && areContests(challenges)) {
    return await showContests(db, flags, challenges, format);
  }
  const seated = game !== undefined && hasSeats(game);
  if (seated && (all || best)) {
    throw new InputError(
      `${game.id} has ratings, not scores of single games; \`${
        commandLine("list", game.id)
      }\` lists those`,
    );
  }
  const toFile = outputFile(flags) !== undefined;
  const limit = flags.limit ?? (format === "table" && !toFile ? SCREEN_ROWS : Infinity);
  // One extra row shows whether the limit left any out. Finding a player's rank needs every row.
  const queryLimit = limit === Infinity || player !== undefined ? -1 : limit + 1;
  const fullBoard: Board<Named> = challenges
    ? challengeBoard(db, challenges, filter)
    : seated
    ? ratingBoard(db, game, filter)
    : boardOf(db, game!, { ...filter, all, best, limit: queryLimit });
  const found = fullBoard.rows.filter((row) => player === undefined || matchesPlayer(row, player));
  const board = { ...fullBoard, rows: found.slice(0, limit) };
  const text = format === "table"
    ? [await asTable(game, withRatingMarks(board), toFile)]
    : boardPieces(board, format, toFile);
  if (await writeResult(flags, text)) {
    printNote(`Wrote ${formatCount(board.rows.length, "row")} to ${flags.output}.`);
  }
  if (found.length > limit && !flags.limit) {
    printNote(`These are the top ${limit}; --limit shows more.`);
  }
  if (challenges) {
    if (found.length === 0) {
      const when = isFiltered(filter) ? "match" : "yet";
      printNote(escapeControls(`No attempts${player ? ` by ${player}` : ""} ${when}.`));
    }
    return printNote(
      ...challenges.filter(({ open }) => open).map(describeDeadline).map(escapeControls),
    );
  }
  // A league lists its players even if none of their games is counted.
  const hasNoGames = isFiltered(filter) && fullBoard.rows.every(({ session }) => session === null);
  if (found.length === 0 || hasNoGames) printNote(emptyBoardHint(game!, name!, flags));
  if (!all) noteLeftOut(db, game!.id, { ...filter, seated });
  const contest = found.length === 0 &&
    listChallenges(db).find((challenge) => challenge.bots && challenge.game === game!.id);
  if (contest) {
    const words = ["--challenge", contest.slug, ...flags.db ? ["--db", flags.db] : []];
    printNote(
      escapeControls(`Bots are ranked in their contest: ${commandLine("scores", ...words)}`),
    );
  }
}

async function asTable(
  game: NamedGame | undefined,
  board: Board<Named> & { note?: string },
  toFile: boolean,
): Promise<string> {
  if (board.rows.length === 0) return "";
  // To fit 80 columns, a table of all sessions has no date, and gives the reason with the origin.
  const hidden = board.columns.includes("origin") ? ["date", "unranked"] : [];
  const columns = board.columns.filter((column) => column !== "city" && !hidden.includes(column));
  if (board.columns.includes("city")) columns.splice(2, 0, "city");
  const { defaultSkins = [] } = game ? await extrasOf(game) : {};
  const rows = board.rows.map((row) =>
    "session" in row ? forScreen(game!.id, row, defaultSkins) : row
  );
  const shown = { ...board, columns, rows };
  const colour = !toFile && hasColour(process.stdout);
  // Options can be very long, so they are cut. Otherwise a long name is wrapped.
  const lines = (columns.includes("options") ? table : wrappedTable)(
    headingsOf(shown),
    cellsOf(shown).slice(1),
    toFile ? Infinity : terminalColumns(),
  );
  if (board.note) lines.push(board.note);
  return lines.map((line) => `${safeLine(line, colour)}\n`).join("");
}

/** Formats a row for a table, with a short id, local time, and only the non-default options. */
function forScreen(
  id: string,
  row: Partial<Omit<HighScore, "session" | "rules" | "imported">> & Named,
  defaultLooks: readonly unknown[],
): Row {
  const game = builtInGame(id);
  const options = Object.entries(
    game && !hasSeats(game) ? changedOptions(game, row.options) : Object(row.options),
  ).filter(([, value]) => !defaultLooks.includes(value));
  return {
    ...row,
    session: row.session && shortId(row.session),
    date: row.date && localTime(Date.parse(row.date)),
    origin: [...new Set([row.origin, row.unranked ?? row.origin])].join(", "),
    options: options.map(([key, value]) => `${key}=${toJson(value)}`).join(" ")
      .replace(/="([a-z]+)"/g, "=$1"),
  };
}

function emptyBoardHint(named: NamedGame, name: string, flags: ScoresFlags): string {
  const game = named.id;
  if (flags.player !== undefined) return `No ${game} scores by ${escapeControls(flags.player)}.`;
  if (flags.since || flags.until || flags.rules !== undefined || !flags.imported) {
    return `No ${game} scores match.`;
  }
  if (hasSeats(named)) {
    return "Nobody is rated yet. A match counts if it is between registered people, " +
      `as in the lobby of \`${commandLine("serve")}\`.`;
  }
  const play = isBuiltIn(named)
    ? commandLine(game)
    : commandLine("play", name.toLowerCase() === game ? "MODULE" : name);
  return named.league
    ? `Nobody is on the board yet. To get on it, register and play: ${play}`
    : `No scores yet. To get on the board, finish a game at a terminal: ${play}`;
}

function noteLeftOut(db: Database, game: string, filter: Filter): void {
  const reasons = countUnranked(db, game, filter);
  const total = reasons.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return;
  const why = reasons.map(({ reason, count }) =>
    `${formatNumber(count)} ${UNRANKED[reason] ?? reason}`
  );
  const lists = filter.seated ? `\`${commandLine("list", game)}\`` : "--all";
  printNote(
    `Left out ${formatCount(total, "unranked session")}: ${why.join(", ")}. ${lists} lists them.`,
  );
}
