import type { Stock } from "./state.ts";

/** Days from the departure to 20 December, when winter closes the trail. */
const WINTER_DAY = 266;

/**
 * Returns the items of the score for arriving with these stocks, `day` days after the departure.
 */
export function scoreItems(
  { cash, food, clothing, supplies, ammunition }: Readonly<Record<Stock, number>>,
  day: number,
): [reason: string, points: number][] {
  const spare = WINTER_DAY - day;
  return [
    ["Arriving", 3000],
    [`${spare} ${spare === 1 ? "day" : "days"} to spare`, 20 * spare],
    ["Cash", cash],
    ["Food", food],
    ["Clothing", clothing],
    ["Supplies", supplies],
    ["Bullets", Math.floor(ammunition / 50)],
  ];
}
