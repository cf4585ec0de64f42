// A worker thread that renders the server's pages. It only reads the database.

import { gzipSync } from "node:zlib";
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
import type { PageReply, PageRequest, PageWorkerCall } from "./pages.ts";
import { progressFor } from "./spectator-updates.ts";

type Sources = Pick<PageContext, "db" | "games">;

/** Shared content is made for this visitor, so that it can hold nothing of a real one's. */
const ANYONE: Visitor = { guest: "", name: GUEST };

async function pagesFor(
  sources: Sources,
  requests: PageRequest[],
  isShared: boolean,
): Promise<PageReply[]> {
  const [{ route, query }] = requests;
  const encode = bodyEncoder();
  const replies = (respond: (context: PageContext) => PageResponse): PageReply[] =>
    requests.map((request) => {
      const response = respond({ ...sources, ...request });
      return { ...response, body: encode(response.body, request.acceptsGzip) };
    });
  try {
    const request = isShared ? { route, query, visitor: ANYONE } : requests[0];
    return replies(await prepareRoute({ ...sources, ...request }));
  } catch (error) {
    const message = "The server could not make this page. Its organiser has been shown why.";
    return replies((context) => errorResponse(context, { status: 500, message }))
      .map((reply) => ({ ...reply, internalError: messageOf(error) }));
  }
}

/**
 * Returns a function that turns a body into bytes. Equal bodies get the same array, which is then
 * compressed once, and copied to the main thread once.
 */
function bodyEncoder(): (body: string, gzip: boolean) => PageReply["body"] {
  const done: { body: string; gzip: boolean; bytes: PageReply["body"] }[] = [];
  return (body, gzip) => {
    const found = done.find((other) => other.gzip === gzip && other.body === body);
    if (found) return found.bytes;
    const plain = new TextEncoder().encode(body);
    // A small result of zlib is a view of a larger buffer, all of which a message would copy.
    const bytes = gzip ? new Uint8Array(gzipSync(plain)) : plain;
    done.push({ body, gzip, bytes });
    return bytes;
  };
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

let loading: Promise<GameEntry[]> | undefined;
let db: Database | undefined;
answerCalls<PageWorkerCall, unknown>(async (call) => {
  const games = await (loading ??= Promise.all(
    call.config.games.map(async (entry) => ({ ...entry, game: await loadGame(entry.name) })),
  ));
  db ??= openExisting(call.config.db);
  switch (call.kind) {
    case "warmUp":
      return warmStandings(db, games.map(({ game }) => game));
    case "pages":
      return pagesFor({ db, games }, call.requests, call.isShared);
    case "rating":
      return ratingOrNewcomer(db, call.game, call.player);
    case "progress":
      return progressFor({ db, games }, call.id, call.positions);
  }
});
