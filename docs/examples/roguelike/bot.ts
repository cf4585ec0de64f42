// A bot that fights whatever it sees, explores while it has oil to spare, and then goes down.

import type { Bot } from "reprise";
import { type Cell, distance, STEPS, stepTowards, xOf, yOf } from "./grid.ts";
import type { View } from "./state.ts";
import { TONIC_HEALTH } from "./things.ts";

/** Returns the direction of the first step towards the nearest monster, if one can be reached. */
function charge({ hero, map, monsters }: View): string | undefined {
  if (monsters.length === 0) return;
  const isOpen = (cell: Cell): boolean => !"# ".includes(map[yOf(cell)][xOf(cell)]);
  const step = stepTowards(hero.at, isOpen, (cell) => monsters.some(({ at }) => at === cell));
  return Object.keys(STEPS).find((direction) => hero.at + STEPS[direction] === step);
}

const bot: Bot<View> = () => (view, ask) => {
  const { hero, monsters } = view;
  const near = monsters.filter(({ at, stunned }) => !stunned && distance(at, hero.at) <= 2);
  const wishes = [
    hero.health <= hero.maxHealth - TONIC_HEALTH && "tonic",
    (near.length > 1 || near.some(({ name }) => name === "shade")) && hero.oil > 80 && "flare",
    charge(view),
    hero.oil < 200 && "stairs",
    "explore",
    "stairs",
  ];
  return wishes.find((wish) => wish && ask.kind === "choice" && ask.choices.includes(wish)) ||
    "wait";
};

export default bot;
