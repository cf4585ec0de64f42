// A contest's results as plain data, for any front end.

import { Mean, rankByMean } from "../../reports/statistics.ts";
import { type BotRecord, CrossTable } from "../../reports/tournament.ts";
import type { Challenge } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { entriesOf, type Entry, seatsOf } from "./entries.ts";

/** How an entry has done, against one opponent or in all its games. */
export interface Performance {
  games: number;
  /** The mean score or, in a game with seats, the mean points per game, from 0 to 1. */
  mean: number;
  /** The 95% interval of `mean`, or null if there are too few games for one. */
  interval: [number, number] | null;
  forfeits: number;
  /** These three are present if the game has seats. */
  wins?: number;
  draws?: number;
  losses?: number;
}

export interface RankedEntry extends Performance {
  /** 1 for the leader. Entries with the same mean share a rank. */
  rank: number;
  name: string;
}

/** Every field is safe to show while the contest is open. */
export interface ContestResults {
  hasSeats: boolean;
  /** The entries that have a game, best first. */
  ranking: RankedEntry[];
  /**
   * `against[a][b]` is how `ranking[a]` has done against `ranking[b]`, or null if they have not
   * met. It is empty if the game has no seats.
   */
  against: (Performance | null)[][];
  /** The entries that passed their trial, and have no game yet. */
  waiting: string[];
  /** The entries that failed their trial. The error is null while the contest is open. */
  leftOut: { name: string; error: string | null }[];
  /** How many games count. */
  games: number;
  /** How many games the table lacks. Unless it is 0, the table is incomplete. */
  missing: number;
}

/** The games of one lineup, by round. `opponent` is an entry's key. */
interface LineupGames {
  opponent: number;
  rounds: number[];
  scores: number[];
  forfeits: (number | null)[];
}

/** Arrays are far quicker to read than a row for each game. */
function gamesOf(db: Database, { key }: Entry): LineupGames[] {
  return db.all<{ opponent: number; rounds: string; scores: string; forfeits: string }>(
    `SELECT opponent, json_group_array(round) rounds, json_group_array(score) scores,
       json_group_array(forfeit) forfeits
     FROM entry_games WHERE entry = ? GROUP BY opponent`,
    key,
  ).map(({ opponent, rounds, scores, forfeits }) => ({
    opponent,
    rounds: JSON.parse(rounds),
    scores: JSON.parse(scores),
    forfeits: JSON.parse(forfeits),
  }));
}

function soloPerformance(db: Database, entry: Entry): Performance | null {
  const [games] = gamesOf(db, entry);
  if (!games) return null;
  const scores = new Mean();
  for (const score of games.scores) scores.add(score);
  const forfeits = games.forfeits.filter((seat) => seat !== null).length;
  return { games: scores.count, mean: scores.mean, interval: scores.interval, forfeits };
}

function crossTable(db: Database, contest: Challenge, entries: Entry[]): CrossTable {
  const indexes = new Map(entries.map(({ key }, i) => [key, i]));
  const lineups = entries.flatMap((entry, a) =>
    gamesOf(db, entry).filter(({ opponent }) => indexes.has(opponent))
      .map((games) => ({ ...games, bots: [a, indexes.get(games.opponent)!], next: 0 }))
  );
  const table = new CrossTable(entries.length, lineups.map(({ bots }) => bots));
  for (let round = 1; round <= contest.rounds; round++) {
    for (const lineup of lineups) {
      if (lineup.rounds[lineup.next] !== round) continue;
      table.addGame(lineup.bots, lineup.scores[lineup.next], lineup.forfeits[lineup.next++]);
    }
    table.endSeed();
  }
  return table;
}

function matchPerformance(record: BotRecord): Performance | null {
  const { share, interval, wins, draws, losses, forfeits } = record;
  const games = wins + draws + losses;
  return games ? { games, mean: share, interval, forfeits, wins, draws, losses } : null;
}

/** Returns a contest's table. It depends only on which games count, and not on their order. */
export function contestResults(db: Database, contest: Challenge): ContestResults {
  const all = entriesOf(db, contest);
  const entries = all.filter(({ error }) => error === null);
  const table = seatsOf(db, contest) > 1 ? crossTable(db, contest, entries) : undefined;
  const overall = table?.overall.map(matchPerformance) ??
    entries.map((entry) => soloPerformance(db, entry));
  const played = [...overall.keys()].filter((i) => overall[i]);
  const ranks = rankByMean(played.map((i) => overall[i]!.mean))
    .map(({ bot, rank }) => ({ i: played[bot], rank }));
  const games = played.reduce((sum, i) => sum + overall[i]!.games, 0) / (table ? 2 : 1);
  const lineups = entries.length * (table ? entries.length - 1 : 1);
  return {
    hasSeats: table !== undefined,
    ranking: ranks.map(({ i, rank }) => ({ rank, name: entries[i].name, ...overall[i]! })),
    against: table
      ? ranks.map((a) => ranks.map((b) => matchPerformance(table.against[a.i][b.i])))
      : [],
    waiting: entries.filter((_, i) => !overall[i]).map(({ name }) => name),
    leftOut: all.filter(({ error }) => error !== null)
      .map(({ name, error }) => ({ name, error: contest.open ? null : error })),
    games,
    missing: Math.max(0, lineups * contest.rounds - games),
  };
}

/** An entry's line in a season of several contests, in which it is known by its name. */
export interface SeasonEntry {
  rank: number;
  name: string;
  /** The sum of `scores`. */
  score: number;
  /** For each contest, its mean score or its points in percent. Null where it has no game. */
  scores: (number | null)[];
  forfeits: number;
}

/** Adds up the results of several contests, best first. */
export function contestSeason(contests: readonly ContestResults[]): SeasonEntry[] {
  const names = new Set(contests.flatMap(({ ranking }) => ranking.map(({ name }) => name)));
  const lines = [...names].sort().map((name) => {
    const own = contests.map(({ ranking }) => ranking.find((entry) => entry.name === name));
    const scores = own.map((entry, i) =>
      entry ? entry.mean * (contests[i].hasSeats ? 100 : 1) : null
    );
    // Rounding keeps equal totals equal, in whichever order they were added.
    const score = Number(scores.reduce<number>((sum, one) => sum + (one ?? 0), 0).toPrecision(12));
    const forfeits = own.reduce((sum, entry) => sum + (entry?.forfeits ?? 0), 0);
    return { name, score, scores, forfeits };
  });
  return rankByMean(lines.map(({ score }) => score))
    .map(({ bot, rank }) => ({ rank, ...lines[bot] }));
}
