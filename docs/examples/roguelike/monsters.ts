// What the monsters do in their turn.

import type { Rng } from "reprise";
import { distance } from "./grid.ts";
import { type Monster, pathBetween } from "./level.ts";
import type { State } from "./state.ts";
import { MONSTERS, MOTH_OIL } from "./things.ts";

/** A monster loses your trail if its path to you is longer than this. */
const TRAIL = 14;

export function moveMonsters(state: State, rng: Rng): void {
  const { hero, level, lit } = state;
  for (const monster of level.monsters) {
    if (monster.stunned > 0) monster.stunned--;
    else if (!monster.isAwake) monster.isAwake = lit.has(monster.at) && rng.int("wake", 0, 1) === 1;
    else if (distance(monster.at, hero.at) < TRAIL) hunt(state, monster, rng);
  }
}

function hunt(state: State, monster: Monster, rng: Rng): void {
  const { hero, level } = state;
  const path = pathBetween(level, monster.at, hero.at);
  if (path.length > TRAIL) return;
  if (path[1] === hero.at) attack(state, monster, rng);
  else if (!level.monsters.some(({ at }) => at === path[1])) monster.at = path[1];
  if (monster.name === "golem") monster.stunned = 1;
}

function attack({ hero, news }: State, { name }: Monster, rng: Rng): void {
  if (name === "moth" && hero.oil > 0) {
    hero.oil = Math.max(0, hero.oil - MOTH_OIL);
    news.push("The moth drinks your oil.");
    return;
  }
  const damage = rng.int("bite", 0, MONSTERS[name].damage);
  hero.health = Math.max(0, hero.health - damage);
  news.push(damage ? `The ${name} hits for ${damage}.` : `The ${name} misses.`);
}
