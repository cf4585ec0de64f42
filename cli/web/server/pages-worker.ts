// The thread that makes the server's pages. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { messageOf } from "../../../games/errors.ts";
import { workLimit } from "../../../games/work-limit.ts";
import { Database } from "../../../replays/store/database.ts";
import { ratingIn, ratings } from "../../../replays/store/ratings.ts";
import type { Place } from "../pages/layout.tsx";
import { replyAt, troubleAt } from "../routes.ts";
import type { Job, PageReply, Setup } from "./pages.ts";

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

async function open({ db, games, limited }: Setup): Promise<Pick<Place, "db" | "games">> {
  workLimit.on = limited;
  const loaded = games.map(async (shelved) => ({ ...shelved, game: await loadGame(shelved.name) }));
  return { db: new Database(db, "write"), games: await Promise.all(loaded) };
}

const port = self as unknown as Worker;
let opened: ReturnType<typeof open> | undefined;
let turn = Promise.resolve();
port.onmessage = ({ data: { setup, job } }: MessageEvent<{ setup: Setup; job: Job }>) => {
  turn = turn.then(async () => {
    const place = await (opened ??= open(setup));
    port.postMessage(
      "page" in job ? await replyTo({ ...place, ...job.page }) : ratingOf(place.db, job),
    );
  });
};
