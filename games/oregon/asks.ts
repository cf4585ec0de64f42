// The Oregon Trail's questions: its menus, purchases and shots.

import type { Ask } from "../core/ask.ts";
import { isScarce } from "./hunts.ts";
import { nearestFort } from "./places.ts";
import { ration, type Scene, type Stock, type Trail } from "./state.ts";
import { GUNSHOTS } from "./text.ts";
import type { OregonView } from "./view.ts";

const SHOT_LIMIT_MS = 15000;
export const HUNT_BULLETS = 40;

type Stocks = Readonly<Record<Stock, number>>;

interface MenuItem {
  /** The item's text. A player may type its first word instead of the item's number. */
  readonly label: string;
  readonly hint: string | ((view: OregonView) => string);
  /** Returns the reason why the item cannot be chosen at present, or false if it can be. */
  barred?(stocks: Stocks): string | false;
}

const HUNT: MenuItem = {
  label: "Hunt",
  hint: (view) =>
    `brings ${isScarce(view) ? "little food up here" : "food"}; costs 45 miles and a few bullets`,
  barred: ({ ammunition }) =>
    ammunition < HUNT_BULLETS &&
    `A hunt needs ${HUNT_BULLETS} bullets, and you have ${ammunition}.`,
};
const FORT: MenuItem = {
  label: "Fort",
  hint: ({ mileage }) => `buy at ${nearestFort(mileage)}; costs 45 miles`,
};
const TRAVEL: MenuItem = { label: "Travel on", hint: "Oregon is not getting any closer by itself" };

function meal(eating: number, label: string, hint: string): MenuItem {
  const needed = ration(eating);
  return {
    label,
    hint: `${needed} food; ${hint}`,
    barred: ({ food }) => food < needed && `That takes ${needed} food, and you have ${food}.`,
  };
}

/**
 * The numbered menus, by ask id. Both the asks and the rendered menus are built from this table.
 */
const MENUS: Readonly<Record<string, { prompt: string; items: readonly MenuItem[] }>> = {
  skill: {
    prompt: "How good a shot are you?",
    items: [
      { label: "Expert", hint: "you have a second to prove it" },
      { label: "Good", hint: "two seconds for a perfect shot" },
      { label: "Average", hint: "three seconds" },
      { label: "Unpractised", hint: "four seconds" },
      { label: "Hopeless", hint: "five seconds; the wildlife will wait" },
    ],
  },
  first_action: { prompt: "What will you do?", items: [HUNT, TRAVEL] },
  action: {
    prompt: "What will you do?",
    items: [FORT, HUNT, TRAVEL],
  },
  eat: {
    prompt: "How will you eat?",
    items: [
      meal(1, "Poorly", "any illness will hit hard"),
      meal(2, "Moderately", "nobody complains, much"),
      meal(3, "Well", "most illness will be mild"),
    ],
  },
  tactic: {
    prompt: "How will you meet them?",
    items: [
      { label: "Flee", hint: "gains ground, but wears out the oxen" },
      { label: "Attack", hint: "costs bullets" },
      { label: "Keep going", hint: "and hope that they do the same" },
      { label: "Circle the wagons", hint: "costs ground, but fewer bullets than attacking" },
    ],
  },
};

/** Returns the current menu's items. A barred item has no number, and its hint is the reason. */
export function menuOf(view: OregonView): { number?: string; label: string; hint: string }[] {
  return (MENUS[view.asking ?? ""]?.items ?? []).map(({ label, hint, barred }, i) => {
    const reason = barred?.(view);
    if (reason) return { label, hint: reason };
    return { number: `${i + 1}`, label, hint: typeof hint === "string" ? hint : hint(view) };
  });
}

/** The goods that shops sell, keyed by the last word of the ask's id. Forts do not sell oxen. */
export const GOODS = {
  oxen: { stock: "animals", name: "oxen", hint: "$200 to $300; a dearer team is faster" },
  food: { stock: "food", name: "food", hint: "a fortnight takes 13 to 23" },
  ammunition: { stock: "ammunition", name: "bullets", hint: "for hunting and for trouble" },
  clothing: { stock: "clothing", name: "clothing", hint: "against the mountain cold" },
  supplies: { stock: "supplies", name: "supplies", hint: "medicine and spare parts" },
} as const;

const ALIASES = new Map(
  Object.entries(MENUS).map(([id, { items }]) => [
    id,
    Object.fromEntries(
      items.map(({ label }, i) => [label.split(" ")[0].toLowerCase(), `${i + 1}`]),
    ),
  ]),
);

const LABELS = new Map(
  Object.entries(MENUS).map(([id, { items }]) => [
    id,
    Object.fromEntries(items.map(({ label }, i) => [i + 1, label])),
  ]),
);

/**
 * Yields `ask` and returns the input. Every ask must go through this function, because it clears
 * the news and `facing` once the player has answered.
 */
export function* askPlayer(trail: Trail, ask: Ask): Scene<string> {
  const input = yield ask;
  trail.news = [];
  trail.facing = null;
  return input;
}

/** Asks the player to choose from one of the {@link MENUS}, and returns the item's number. */
export function* choose(trail: Trail, id: string): Scene<number> {
  const { prompt, items } = MENUS[id];
  const choices: string[] = [];
  const barred: Record<string, string> = {};
  items.forEach((item, i) => {
    const reason = item.barred?.(trail);
    if (reason) barred[i + 1] = reason;
    else choices.push(`${i + 1}`);
  });
  const labels = LABELS.get(id);
  const aliases = ALIASES.get(id);
  const ask: Ask = { id, prompt, kind: "choice", choices, labels, aliases, barred };
  return Number(yield* askPlayer(trail, ask));
}

/**
 * Asks how much to spend on one of the {@link GOODS}, and makes the purchase. Each dollar buys
 * `percent` cents' worth, and the total is rounded down to whole dollars.
 */
export function* sell(
  trail: Trail,
  shop: "buy" | "fort",
  good: keyof typeof GOODS,
  { min, max, percent }: { min: number; max: number; percent: number },
): Scene {
  const { stock, name } = GOODS[good];
  const prompt = `You have $${trail.cash}. How much for ${name} ($${min} to $${max})?`;
  const ask: Ask = { id: `${shop}_${good}`, prompt, kind: "number", min, max };
  const dollars = Number(yield* askPlayer(trail, ask));
  trail.cash -= dollars;
  trail[stock] += Math.floor(percent * dollars / 100) * (stock === "ammunition" ? 50 : 1);
}

/** Asks for a timed shot, and returns its grade, from 1 (the best) to 5. */
export function* shoot(trail: Trail, facing: Trail["facing"]): Scene<number> {
  trail.facing = facing;
  const prompt = "Steady... fire at the signal.";
  const ms = Number(
    yield* askPlayer(trail, { id: "shoot", prompt, kind: "reaction", limitMs: SHOT_LIMIT_MS }),
  );
  const time = ms - 1000 * (trail.skill - 1);
  const grade = ms > SHOT_LIMIT_MS ? 5 : time < 1000 ? 1 : time < 2000 ? 2 : time < 4000 ? 3 : 4;
  trail.report(GUNSHOTS[grade - 1]);
  return grade;
}
