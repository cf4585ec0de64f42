// The leaderboards on the home screen.

import { endingWords, type Game, hasSeats, titleOf } from "../../games/game.ts";
import { fold } from "../../replays/names.ts";
import { type Challenge, listChallenges } from "../../replays/store/challenges.ts";
import type { Database } from "../../replays/store/database.ts";
import { type Board, boardOf, cellsOf, challengeBoard, headingsOf, ratingBoard } from "../board.ts";
import { localTime } from "../output.ts";
import { table } from "../table.ts";
import type { Item, Menu } from "../terminal/menu.ts";
import { challengeTitle } from "./challenges.ts";
import { type Action, headed, type House } from "./house.ts";
import { sessionItem } from "./sessions.ts";

const TOP = 100;

interface Row {
  name: string;
  city: string | null;
  score?: number;
  rating?: number;
  ending?: string;
  date?: string;
  session?: string | null;
}

function gameBoard(db: Database, game: Game, limit: number): Board<Row> {
  return hasSeats(game) ? ratingBoard(db, game) : boardOf(db, game, { limit });
}

function leading([first]: Row[]): string | undefined {
  return first && `${first.name} leads with ${first.score ?? first.rating}`;
}

export function leaderOf(db: Database, game: Game): string | undefined {
  return leading(gameBoard(db, game, 1).rows);
}

export function chooseBoard(house: House): Promise<void> {
  const item = (
    game: Game,
    label: string,
    board: (db: Database) => Board<Row>,
    db: Database,
  ): Item<Action> => ({
    label,
    detail: leading(board(db).rows),
    value: () => house.browse(() => page(house, game, label, house.read(board))),
  });
  const ofChallenge = (db: Database, challenge: Challenge): Item<Action>[] =>
    house.games.filter(({ id }) => id === challenge.game).slice(-1).map((game) =>
      item(game, challengeTitle(challenge, game), (db) => challengeBoard(db, [challenge]), db)
    );
  return house.browse(() => ({
    head: headed("BOARDS"),
    items: house.read((db) => [
      ...house.games.map((game) => item(game, titleOf(game), (db) => gameBoard(db, game, TOP), db)),
      ...listChallenges(db).filter(({ open, daily }) => open || !daily)
        .flatMap((challenge) => ofChallenge(db, challenge))
        .map((item, i) => ({ ...item, apart: i === 0 })),
    ]),
  }));
}

function page(house: House, game: Game, title: string, board: Board<Row>): Menu<Action> {
  if (board.rows.length === 0) {
    const how = hasSeats(game)
      ? "It rates the matches between registered people."
      : game.league
      ? "Register to be the first."
      : "Finish a game to be the first.";
    return { head: headed(title, `Nobody is on this board yet. ${how}`), items: [] };
  }
  const rows = board.rows.map((row) => ({
    ...row,
    ending: row.ending && endingWords(game, row.ending),
    date: row.date && localTime(Date.parse(row.date)).slice(0, 10),
    scores: [],
  }));
  const shown = { rows, columns: board.columns.filter((column) => column !== "session") };
  const [head, ...lines] = table(
    headingsOf(shown),
    cellsOf(shown).slice(1),
    house.screen.columns - 9,
  );
  const { player, city } = house.who;
  return {
    head: [...headed(title), `  ${head}`],
    items: rows.map((row, i) => ({
      ...row.session ? sessionItem(house, game, row.session, lines[i]) : { label: lines[i] },
      detail: fold(row.name) === fold(player) && row.city === city ? "you" : undefined,
    })),
  };
}
