// The thread that makes the server's pages. It only reads the database.

import { loadGame } from "../../../bench/load-game.ts";
import { messageOf } from "../../../games/errors.ts";
import { workLimit } from "../../../games/work-limit.ts";
import { Database } from "../../../replays/store/database.ts";
import type { Place } from "../pages/layout.tsx";
import { replyAt, troubleAt } from "../routes.ts";
import type { PageReply, PageRequest, Setup } from "./pages.ts";

async function replyTo(place: Place): Promise<PageReply> {
  try {
    return await replyAt(place);
  } catch (error) {
    const message = "The server could not make this page. Its organiser has been shown why.";
    return { ...troubleAt(place, { status: 500, message }), fault: messageOf(error) };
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
port.onmessage = ({ data }: MessageEvent<{ setup: Setup; request: PageRequest }>) => {
  turn = turn.then(async () => {
    port.postMessage(await replyTo({ ...await (opened ??= open(data.setup)), ...data.request }));
  });
};
