import type { Bot } from "../core/bot.ts";
import { HUNT_BULLETS } from "./asks.ts";
import { TRAIL_MILES } from "./state.ts";
import type { OregonView } from "./view.ts";

/**
 * The answers that never vary. Food can be hunted but supplies cannot, so the money is spent on
 * oxen, bullets, clothing and supplies, and none is kept for forts. Claiming the lowest skill gives
 * the most time to shoot, and has no penalty.
 */
const FIXED_ANSWERS: Readonly<Record<string, string | number>> = {
  instructions: "no",
  skill: "hopeless",
  buy_oxen: 300,
  buy_food: 1,
  buy_ammunition: 123,
  buy_clothing: 84,
  buy_supplies: 192,
};

/** Gets its food by hunting, and stocks up on the plains to prepare for blizzards. */
export const best: Bot<OregonView> = () => (view, ask) => {
  switch (ask.id) {
    case "first_action":
    case "action":
      return view.ammunition >= HUNT_BULLETS && view.food < foodWanted(view) ? "hunt" : "travel";
    case "eat":
      // Eating well matters only during an illness, and only a shortage of clothing causes illness.
      return view.clothing < 21 && view.food >= 50 ? "well" : "poorly";
    case "tactic": {
      const hostile = view.messages.at(-1)?.tone === "bad";
      return hostile && view.ammunition > 120 ? "attack" : "keep";
    }
    default:
      return FIXED_ANSWERS[ask.id];
  }
};

/**
 * Returns the amount of food below which the bot hunts. A blizzard consumes food, supplies and
 * bullets together, so extra food is useful only for as long as the other two would last. Hunting
 * is safest on the plains, and when winter is close there is time to hunt only for the next meal.
 * The constants were tuned on simulated games.
 */
function foodWanted({ mileage, turn, supplies, ammunition }: OregonView): number {
  const milesLeft = TRAIL_MILES - mileage;
  const useful = 0.18 * milesLeft + 0.8 * supplies + ammunition / 32 - (mileage < 840 ? 45 : 115);
  const affordable = 252 * (19 - turn) - 1.66 * milesLeft - 147;
  return Math.max(14, Math.min(useful, affordable));
}
