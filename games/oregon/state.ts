import type { Ask } from "../core/ask.ts";
import type { Rng } from "../core/rng.ts";
import { scoreItems } from "./score.ts";
import type { Message, OregonView } from "./view.ts";

export const TRAIL_MILES = 2040;
export const MOUNTAINS_MILE = 950;

export type Death = "starved" | "no_supplies" | "no_doctor" | "snakebite" | "massacre" | "winter";
export type Ending = Death | "arrived";
export type Stock = "food" | "ammunition" | "clothing" | "supplies" | "animals" | "cash";
export type Changes = Partial<Record<Stock | "mileage", number>>;
export type News = readonly [tone: "plain" | "good" | "bad", text: string];

/** A part of the game, as a generator that yields asks and receives their inputs. */
export type Scene<Result = void> = Generator<Ask, Result, string>;

/** The state of one journey. */
export class Trail {
  turn = 0;
  /** The mileage in fifths of a mile, a unit in which every distance is a whole number. */
  fifths = 0;
  /** The mileage at which this fortnight began. */
  startMileage = 0;
  food = 0;
  ammunition = 0;
  clothing = 0;
  supplies = 0;
  animals = 0;
  cash = 700;
  skill = 1;
  eating = 1;
  eventCount = 0;
  needsDoctor = false;
  southPassDone = false;
  /** Days from the departure to the arrival. Undefined until the wagon arrives. */
  arrivalDay: number | undefined;
  facing: OregonView["facing"] = null;
  /** What has happened since the last input. */
  news: Message[] = [];

  constructor(readonly rng: Rng, readonly hardHunting: boolean) {}

  get mileage(): number {
    return Math.floor(this.fifths / 5);
  }

  /** The score if the journey ended now. */
  get score(): number {
    if (this.arrivalDay === undefined) return Math.min(this.mileage, TRAIL_MILES);
    return scoreItems(this, this.arrivalDay).reduce((sum, [, points]) => sum + points, 0);
  }

  /** Rolls a die: returns a whole number from 1 to `sides`. */
  roll(label: string, sides: number): number {
    return this.rng.int(label, 1, sides);
  }

  /** Adds a message to the news and applies its changes, so the two cannot disagree. */
  report([tone, text]: News, changes: Changes = {}): void {
    const applied: Changes = {};
    for (const key of Object.keys(changes) as (keyof Changes)[]) {
      const amount = changes[key] ?? 0;
      if (amount === 0) continue;
      if (key === "mileage") this.fifths += 5 * amount;
      else this[key] += amount;
      applied[key] = amount;
    }
    this.news.push({ tone, text, changes: applied });
  }

  /** Raises negative food, ammunition, clothing and supplies to 0. The oxen are not clamped. */
  clampStocks(): void {
    this.food = Math.max(0, this.food);
    this.ammunition = Math.max(0, this.ammunition);
    this.clothing = Math.max(0, this.clothing);
    this.supplies = Math.max(0, this.supplies);
  }
}

/** Returns the food eaten in a fortnight, for the meal choice `eating` (1 to 3). */
export function ration(eating: number): number {
  return 8 + 5 * eating;
}
