// The state of a game, and the part of it that the player may know.

import type { Rng } from "reprise";
import { type Cell, cellAt, HEIGHT, WIDTH } from "./grid.ts";
import { digLevel, fieldOfView, type Level, type Monster } from "./level.ts";
import { FULL_LAMP, ITEMS } from "./things.ts";

export interface Hero {
  at: Cell;
  health: number;
  maxHealth: number;
  /** The most damage that one blow does. */
  blade: number;
  oil: number;
  tonics: number;
  gold: number;
}

export interface State {
  hero: Hero;
  depth: number;
  levels: number;
  level: Level;
  lit: Set<Cell>;
  /** What has happened since the last answer. */
  news: string[];
  hasEmber: boolean;
}

export interface View {
  hero: Hero;
  depth: number;
  levels: number;
  /** The rows of the level as the player remembers it. A space is a cell that has not been seen. */
  map: string[];
  lit: Cell[];
  /** The monsters that the lamp lights. */
  monsters: Monster[];
  news: string[];
}

export function newState(rng: Rng, levels: number): State {
  const level = digLevel(rng, 1, levels === 1);
  const at = level.entrance;
  const hero = { at, health: 20, maxHealth: 20, blade: 3, oil: FULL_LAMP, tonics: 1, gold: 0 };
  const news = [`The Ember lies on level ${levels}. Fetch it before your lamp runs dry.`];
  const state = { hero, depth: 1, levels, level, lit: new Set<Cell>(), news, hasEmber: false };
  shine(state);
  return state;
}

/** Lights the cells round the hero. The light shrinks as the oil runs low. */
export function shine(state: State): void {
  const { hero, level } = state;
  state.lit = fieldOfView(level, hero.at, Math.min(6, 1 + Math.ceil(hero.oil / 30)));
  for (const cell of state.lit) level.seen.add(cell);
}

export function monstersInSight({ level, lit }: State): Monster[] {
  return level.monsters.filter(({ at }) => lit.has(at));
}

export function viewOf(state: State): View {
  const { hero, depth, levels, level, lit, news } = state;
  const map = Array.from(
    { length: HEIGHT },
    (_, y) => Array.from({ length: WIDTH }, (_, x) => glyphAt(level, cellAt(x, y))).join(""),
  );
  const monsters = monstersInSight(state).map((monster) => ({ ...monster }));
  return { hero: { ...hero }, depth, levels, map, lit: [...lit], monsters, news: [...news] };
}

function glyphAt({ seen, floor, items, stairs }: Level, cell: Cell): string {
  if (!seen.has(cell)) return " ";
  const item = items.get(cell);
  if (item) return ITEMS[item].glyph;
  return cell === stairs ? ">" : floor.has(cell) ? "." : "#";
}
