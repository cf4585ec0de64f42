// Chooses the games of a contest that a static site holds. It may have hundreds of thousands.

import { Buffer } from "node:buffer";
import type { Challenge } from "../../replays/store/club/challenges.ts";
import { forfeitsOf } from "../../replays/store/contests/entry-games.ts";
import { cachedResults, GAMES_LISTED, worstGames } from "./contest-results.ts";
import type { PageContext } from "./pages/layout.tsx";
import { renderRoute } from "./routes.ts";

/** What the replays of one contest may take up. */
const MAX_CONTEST_BYTES = 20_000_000;

/**
 * Returns the ids of the games of a closed contest that a site holds. They are those that the
 * entrants' pages list, as far as they can be played back and their pages fit in `maxBytes`. Each
 * entry has an equal share of that, so that one bot's long notes take no room from the others.
 */
export async function contestReplays(
  context: PageContext,
  contest: Challenge,
  maxBytes = MAX_CONTEST_BYTES,
): Promise<Set<string>> {
  const { db } = context;
  const results = cachedResults(db, contest);
  const chosen = new Set<string>();
  for (const { name } of results.ranking) {
    const forfeits = forfeitsOf(db, contest, name, 0, GAMES_LISTED);
    const worst = worstGames(db, contest, results, name);
    const inTurn = Array.from({ length: GAMES_LISTED }, (_, i) => [forfeits[i], worst[i]]).flat();
    let room = maxBytes / results.ranking.length;
    for (const game of inTurn) {
      if (!game || chosen.has(game.session)) continue;
      const { status, body } = await renderRoute({ ...context, route: `sessions/${game.session}` });
      const bytes = Buffer.byteLength(body);
      if (status !== 200 || bytes > room) continue;
      room -= bytes;
      chosen.add(game.session);
    }
  }
  return chosen;
}
