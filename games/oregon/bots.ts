import type { Bot } from "../bot.ts";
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
  buy_ammunition: 118,
  buy_clothing: 81,
  buy_supplies: 200,
};

/** Lives by the rifle, and fills the wagon on the plains against the blizzards to come. */
export const best: Bot<OregonView> = () => (view, ask) => {
  switch (ask.id) {
    case "first_action":
    case "action":
      return view.ammunition >= 40 && view.food < foodWanted(view) ? "hunt" : "travel";
    case "eat":
      // A meal matters only in illness, and illness comes only to the thinly dressed.
      return view.clothing < 21 && view.food >= 40 ? "well" : "poorly";
    case "tactic": {
      const hostile = view.messages.at(-1)?.tone === "bad";
      return hostile && view.ammunition > 120 ? "attack" : "keep";
    }
    default:
      return FIXED[ask.id];
  }
};

/** The more trail is left, the more blizzards; but with winter close, only the next meal counts. */
function foodWanted({ mileage, turn }: OregonView): number {
  const left = TRAIL_MILES - mileage;
  return left > 120 * (19 - turn) ? 14 : 40 + 0.3 * left;
}
