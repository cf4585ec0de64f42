import type { Database } from "../../replays/store/database.ts";
import { latestFinished } from "../../replays/store/served.ts";
import { loadSession } from "../../replays/store/sessions.ts";
import { boardFile, boardRows } from "../board.ts";
import { homePage, LISTED } from "./pages/home.tsx";
import { type Content, fileOf, page, type Place, scriptPath, STYLE } from "./pages/layout.tsx";
import { playPage } from "./pages/play.tsx";
import { PAGE_ROWS, scoresPage } from "./pages/scores.tsx";
import { sessionPage } from "./pages/session.tsx";
import { Trouble, troublePage } from "./pages/trouble.tsx";
import type { Shelf } from "./shelf.ts";

/** The path and the text of each file of a static site. `warn` hears of a replay that is left out. */
export async function* siteFiles(
  db: Database,
  shelf: Shelf,
  warn: (text: string) => void,
): AsyncGenerator<[string, string]> {
  const { games } = shelf;
  async function file(
    route: string,
    make: (place: Place) => Content | Promise<Content>,
  ): Promise<[string, string]> {
    const place = { route, games, db };
    return [fileOf(route), page(place, await make(place))];
  }

  yield ["assets/style.css", STYLE];
  yield [scriptPath(), await shelf.script()];
  const replays = new Set(
    latestFinished(db, games.map(({ game }) => game.id), LISTED).map(({ id }) => id),
  );
  for (const shelved of games) {
    const { game } = shelved;
    if (shelved.inPage) {
      yield [scriptPath(shelved), await shelf.script(shelved)];
      yield file(`play/${game.id}`, (place) => playPage(place, shelved));
    }
    yield file(`scores/${game.id}`, (place) => scoresPage(place, shelved));
    for (const format of ["csv", "json"] as const) {
      yield [`scores/${game.id}.${format}`, boardFile(db, game, format)];
    }
    for (const { session } of boardRows(db, game, { limit: PAGE_ROWS })) {
      if (session) replays.add(session);
    }
  }
  for (const id of replays) {
    const log = loadSession(db, id);
    if (!log || !/^[0-9a-z-]+$/.test(id)) continue;
    yield file(`sessions/${id}`, (place) => {
      try {
        return sessionPage(place, shelf.find(log.game)!, log);
      } catch (error) {
        if (!(error instanceof Trouble)) throw error;
        warn(`session ${id} has no replay. ${error.message}`);
        return troublePage(place, error);
      }
    });
  }
  yield file("", homePage);
}
