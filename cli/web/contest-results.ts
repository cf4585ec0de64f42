// What the pages of a contest show: its results, which are cached, and the games to show an
// entrant.

import { inSnapshot } from "../../replays/store/boards/cache.ts";
import type { Challenge } from "../../replays/store/club/challenges.ts";
import {
  type EntryGame,
  lowestScores,
  resultsVersion,
  worstMatches,
} from "../../replays/store/contests/entry-games.ts";
import { type ContestResults, contestResults } from "../../replays/store/contests/results.ts";
import type { Database } from "../../replays/store/db/database.ts";

/** How many of its worst games an entrant's page lists, and how many forfeits at a time. */
export const GAMES_LISTED = 5;

const caches = new WeakMap<Database, Map<string, { version: string; results: ContestResults }>>();

/** Returns a contest's results. They are computed again only if they have changed. */
export function cachedResults(db: Database, contest: Challenge): ContestResults {
  if (!caches.has(db)) caches.set(db, new Map());
  const cache = caches.get(db)!;
  return inSnapshot(db, () => {
    const version = resultsVersion(db, contest);
    if (cache.get(contest.slug)?.version !== version) {
      cache.set(contest.slug, { version, results: contestResults(db, contest) });
    }
    return cache.get(contest.slug)!.results;
  });
}

/**
 * Returns an entry's worst games, apart from its forfeits, and at least {@link GAMES_LISTED} if it
 * has that many. In a game with seats, its losses come before its draws. The list then takes the
 * worst against each opponent in turn, beginning with the one that ranks lowest.
 */
export function worstGames(
  db: Database,
  contest: Challenge,
  { hasSeats, ranking }: ContestResults,
  name: string,
): EntryGame[] {
  if (!hasSeats) return lowestScores(db, contest, name, GAMES_LISTED);
  const places = new Map(ranking.map(({ name }, place) => [name, place]));
  const placeOf = ({ opponent }: EntryGame): number => places.get(opponent!) ?? 0;
  return worstMatches(db, contest, name, GAMES_LISTED)
    .sort((a, b) => a.score - b.score || a.nth - b.nth || placeOf(b) - placeOf(a));
}
