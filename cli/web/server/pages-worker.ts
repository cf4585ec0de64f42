// The thread that makes the server's pages. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { messageOf } from "../../../games/core/errors.ts";
import { Database } from "../../../replays/store/db/database.ts";
import { ratingIn, ratings } from "../../../replays/store/boards/ratings.ts";
import type { PageContext } from "../pages/layout.tsx";
import { errorResponse, renderRoute } from "../routes.ts";
import type { Job, PageReply, Setup } from "./pages.ts";
import { takeJobs } from "./thread.ts";

async function replyTo(context: PageContext): Promise<PageReply> {
  try {
    return await renderRoute(context);
  } catch (error) {
    const message = "The server could not make this page. Its organiser has been shown why.";
    return { ...errorResponse(context, { status: 500, message }), fault: messageOf(error) };
  }
}

/** If the ratings cannot be read, a player is matched as a newcomer. */
function ratingOf(db: Database, { game, player }: Extract<Job, { game: string }>): number {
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
takeJobs<Job>(async (job) => {
  const context = await (opened ??= open(job.setup));
  return "page" in job ? replyTo({ ...context, ...job.page }) : ratingOf(context.db, job);
});
