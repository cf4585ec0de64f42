// A worker thread that renders the server's pages. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { answerCalls } from "../../../bench/thread.ts";
import { messageOf } from "../../../games/core/errors.ts";
import { warmStandings } from "../../../replays/reports/standing.ts";
import { StorageError } from "../../../replays/session/errors.ts";
import type { Player } from "../../../replays/session/names.ts";
import { cacheBoards } from "../../../replays/store/boards/cache.ts";
import { NEWCOMER, type PlayerRating, ratingOf } from "../../../replays/store/boards/ratings.ts";
import { statOf } from "../../../replays/store/db/connect.ts";
import { Database } from "../../../replays/store/db/database.ts";
import type { PageContext } from "../pages/layout.tsx";
import type { GameEntry } from "../registry.ts";
import { errorResponse, type PageResponse, prepareRoute } from "../routes.ts";
import { GUEST, type Visitor } from "../visitor.ts";
import { type Gzipped, gzipped } from "./bodies.ts";
import { limitGarbage } from "./garbage.ts";
import type { PageReply, PageRequest, PageWorkerCall } from "./pages.ts";
import { progressFor } from "./spectator-updates.ts";

type Sources = Pick<PageContext, "db" | "games" | "site">;

/** Shared content is made for this visitor, so that it can hold nothing of a real one's. */
const ANYONE: Visitor = { guest: "", name: GUEST };

async function pagesFor(
  sources: Sources,
  requests: PageRequest[],
  isShared: boolean,
): Promise<PageReply[]> {
  const [{ route, query }] = requests;
  // Equal bodies share one array, which is compressed once, and copied to the main thread once.
  const bodies = new Map<PageResponse["body"], Gzipped>();
  async function replies(respond: (context: PageContext) => PageResponse): Promise<PageReply[]> {
    const made: PageReply[] = [];
    for (const request of requests) {
      const { status, type, body } = respond({ ...sources, ...request });
      if (!bodies.has(body)) bodies.set(body, await gzipped(body));
      made.push({ status, type, body: bodies.get(body)! });
    }
    return made;
  }
  try {
    const request = isShared ? { route, query, visitor: ANYONE } : requests[0];
    return await replies(await prepareRoute({ ...sources, ...request }));
  } catch (error) {
    const message = "The server could not make this page. Its organiser has been shown why.";
    const failed = await replies((context) => errorResponse(context, { status: 500, message }));
    return failed.map((reply) => ({ ...reply, internalError: messageOf(error) }));
  }
}

/** Returns a player's rating, or a newcomer's rating if the ratings cannot be read. */
function ratingOrNewcomer(db: Database, game: string, player: Player | undefined): PlayerRating {
  try {
    return ratingOf(db, game, player);
  } catch {
    return NEWCOMER;
  }
}

function openExisting(path: string): Database {
  // Opening a missing file would create an empty database in its place.
  if (!statOf(path)) throw new StorageError(`${path} has been moved or deleted`);
  const db = new Database(path, "write");
  cacheBoards(db);
  return db;
}

limitGarbage();
let loading: Promise<GameEntry[]> | undefined;
let db: Database | undefined;
/** The database's version at the last warm-up. */
let warmedVersion: number | undefined;
answerCalls<PageWorkerCall, unknown>(async (call) => {
  const games = await (loading ??= Promise.all(
    call.config.games.map(async (entry) => ({ ...entry, game: await loadGame(entry.name) })),
  ));
  db ??= openExisting(call.config.db);
  switch (call.kind) {
    case "warmUp":
      if (db.dataVersion === warmedVersion) return;
      warmedVersion = db.dataVersion;
      return warmStandings(db, games.map(({ game }) => game));
    case "pages":
      return pagesFor({ db, games, site: call.config.site }, call.requests, call.isShared);
    case "rating":
      return ratingOrNewcomer(db, call.game, call.player);
    case "progress":
      return progressFor({ db, games }, call.id, call.positions);
  }
});
