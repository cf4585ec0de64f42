// What each of the player's answers does.

import type { Rng } from "reprise";
import { type Cell, neighbours, STEPS, stepTowards } from "./grid.ts";
import { digLevel, type Monster } from "./level.ts";
import { moveMonsters } from "./monsters.ts";
import { monstersInSight, shine, type State } from "./state.ts";
import { FLARE_OIL, FLASK_OIL, FULL_LAMP, type ItemName, TONIC_HEALTH } from "./things.ts";

export function act(state: State, action: string, rng: Rng): void {
  if (action === "explore") return explore(state, rng);
  if (action === "stairs") return takeStairs(state, rng);
  if (action === "tonic") drink(state);
  else if (action === "flare") flare(state);
  else if (action !== "wait") stepTo(state, state.hero.at + STEPS[action], rng);
  endTurn(state, rng);
}

function endTurn(state: State, rng: Rng): void {
  const { hero, news } = state;
  if (state.hasEmber) return;
  shine(state);
  moveMonsters(state, rng);
  if (hero.oil === 0) {
    hero.health = Math.max(0, hero.health - 1);
    news.push("The dark gnaws at you.");
  } else if (--hero.oil === 30) news.push("Your lamp gutters.");
}

function stepTo(state: State, to: Cell, rng: Rng): void {
  const { hero, level } = state;
  const monster = level.monsters.find(({ at }) => at === to);
  if (monster) {
    // A sleeping monster takes twice the damage.
    return wound(state, monster, rng.int("blow", 1, hero.blade) * (monster.isAwake ? 1 : 2));
  }
  hero.at = to;
  const item = level.items.get(to);
  level.items.delete(to);
  if (item) state.news.push(pickUp(state, item, rng));
}

function wound({ level, news }: State, monster: Monster, damage: number): void {
  monster.health -= damage;
  monster.isAwake = true;
  news.push(`You ${monster.health > 0 ? "wound" : "kill"} the ${monster.name}.`);
  level.monsters = level.monsters.filter(({ health }) => health > 0);
}

/** Applies an item, and returns what the player is told. */
function pickUp(state: State, item: ItemName, rng: Rng): string {
  const { hero } = state;
  switch (item) {
    case "gold": {
      const coins = rng.int("gold", 5, 15) * state.depth;
      hero.gold += coins;
      return `You pocket ${coins} gold.`;
    }
    case "oil":
      hero.oil = Math.min(FULL_LAMP, hero.oil + FLASK_OIL);
      return "You pour a flask into the lamp.";
    case "tonic":
      hero.tonics++;
      return "You find a tonic.";
    case "whetstone":
      hero.blade++;
      return "You sharpen your blade.";
    case "ember":
      state.hasEmber = true;
      return "You lift the Ember, and the whole mine glows.";
  }
}

function drink({ hero, news }: State): void {
  hero.tonics--;
  hero.health = Math.min(hero.maxHealth, hero.health + TONIC_HEALTH);
  news.push("The tonic warms you.");
}

function flare(state: State): void {
  state.hero.oil -= FLARE_OIL;
  state.news.push("The lamp flares!");
  for (const monster of monstersInSight(state)) {
    monster.stunned = 4;
    if (monster.name === "shade") wound(state, monster, monster.health);
  }
}

/** Returns the first step towards the nearest goal, over cells that the player has seen. */
function knownStep({ hero, level }: State, isGoal: (cell: Cell) => boolean): Cell | undefined {
  return stepTowards(hero.at, (cell) => level.floor.has(cell) && level.seen.has(cell), isGoal);
}

/** Returns the first step towards the nearest item or unseen place, if there is one. */
export function stepToExplore(state: State): Cell | undefined {
  const { items, seen } = state.level;
  const isGoal = (cell: Cell): boolean =>
    items.has(cell) || neighbours(cell).some((next) => !seen.has(next));
  return knownStep(state, isGoal);
}

/** Takes one step after another, until there is news, a monster in sight or no next step. */
function travel(state: State, nextStep: () => Cell | undefined, rng: Rng): void {
  for (let to = nextStep(); to !== undefined; to = nextStep()) {
    stepTo(state, to, rng);
    endTurn(state, rng);
    if (state.news.length > 0 || monstersInSight(state).length > 0) return;
  }
}

function explore(state: State, rng: Rng): void {
  travel(state, () => stepToExplore(state), rng);
}

/** Walks to the stairs, or goes down them if the hero is there already. */
function takeStairs(state: State, rng: Rng): void {
  const { hero, level } = state;
  if (hero.at !== level.stairs) {
    return travel(state, () => knownStep(state, (cell) => cell === level.stairs), rng);
  }
  state.depth++;
  state.level = digLevel(rng, state.depth, state.depth === state.levels);
  hero.at = state.level.entrance;
  hero.maxHealth += 3;
  hero.health = Math.min(hero.maxHealth, hero.health + 6);
  state.news.push(`You catch your breath, and climb down to level ${state.depth}.`);
  shine(state);
}
