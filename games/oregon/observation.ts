import type { Ask } from "../core/ask.ts";
import { clip, type Observation } from "../core/observation.ts";
import { TRAIL_MILES } from "./state.ts";
import type { OregonView } from "./view.ts";

/** The questions that a trainer meets. As for a bot, the shots are fired for it. */
const ASKS = [
  ...["instructions", "skill"],
  ...["buy_oxen", "buy_food", "buy_ammunition", "buy_clothing", "buy_supplies"],
  ...["first_action", "action", "eat", "tactic"],
  ...["fort_food", "fort_ammunition", "fort_clothing", "fort_supplies"],
];

/** The menus' items by their first words, which unlike their numbers each mean one thing. */
const ITEMS = [
  ...["expert", "good", "average", "unpractised", "hopeless"],
  ...["fort", "hunt", "travel"],
  ...["poorly", "moderately", "well"],
  ...["flee", "attack", "keep", "circle"],
];

/** A purchase is this many hundredths of the way from the least that may be spent to the most. */
const SHARES = [0, 5, 10, 15, 20, 30, 40, 50, 60, 80, 100];

function itemAnswer(ask: Ask, item: string): string | undefined {
  if (ask.kind !== "choice") return undefined;
  const number = ask.aliases?.[item];
  return number !== undefined && ask.choices.includes(number) ? number : undefined;
}

function shareAnswer(ask: Ask, share: number): number | undefined {
  if (ask.kind !== "number") return undefined;
  return ask.min + Math.round((ask.max - ask.min) * share / 100);
}

/** docs/training.md lists the numbers. Trained policies depend on them, so they do not change. */
export const observation: Observation<OregonView> = {
  actions: ["begin", ...ITEMS, ...SHARES.map((share) => `spend ${share}%`)],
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
    for (const share of SHARES) answers.push(shareAnswer(ask, share));
    return answers;
  },
};
