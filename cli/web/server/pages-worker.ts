// The worker thread that renders the server's pages. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { answerCalls } from "../../../bench/thread.ts";
import { messageOf } from "../../../games/core/errors.ts";
import { ratingIn, ratings } from "../../../replays/store/boards/ratings.ts";
import { Database } from "../../../replays/store/db/database.ts";
import type { PageContext } from "../pages/layout.tsx";
import { errorResponse, renderRoute } from "../routes.ts";
import type { PageReply, PageWorkerCall, PageWorkerConfig } from "./pages.ts";

async function replyTo(context: PageContext): Promise<PageReply> {
  try {
    return await renderRoute(context);
  } catch (error) {
    const message = "The server could not make this page. Its organiser has been shown why.";
    return { ...errorResponse(context, { status: 500, message }), internalError: messageOf(error) };
  }
}

/** Returns a player's rating, or a newcomer's rating if the ratings cannot be read. */
function ratingOf(
  db: Database,
  { game, player }: Extract<PageWorkerCall, { game: string }>,
): number {
  try {
    return ratingIn(player ? ratings(db, game) : [], player);
  } catch {
    return ratingIn([], player);
  }
}

async function open({ db, games }: PageWorkerConfig): Promise<Pick<PageContext, "db" | "games">> {
  const loaded = games.map(async (entry) => ({ ...entry, game: await loadGame(entry.name) }));
  return { db: new Database(db, "write"), games: await Promise.all(loaded) };
}

let opened: ReturnType<typeof open> | undefined;
answerCalls<PageWorkerCall, PageReply | number>(async (call) => {
  const context = await (opened ??= open(call.config));
  return "page" in call ? replyTo({ ...context, ...call.page }) : ratingOf(context.db, call);
});
