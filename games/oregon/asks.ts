import type { Ask } from "../core/ask.ts";
import { isScarce } from "./hunts.ts";
import { nearestFort } from "./places.ts";
import { ration, type Scene, type Stock, type Trail } from "./state.ts";
import { GUNSHOTS } from "./text.ts";
import type { OregonView } from "./view.ts";

const SHOT_LIMIT_MS = 15000;
const HUNT_BULLETS = 40;

type Stocks = Readonly<Record<Stock, number>>;

interface Item {
  /** Its first word may be typed in place of the number. */
  readonly label: string;
  readonly hint: string | ((view: OregonView) => string);
  /** The reason that it cannot be chosen now, if there is one. */
  barred?(stocks: Stocks): string | false;
}

const HUNT: Item = {
  label: "Hunt",
  hint: (view) =>
    `brings ${isScarce(view) ? "little food up here" : "food"}; costs 45 miles and a few bullets`,
  barred: ({ ammunition }) =>
    ammunition < HUNT_BULLETS &&
    `A hunt needs ${HUNT_BULLETS} bullets, and you have ${ammunition}.`,
};
const FORT: Item = {
  label: "Fort",
  hint: ({ mileage }) => `buy at ${nearestFort(mileage)}; costs 45 miles`,
};
const TRAVEL: Item = { label: "Travel on", hint: "Oregon is not getting any closer by itself" };

function meal(eating: number, label: string, hint: string): Item {
  const needed = ration(eating);
  return {
    label,
    hint: `${needed} food; ${hint}`,
    barred: ({ food }) => food < needed && `That takes ${needed} food, and you have ${food}.`,
  };
}

/** The numbered menus, by the id of their ask. Both the ask and the picture come from here. */
const MENUS: Readonly<Record<string, { prompt: string; items: readonly Item[] }>> = {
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

/** The menu on show. An item that cannot be chosen has no number, and the reason as its hint. */
export function menuOf(view: OregonView): { number?: string; label: string; hint: string }[] {
  return (MENUS[view.asking ?? ""]?.items ?? []).map(({ label, hint, barred }, i) => {
    const reason = barred?.(view);
    if (reason) return { label, hint: reason };
    return { number: `${i + 1}`, label, hint: typeof hint === "string" ? hint : hint(view) };
  });
}

/** What the shops sell, by the last word of the ask's id. Forts have no oxen. */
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

/** Every question goes through here, since an answer is what clears the old news. */
export function* answer(trail: Trail, ask: Ask): Scene<string> {
  const input = yield ask;
  trail.news = [];
  trail.facing = null;
  return input;
}

/** Asks one of the {@link MENUS}, and gives the number chosen. */
export function* choose(trail: Trail, id: string): Scene<number> {
  const { prompt, items } = MENUS[id];
  const choices: string[] = [];
  const barred: Record<string, string> = {};
  items.forEach((item, i) => {
    const reason = item.barred?.(trail);
    if (reason) barred[i + 1] = reason;
    else choices.push(`${i + 1}`);
  });
  const labels = LABELS.get(id), aliases = ALIASES.get(id);
  const ask: Ask = { id, prompt, kind: "choice", choices, labels, aliases, barred };
  return Number(yield* answer(trail, ask));
}

/** Sells one of the {@link GOODS}. A dollar buys `percent` cents' worth, rounded down in all. */
export function* sell(
  trail: Trail,
  shop: "buy" | "fort",
  good: keyof typeof GOODS,
  { min, max, percent }: { min: number; max: number; percent: number },
): Scene {
  const { stock, name } = GOODS[good];
  const prompt = `You have $${trail.cash}. How much for ${name} ($${min} to $${max})?`;
  const ask: Ask = { id: `${shop}_${good}`, prompt, kind: "number", min, max };
  const dollars = Number(yield* answer(trail, ask));
  trail.cash -= dollars;
  trail[stock] += Math.floor(percent * dollars / 100) * (stock === "ammunition" ? 50 : 1);
}

/** Takes a shot, and gives its grade, from 1 (the best) to 5. */
export function* shoot(trail: Trail, facing: Trail["facing"]): Scene<number> {
  trail.facing = facing;
  const prompt = "Steady... fire at the signal.";
  const ms = Number(
    yield* answer(trail, { id: "shoot", prompt, kind: "reaction", limitMs: SHOT_LIMIT_MS }),
  );
  const time = ms - 1000 * (trail.skill - 1);
  const grade = ms > SHOT_LIMIT_MS ? 5 : time < 1000 ? 1 : time < 2000 ? 2 : time < 4000 ? 3 : 4;
  trail.report(GUNSHOTS[grade - 1]);
  return grade;
}
