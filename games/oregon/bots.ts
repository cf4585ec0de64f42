import type { Bot } from "../core/bot.ts";
import { TRAIL_MILES } from "./state.ts";
import type { OregonView } from "./view.ts";

/**
 * The answers that never vary. Food can be hunted and medicine cannot, so the money goes on speed,
 * bullets, clothes and supplies, and none is kept for forts. Modesty about shooting costs nothing.
 */
const FIXED: Readonly<Record<string, string | number>> = {
  instructions: "no",
  skill: "hopeless",
  buy_oxen: 300,
  buy_food: 1,
  buy_ammunition: 123,
  buy_clothing: 84,
  buy_supplies: 192,
};

/** Lives by the rifle, and fills the wagon on the plains against the blizzards to come. */
export const best: Bot<OregonView> = () => (view, ask) => {
  switch (ask.id) {
    case "first_action":
    case "action":
      return view.ammunition >= 40 && view.food < foodWanted(view) ? "hunt" : "travel";
    case "eat":
      // A meal matters only in illness, and illness comes only to the thinly dressed.
      return view.clothing < 21 && view.food >= 50 ? "well" : "poorly";
    case "tactic": {
      const hostile = view.messages.at(-1)?.tone === "bad";
      return hostile && view.ammunition > 120 ? "attack" : "keep";
    }
    default:
      return FIXED[ask.id];
  }
};

/**
 * A blizzard takes food, supplies and bullets together, so food is worth having as far as the
 * others would last. Hunting is safest on the plains, and with winter close only the next meal
 * counts. The numbers were tuned on simulated games.
 */
function foodWanted({ mileage, turn, supplies, ammunition }: OregonView): number {
  const left = TRAIL_MILES - mileage;
  const useful = 0.18 * left + 0.8 * supplies + ammunition / 32 - (mileage < 840 ? 45 : 115);
  const affordable = 252 * (19 - turn) - 1.66 * left - 147;
  return Math.max(14, Math.min(useful, affordable));
}
