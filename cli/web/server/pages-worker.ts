// The thread that makes the server's pages. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { answerCalls } from "../../../bench/thread.ts";
import { messageOf } from "../../../games/core/errors.ts";
import { ratingIn, ratings } from "../../../replays/store/boards/ratings.ts";
import { Database } from "../../../replays/store/db/database.ts";
import type { PageContext } from "../pages/layout.tsx";
import { errorResponse, renderRoute } from "../routes.ts";
import type { PageReply, PagesCall, Setup } from "./pages.ts";

async function replyTo(context: PageContext): Promise<PageReply> {
  try {
    return await renderRoute(context);
  } catch (error) {
    const message = "The server could not make this page. Its organiser has been shown why.";
    return { ...errorResponse(context, { status: 500, message }), fault: messageOf(error) };
  }
}

/** If the ratings cannot be read, a player is matched as a newcomer. */
function ratingOf(db: Database, { game, player }: Extract<PagesCall, { game: string }>): number {
  try {
    return ratingIn(player ? ratings(db, game) : [], player);
  } catch {
    return ratingIn([], player);
  }
}

async function open({ db, games }: Setup): Promise<Pick<PageContext, "db" | "games">> {
  const loaded = games.map(async (entry) => ({ ...entry, game: await loadGame(entry.name) }));
  return { db: new Database(db, "write"), games: await Promise.all(loaded) };
}

let opened: ReturnType<typeof open> | undefined;
answerCalls<PagesCall, PageReply | number>(async (call) => {
  const context = await (opened ??= open(call.setup));
  return "page" in call ? replyTo({ ...context, ...call.page }) : ratingOf(context.db, call);
});
