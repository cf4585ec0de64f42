import type { Ask } from "../core/ask.ts";
import { clip, type Observation } from "../core/observation.ts";
import { TRAIL_MILES } from "./state.ts";
import type { OregonView } from "./view.ts";

/** The ids of the asks that an agent answers. As with bots, `shoot` is answered automatically. */
const ASKS = [
  "instructions",
  "skill",
  "buy_oxen",
  "buy_food",
  "buy_ammunition",
  "buy_clothing",
  "buy_supplies",
  "first_action",
  "action",
  "eat",
  "tactic",
  "fort_food",
  "fort_ammunition",
  "fort_clothing",
  "fort_supplies",
];

/** The first word of each menu item. Unlike an item's number, it means the same in every menu. */
const ITEMS = [
  "expert",
  "good",
  "average",
  "unpractised",
  "hopeless",
  "fort",
  "hunt",
  "travel",
  "poorly",
  "moderately",
  "well",
  "flee",
  "attack",
  "keep",
  "circle",
];

/**
 * The amounts that can be spent, as percentages of the way from an ask's minimum to its maximum.
 */
const SPEND_PERCENTS = [0, 5, 10, 15, 20, 30, 40, 50, 60, 80, 100];

function itemAnswer(ask: Ask, item: string): string | undefined {
  if (ask.kind !== "choice") return undefined;
  const number = ask.aliases?.[item];
  return number !== undefined && ask.choices.includes(number) ? number : undefined;
}

function spendAnswer(ask: Ask, percent: number): number | undefined {
  if (ask.kind !== "number") return undefined;
  return ask.min + Math.round((ask.max - ask.min) * percent / 100);
}

/**
 * docs/bots/training.md lists the numbers. Trained policies depend on them, so they must not
 * change.
 */
export const observation: Observation<OregonView> = {
  actions: ["begin", ...ITEMS, ...SPEND_PERCENTS.map((percent) => `spend ${percent}%`)],
  encode(view) {
    const numbers = [
      view.turn / 18,
      clip(view.mileage / TRAIL_MILES),
      clip(view.food / 500),
      clip(view.ammunition / 10_000),
      clip(view.clothing / 500),
      clip(view.supplies / 500),
      clip(view.animals / 300),
      clip(view.cash / 700),
      view.skill / 5,
      clip(view.eventCount / 16),
      Number(view.needsDoctor),
      Number(view.southPassDone),
      Number(view.facing === "foes"),
    ];
    for (const id of ASKS) numbers.push(Number(id === view.asking));
    return numbers;
  },
  answers(_view, ask) {
    const answers: (string | number | undefined)[] = [ask.id === "instructions" ? "no" : undefined];
    for (const item of ITEMS) answers.push(itemAnswer(ask, item));
    for (const percent of SPEND_PERCENTS) answers.push(spendAnswer(ask, percent));
    return answers;
  },
};
