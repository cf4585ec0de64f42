// The leaderboards on the home screen.

import { endingText, type Game, hasSeats, titleOf } from "../../games/core/game.ts";
import {
  type Board,
  boardOf,
  cellsOf,
  challengeBoard,
  headingsOf,
  ratingBoard,
  withRatingMarks,
} from "../../replays/reports/board.ts";
import { rankingCells } from "../../replays/reports/contest.ts";
import { localTime } from "../../replays/reports/times.ts";
import { isolate } from "../../replays/screen/bidi.ts";
import { foldName } from "../../replays/session/names.ts";
import { type Challenge, listChallenges } from "../../replays/store/club/challenges.ts";
import { contestResults } from "../../replays/store/contests/results.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { commandLine } from "../process/command-line.ts";
import type { Item, Menu } from "../terminal/menu.ts";
import { table, truncate } from "../terminal/table.ts";
import { challengeTitle } from "./challenges.ts";
import { type Action, type HomeContext, pageHeader } from "./context.ts";
import { sessionItem } from "./sessions.ts";

const MAX_ROWS = 100;
/** The widest that a leader's name is shown, so that their score fits on the line too. */
const LEADER_COLUMNS = 24;

/** The fields that this page reads from a row of any kind of board. */
interface Row {
  name: string;
  city: string | null;
  score?: number;
  rating?: number;
  provisional?: boolean;
  ending?: string;
  date?: string;
  session?: string | null;
}

function gameBoard(db: Database, game: Game, limit: number): Board<Row> {
  return hasSeats(game) ? ratingBoard(db, game) : boardOf(db, game, { limit });
}

function leaderText([first]: Row[]): string | undefined {
  if (!first) return;
  const { name, score, rating, provisional } = first;
  return `${isolate(truncate(name, LEADER_COLUMNS))} leads with ${score ?? rating}${
    provisional ? "?" : ""
  }`;
}

export function leaderOf(db: Database, game: Game): string | undefined {
  return leaderText(gameBoard(db, game, 1).rows);
}

export function chooseBoard(home: HomeContext): Promise<void> {
  const item = (
    game: Game,
    label: string,
    board: (db: Database) => Board<Row>,
    db: Database,
  ): Item<Action> => ({
    label,
    detail: leaderText(board(db).rows),
    value: () => home.browse(() => boardPage(home, game, label, home.read(board))),
  });
  const challengeItems = (db: Database, challenge: Challenge): Item<Action>[] =>
    home.games.filter(({ id }) => id === challenge.game).slice(-1).map((game) =>
      challenge.bots
        ? contestItem(home, challenge, challengeTitle(challenge, game))
        : item(game, challengeTitle(challenge, game), (db) => challengeBoard(db, [challenge]), db)
    );
  return home.browse(() => ({
    header: pageHeader("BOARDS"),
    items: home.read((db) => [
      ...home.games.map((game) =>
        item(game, titleOf(game), (db) => gameBoard(db, game, MAX_ROWS + 1), db)
      ),
      ...listChallenges(db).filter(({ open, daily }) => open || !daily)
        .flatMap((challenge) => challengeItems(db, challenge))
        .map((item, i) => ({ ...item, gapBefore: i === 0 })),
    ]),
  }));
}

/** A contest's results are computed only when its page is opened, as it may have many games. */
function contestItem(home: HomeContext, contest: Challenge, label: string): Item<Action> {
  const page = (): Menu<Action> => {
    const results = home.read((db) => contestResults(db, contest));
    if (results.ranking.length === 0) {
      return { header: pageHeader(label, "No bot has played in this contest yet."), items: [] };
    }
    const { headings, rows } = rankingCells(results, { brief: true });
    const [heading, ...lines] = table(headings, rows, home.screen.columns - 4);
    const notes = results.missing ? ["This table is incomplete."] : [];
    return {
      header: [...pageHeader(label, ...notes), `  ${heading}`],
      items: lines.map((line) => ({ label: line })),
    };
  };
  return { label, detail: "a contest for bots", value: () => home.browse(page) };
}

function boardPage(home: HomeContext, game: Game, title: string, board: Board<Row>): Menu<Action> {
  if (board.rows.length === 0) {
    const how = hasSeats(game)
      ? "It rates the matches between registered people."
      : game.league
      ? "Register to be the first."
      : "Finish a game to be the first.";
    return { header: pageHeader(title, `Nobody is on this board yet. ${how}`), items: [] };
  }
  const rows = board.rows.slice(0, MAX_ROWS).map((row) => ({
    ...row,
    ending: row.ending && endingText(game, row.ending),
    date: row.date && localTime(Date.parse(row.date)).slice(0, 10),
    scores: [],
  }));
  const columns = board.columns.filter((column) => column !== "session");
  const shown = withRatingMarks({ rows, columns });
  const notes = [
    ...board.rows.length > MAX_ROWS
      ? [`These are the top ${MAX_ROWS}; \`${commandLine("scores")}\` has the rest.`]
      : [],
    ...shown.note ? [shown.note] : [],
  ];
  const [headings, ...lines] = table(
    headingsOf(shown),
    cellsOf(shown).slice(1),
    home.screen.columns - 9,
  );
  const { player, city } = home.who;
  return {
    header: [...pageHeader(title, ...notes), `  ${headings}`],
    items: rows.map((row, i) => ({
      ...row.session ? sessionItem(home, game, row.session, lines[i]) : { label: lines[i] },
      detail: foldName(row.name) === foldName(player) && row.city === city ? "you" : undefined,
    })),
  };
}
