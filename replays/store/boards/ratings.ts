// Glicko-2 ratings for a game with seats. Nothing is stored: they follow from the matches.

import rate from "glicko2-lite";
import { type Player, playerKey } from "../../session/names.ts";
import { resultOf } from "../../session/seats.ts";
import type { Database } from "../db/database.ts";
import { conditionOf, type Filter, IMPORTED } from "../sessions/filter.ts";

/** A registered player's line in a game's ratings. */
export interface Rating {
  /** 1 for the leader. A tie goes to whoever played first. */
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
  /** How many of the matches came by import. */
  imported: number;
}

/** Where everyone starts: the values that Glicko-2's author gives. */
const NEWCOMER = { rating: 1500, rd: 350, vol: 0.06 };

interface Played extends Player {
  session: number;
  key: string;
  score: number;
  rules: number;
  imported: number;
}

/**
 * Everyone who has played a ranked match, best first. Matches count in the order in which they
 * began, and each is a rating period of its own.
 */
export function ratings(
  db: Database,
  game: string,
  filter: Omit<Filter, "game" | "player"> = {},
): Rating[] {
  const [condition, ...values] = conditionOf(db, { ...filter, game, player: undefined });
  const played = db.all<Played>(
    `SELECT session, p.key, p.name, p.city, score, rules, imported
     FROM (SELECT key, id, started_ms, rules, ${IMPORTED} imported FROM sessions
           WHERE ${condition} AND unranked IS NULL) s
       JOIN seats ON session = s.key JOIN players p ON p.key = player_key
     WHERE score IS NOT NULL ORDER BY started_ms, id, seat`,
    ...values,
  );
  const lines = new Map<string, Omit<Rating, "rank" | "rating"> & { skill: typeof NEWCOMER }>();
  for (const match of Map.groupBy(played, ({ session }) => session).values()) {
    if (match.length < 2) continue;
    const before = match.map(({ key }) => lines.get(key)?.skill ?? NEWCOMER);
    const scores = match.map(({ score }) => score);
    for (const [seat, { key, name, city, score, rules, imported }] of match.entries()) {
      const line = lines.get(key) ??
        { name, city, wins: 0, draws: 0, losses: 0, rules: [], imported: 0, skill: NEWCOMER };
      lines.set(key, line);
      const games = before.map((
        { rating, rd },
        other,
      ): [number, number, number] => [rating, rd, (Math.sign(score - scores[other]) + 1) / 2])
        .toSpliced(seat, 1);
      line.skill = rate(line.skill.rating, line.skill.rd, line.skill.vol, games);
      line[resultOf(scores, seat)]++;
      line.imported += imported;
      if (!line.rules.includes(rules)) line.rules = [...line.rules, rules].sort((a, b) => a - b);
    }
  }
  return [...lines.values()].sort((a, b) => b.skill.rating - a.skill.rating)
    .map(({ name, city, skill, ...tally }, i) => (
      { rank: i + 1, name, city, rating: Math.round(skill.rating), ...tally }
    ));
}

/** A player's rating in `table`. A guest, or anyone who is not in it, has a newcomer's. */
export function ratingIn(table: readonly Rating[], player: Player | undefined): number {
  const wanted = player && playerKey(player);
  return table.find((line) => playerKey(line) === wanted)?.rating ?? NEWCOMER.rating;
}
