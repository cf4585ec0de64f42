// Applies matches to Glicko-2 ratings in order of their start, whatever order they are added in.

import rate from "glicko2-lite";
import { MAX_SEATS } from "../../../games/core/game.ts";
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

/** A player's rating and results so far. */
export interface Career {
  rating: number;
  /** The rating's deviation. */
  rd: number;
  /** The rating's volatility. */
  vol: number;
  wins: number;
  draws: number;
  losses: number;
  /** The number of matches under each version of the rules. */
  rules: Map<number, number>;
  imported: number;
  /** Orders players by their first match, and then by their seat in it. */
  debut: number;
}

/** A new player has the values that Glicko-2's author recommends. */
export const NEW_SKILL = { rating: 1500, rd: 350, vol: 0.06 };

/** One seat of a match, with its player's skill before the match, from which it is undone. */
interface Side extends Pick<Career, "rating" | "rd" | "vol" | "debut"> {
  player: string;
  career: Career;
  score: number;
}

interface Match extends Omit<MatchRow, "key" | "seats"> {
  sides: Side[];
}

/** The `debut` of a player none of whose matches is applied. */
const NO_DEBUT = -1;

function byStart(a: Match, b: Match): number {
  return a.startedMs - b.startedMs || Number(a.id > b.id) - Number(a.id < b.id);
}

function copySkill(from: Side | Career, to: Side | Career): void {
  to.rating = from.rating;
  to.rd = from.rd;
  to.vol = from.vol;
  to.debut = from.debut;
}

/**
 * The ratings of one game. Each match is a rating period of its own. Adding or removing a match
 * undoes those that began after it, and the next read applies them again. A change to an old match
 * means a year of them while players wait, so that is done in place, with no new objects to keep.
 */
export class Ladder implements Aggregate<MatchRow> {
  readonly #careers = new Map<string, Career>();
  readonly #bySession = new Map<number, Match>();
  /** The matches that the ratings include, in order. All began before any that is pending. */
  readonly #applied: Match[] = [];
  readonly #pending = new Set<Match>();

  /** Each player's career by their key. The careers change when the ladder does. */
  get careers(): ReadonlyMap<string, Readonly<Career>> {
    for (const match of [...this.#pending].sort(byStart)) this.#apply(match);
    this.#pending.clear();
    return this.#careers;
  }

  add({ key, id, startedMs, rules, imported, seats }: MatchRow): void {
    const pairs: [string, string][] = JSON.parse(seats);
    if (pairs.length < 2) return;
    const sides = pairs.map(([player, score]): Side => {
      const { rating, rd, vol } = NEW_SKILL;
      const career = this.#careers.get(player) ??
        {
          rating,
          rd,
          vol,
          debut: NO_DEBUT,
          wins: 0,
          draws: 0,
          losses: 0,
          imported: 0,
          rules: new Map(),
        };
      this.#careers.set(player, career);
      return { rating, rd, vol, debut: NO_DEBUT, player, career, score: Number(score) };
    });
    const match = { id, startedMs, rules, imported, sides };
    this.#undoFrom(match);
    this.#count(match, 1);
    this.#pending.add(match);
    this.#bySession.set(key, match);
  }

  remove(key: number): void {
    const match = this.#bySession.get(key);
    if (!match) return;
    this.#undoFrom(match);
    this.#count(match, -1);
    this.#pending.delete(match);
    this.#bySession.delete(key);
  }

  /** Adds a match to its players' results, or takes it out. These do not depend on the order. */
  #count({ sides, rules, imported }: Match, change: 1 | -1): void {
    const scores = sides.map(({ score }) => score);
    for (const [seat, { player, career }] of sides.entries()) {
      career[resultOf(scores, seat)] += change;
      career.imported += change * imported;
      const matches = (career.rules.get(rules) ?? 0) + change;
      if (matches > 0) career.rules.set(rules, matches);
      else career.rules.delete(rules);
      if (career.rules.size === 0) this.#careers.delete(player);
    }
  }

  #apply(match: Match): void {
    const { sides } = match;
    for (const side of sides) copySkill(side.career, side);
    for (let seat = 0; seat < sides.length; seat++) {
      const own = sides[seat], { career } = own;
      const opponents: [number, number, number][] = [];
      for (const other of sides) {
        // The result is 1 for a win, 0.5 for a draw and 0 for a loss.
        const result = (Math.sign(own.score - other.score) + 1) / 2;
        if (other !== own) opponents.push([other.rating, other.rd, result]);
      }
      ({ rating: career.rating, rd: career.rd, vol: career.vol } = rate(
        own.rating,
        own.rd,
        own.vol,
        opponents,
      ));
      if (own.debut === NO_DEBUT) career.debut = this.#applied.length * MAX_SEATS + seat;
    }
    this.#applied.push(match);
  }

  /** Makes every applied match pending, unless it began before `first`. */
  #undoFrom(first: Match): void {
    while (this.#applied.length > 0 && byStart(this.#applied.at(-1)!, first) >= 0) {
      const match = this.#applied.pop()!;
      for (const side of match.sides) copySkill(side, side.career);
      this.#pending.add(match);
    }
  }
}
