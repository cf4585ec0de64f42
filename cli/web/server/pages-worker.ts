// The thread that makes the server's pages. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { messageOf } from "../../../games/errors.ts";
import { Database } from "../../../replays/store/database.ts";
import { ratingIn, ratings } from "../../../replays/store/ratings.ts";
import type { Place } from "../pages/layout.tsx";
import { replyAt, troubleAt } from "../routes.ts";
import type { Job, PageReply, Setup } from "./pages.ts";
import { takeJobs } from "./thread.ts";

async function replyTo(place: Place): Promise<PageReply> {
  try {
    return await replyAt(place);
  } catch (error) {
    const message = "The server could not make this page. Its organiser has been shown why.";
    return { ...troubleAt(place, { status: 500, message }), fault: messageOf(error) };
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

async function open({ db, games }: Setup): Promise<Pick<Place, "db" | "games">> {
  const loaded = games.map(async (shelved) => ({ ...shelved, game: await loadGame(shelved.name) }));
  return { db: new Database(db, "write"), games: await Promise.all(loaded) };
}

let opened: ReturnType<typeof open> | undefined;
takeJobs<Job>(async (job) => {
  const place = await (opened ??= open(job.setup));
  return "page" in job ? replyTo({ ...place, ...job.page }) : ratingOf(place.db, job);
});
