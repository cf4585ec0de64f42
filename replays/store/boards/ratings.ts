// Glicko-2 ratings for a game with seats. They are computed from the matches, and never stored.

import { type Player, playerKey } from "../../session/names.ts";
import type { Database } from "../db/database.ts";
import { conditionOf, type Filter, IMPORTED, isFiltered } from "../sessions/filter.ts";
import { aggregateOf, inSnapshot } from "./cache.ts";
import { type Career, Ladder, NEW_SKILL } from "./ladder.ts";

/** A registered player's line in a game's ratings. */
export interface Rating {
  /** 1 for the leader. Provisional ratings come last. A tie goes to whoever played first. */
  rank: number;
  /** The player's name. */
  name: string;
  /** The player's city. */
  city: string;
  /** The Glicko-2 rating, as a whole number. Everyone starts at 1500. */
  rating: number;
  /** Rated matches won. */
  wins: number;
  /** Rated matches drawn. */
  draws: number;
  /** Rated matches lost. */
  losses: number;
  /** The versions of the rules that the matches were played under. */
  rules: number[];
  /** How many of the matches were imported. */
  imported: number;
  /** How uncertain the rating is, as a whole number. It starts at 350, and falls with matches. */
  deviation: number;
  /** Whether the deviation is above 110, so that the rating says little yet. */
  provisional: boolean;
}

export type PlayerRating = Pick<Rating, "rating" | "provisional">;
type MatchFilter = Omit<Filter, "game" | "player">;

/** A player reaches this deviation after about a dozen even matches. */
const MAX_SETTLED_DEVIATION = 110;

const MATCH_COLUMNS = `key, id, started_ms startedMs, rules, ${IMPORTED} imported,
  (SELECT json_group_array(json_array(player_key, quote(score)) ORDER BY seat) FROM seats
   WHERE session = sessions.key AND score IS NOT NULL
     AND EXISTS (SELECT 1 FROM players p WHERE p.key = seats.player_key)) seats`;

/** The rating of a guest, or of a player with no rated match. */
export const NEWCOMER: PlayerRating = { rating: NEW_SKILL.rating, provisional: true };

function careersOf(db: Database, game: string, filter: MatchFilter): ReadonlyMap<string, Career> {
  const [condition, ...values] = conditionOf(db, { ...filter, game, player: undefined });
  return aggregateOf(db, {
    columns: [MATCH_COLUMNS],
    where: [`${condition} AND unranked IS NULL`, ...values],
    cacheAs: isFiltered(filter) ? undefined : `ratings of ${game}`,
  }, () => new Ladder()).careers;
}

function isProvisional({ rd }: Career): boolean {
  return Math.round(rd) > MAX_SETTLED_DEVIATION;
}

function byRank(a: Career, b: Career): number {
  return Number(isProvisional(a)) - Number(isProvisional(b)) || b.rating - a.rating ||
    a.debut - b.debut;
}

function playerRating(career: Career): PlayerRating {
  return { rating: Math.round(career.rating), provisional: isProvisional(career) };
}

/** Returns the rating of everyone who has played a ranked match, in the order of their ranks. */
export function ratings(db: Database, game: string, filter: MatchFilter = {}): Rating[] {
  const [careers, players] = inSnapshot(db, () => [
    careersOf(db, game, filter),
    db.all<Player & { key: string }>("SELECT key, name, city FROM players"),
  ]);
  const byKey = new Map(players.map((player) => [player.key, player]));
  return [...careers].sort(([, a], [, b]) => byRank(a, b)).map(([key, career], i) => {
    const { name, city } = byKey.get(key)!;
    const { rating, rd, wins, draws, losses, rules, imported } = career;
    return {
      rank: i + 1,
      name,
      city,
      rating: Math.round(rating),
      wins,
      draws,
      losses,
      rules: [...rules.keys()].sort((a, b) => a - b),
      imported,
      deviation: Math.round(rd),
      provisional: isProvisional(career),
    };
  });
}

/** Returns one player's rating. `player` is undefined for a guest. */
export function ratingOf(db: Database, game: string, player: Player | undefined): PlayerRating {
  const career = player && careersOf(db, game, {}).get(playerKey(player));
  return career ? playerRating(career) : NEWCOMER;
}

/** Returns the ratings and ranks of those of `players` who have one, without sorting everyone. */
export function rankedRatings(
  db: Database,
  game: string,
  players: Player[],
): (PlayerRating & Pick<Rating, "name" | "rank">)[] {
  const careers = careersOf(db, game, {});
  return players.flatMap((player) => {
    const own = careers.get(playerKey(player));
    if (!own) return [];
    const rank = 1 + [...careers.values()].filter((other) => byRank(other, own) < 0).length;
    return { name: player.name, rank, ...playerRating(own) };
  });
}
