// Glicko-2 ratings for a game with seats. They are computed from the matches, and never stored.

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
  /** How many of the matches were imported. */
  imported: number;
}

/** The starting values that Glicko-2's author recommends. */
const INITIAL_SKILL = { rating: 1500, rd: 350, vol: 0.06 };

interface SeatRow extends Player {
  session: number;
  key: string;
  score: number;
  rules: number;
  imported: number;
}

/**
 * Returns the rating of everyone who has played a ranked match, best first. Matches are applied in
 * order of their start times, each as a separate rating period.
 */
export function ratings(
  db: Database,
  game: string,
  filter: Omit<Filter, "game" | "player"> = {},
): Rating[] {
  const [condition, ...values] = conditionOf(db, { ...filter, game, player: undefined });
  const seatRows = db.all<SeatRow>(
    `SELECT session, p.key, p.name, p.city, score, rules, imported
     FROM (SELECT key, id, started_ms, rules, ${IMPORTED} imported FROM sessions
           WHERE ${condition} AND unranked IS NULL) s
       JOIN seats ON session = s.key JOIN players p ON p.key = player_key
     WHERE score IS NOT NULL ORDER BY started_ms, id, seat`,
    ...values,
  );
  const lines = new Map<
    string,
    Omit<Rating, "rank" | "rating"> & { skill: typeof INITIAL_SKILL }
  >();
  for (const match of Map.groupBy(seatRows, ({ session }) => session).values()) {
    if (match.length < 2) continue;
    const before = match.map(({ key }) => lines.get(key)?.skill ?? INITIAL_SKILL);
    const scores = match.map(({ score }) => score);
    for (const [seat, { key, name, city, score, rules, imported }] of match.entries()) {
      const line = lines.get(key) ??
        { name, city, wins: 0, draws: 0, losses: 0, rules: [], imported: 0, skill: INITIAL_SKILL };
      lines.set(key, line);
      const opponents = before.map(({ rating, rd }, other): [number, number, number] => {
        // 1 for a win, 0.5 for a draw and 0 for a loss.
        const result = (Math.sign(score - scores[other]) + 1) / 2;
        return [rating, rd, result];
      }).toSpliced(seat, 1);
      line.skill = rate(line.skill.rating, line.skill.rd, line.skill.vol, opponents);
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

/** Returns a player's rating in `table`, or the starting rating for a guest or unlisted player. */
export function ratingIn(table: readonly Rating[], player: Player | undefined): number {
  const wanted = player && playerKey(player);
  return table.find((line) => playerKey(line) === wanted)?.rating ?? INITIAL_SKILL.rating;
}
