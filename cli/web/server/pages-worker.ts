// From a route to a page. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { InputError, messageOf } from "../../../games/errors.ts";
import { workLimit } from "../../../games/work-limit.ts";
import { Database } from "../../../replays/store/database.ts";
import { findSession } from "../../../replays/store/sessions.ts";
import { boardFile } from "../../board.ts";
import { homePage } from "../pages/home.tsx";
import { type Content, page, type Place } from "../pages/layout.tsx";
import { playPage } from "../pages/play.tsx";
import { scoresPage } from "../pages/scores.tsx";
import { sessionPage } from "../pages/session.tsx";
import { Trouble, troublePage } from "../pages/trouble.tsx";
import type { Shelved } from "../shelf.ts";
import type { PageReply, PageRequest, Setup } from "./pages.ts";

const TYPES = { html: "text/html", csv: "text/csv", json: "application/json" };

function gameCalled({ games }: Place, id: string): Shelved {
  const found = games.find(({ game }) => game.id === id.toLowerCase());
  if (found) return found;
  throw new Trouble(
    404,
    `This server has no game called "${id}". Its organiser can add one with --game.`,
  );
}

function replayOf(place: Place, id: string): Content {
  try {
    // `last` and short beginnings are for the organiser's own use.
    const log = findSession(place.db, id.length < 8 ? "" : id);
    return sessionPage(place, gameCalled(place, log.game), log);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new Trouble(404, "No game has that id. It may have been deleted, or the link cut short.");
  }
}

async function replyTo(place: Place, { playing, trouble }: PageRequest): Promise<PageReply> {
  const show = (content: Content, status = 200): PageReply => ({
    status,
    type: TYPES.html,
    body: page(place, content),
  });
  const [, section, name, format] = /^(\w+)\/([^/]+?)(?:\.(csv|json))?$/.exec(place.route) ?? [];
  try {
    if (trouble) throw new Trouble(trouble.status, trouble.message);
    if (place.route === "") return show(await homePage(place, playing));
    if (section === "scores" && (format === "csv" || format === "json")) {
      return {
        status: 200,
        type: TYPES[format],
        body: boardFile(place.db, gameCalled(place, name).game, format),
      };
    }
    if (section === "scores") return show(scoresPage(place, gameCalled(place, name)));
    if (section === "play" && !format) return show(playPage(place, gameCalled(place, name)));
    if (section === "sessions" && !format) return show(replayOf(place, name));
    throw new Trouble(404, "There is no page at this address.");
  } catch (error) {
    if (error instanceof Trouble) return show(troublePage(place, error), error.status);
    const message = "The server could not make this page. Its organiser has been shown why.";
    return { ...show(troublePage(place, { status: 500, message }), 500), fault: messageOf(error) };
  }
}

async function open({ db, games, limited }: Setup): Promise<Pick<Place, "db" | "games">> {
  workLimit.on = limited;
  const loaded = games.map(async (shelved) => ({ ...shelved, game: await loadGame(shelved.name) }));
  return { db: new Database(db, "write"), games: await Promise.all(loaded) };
}

const port = self as unknown as Worker;
let opened: ReturnType<typeof open> | undefined;
let turn = Promise.resolve();
port.onmessage = (
  { data: { setup, request } }: MessageEvent<{ setup: Setup; request: PageRequest }>,
) => {
  turn = turn.then(async () => {
    const { route, visitor } = request;
    port.postMessage(await replyTo({ ...await (opened ??= open(setup)), route, visitor }, request));
  });
};
