// Applies matches to Glicko-2 ratings in order of their start, whatever order they are added in.

import rate from "glicko2-lite";
import { resultOf } from "../../session/seats.ts";
import type { Aggregate } from "./cache.ts";

export interface MatchRow {
  key: number;
  id: string;
  startedMs: number;
  rules: number;
  imported: number;
  /** JSON with the key and the score of each seat's player. A score is text, to keep its digits. */
  seats: string;
}

/** A player's rating and results after some match. */
export interface Career {
  skill: { rating: number; rd: number; vol: number };
  wins: number;
  draws: number;
  losses: number;
  rules: readonly number[];
  imported: number;
}

/** A new player has the values that Glicko-2's author recommends. */
export const NEW_CAREER: Career = {
  skill: { rating: 1500, rd: 350, vol: 0.06 },
  wins: 0,
  draws: 0,
  losses: 0,
  rules: [],
  imported: 0,
};

interface Match extends Omit<MatchRow, "key" | "seats"> {
  players: string[];
  scores: number[];
  /** The players' careers before the match, from which it is undone. */
  before: Career[];
}

function byStart(a: Match, b: Match): number {
  return a.startedMs - b.startedMs || Number(a.id > b.id) - Number(a.id < b.id);
}

/**
 * The ratings of one game. Each match is a rating period of its own. Adding or removing a match
 * undoes those that began after it, and the next read applies them again.
 */
export class Ladder implements Aggregate<MatchRow> {
  readonly #careers = new Map<string, Career>();
  readonly #bySession = new Map<number, Match>();
  /** The matches that the careers include, in order. All began before any that is pending. */
  readonly #applied: Match[] = [];
  readonly #pending = new Set<Match>();

  /** Each player's career by their key, in the order of their first matches. */
  get careers(): ReadonlyMap<string, Career> {
    for (const match of [...this.#pending].sort(byStart)) this.#apply(match);
    this.#pending.clear();
    return this.#careers;
  }

  add({ key, id, startedMs, rules, imported, seats }: MatchRow): void {
    const pairs: [string, string][] = JSON.parse(seats);
    if (pairs.length < 2) return;
    const players = pairs.map(([player]) => player);
    const scores = pairs.map(([, score]) => Number(score));
    const match = { id, startedMs, rules, imported, players, scores, before: [] };
    this.#undoFrom(match);
    this.#pending.add(match);
    this.#bySession.set(key, match);
  }

  remove(key: number): void {
    const match = this.#bySession.get(key);
    if (!match) return;
    this.#undoFrom(match);
    this.#pending.delete(match);
    this.#bySession.delete(key);
  }

  #apply(match: Match): void {
    const { players, scores, rules, imported } = match;
    const before = players.map((player) => this.#careers.get(player) ?? NEW_CAREER);
    for (const [seat, player] of players.entries()) {
      const opponents = before.map(({ skill }, other): [number, number, number] => {
        // 1 for a win, 0.5 for a draw and 0 for a loss.
        const result = (Math.sign(scores[seat] - scores[other]) + 1) / 2;
        return [skill.rating, skill.rd, result];
      }).toSpliced(seat, 1);
      const career = { ...before[seat] };
      const { rating, rd, vol } = career.skill;
      career.skill = rate(rating, rd, vol, opponents);
      career[resultOf(scores, seat)]++;
      career.imported += imported;
      if (!career.rules.includes(rules)) career.rules = [...career.rules, rules];
      this.#careers.set(player, career);
    }
    match.before = before;
    this.#applied.push(match);
  }

  /** Makes every applied match pending, unless it began before `first`. */
  #undoFrom(first: Match): void {
    while (this.#applied.length > 0 && byStart(this.#applied.at(-1)!, first) >= 0) {
      const match = this.#applied.pop()!;
      for (const [seat, player] of match.players.entries()) {
        if (match.before[seat] === NEW_CAREER) this.#careers.delete(player);
        else this.#careers.set(player, match.before[seat]);
      }
      this.#pending.add(match);
    }
  }
}
