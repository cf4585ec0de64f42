// Digs a level and stocks it, and finds what can be seen and reached in it.

import { pick, type Rng } from "reprise";
import * as ROT from "rot-js";
import { type Cell, cellAt, distance, HEIGHT, reachable, WIDTH, xOf, yOf } from "./grid.ts";
import { type ItemName, LOOT, type MonsterName, MONSTERS } from "./things.ts";
import { withRot } from "./with-rot.ts";

export interface Monster {
  name: MonsterName;
  at: Cell;
  health: number;
  isAwake: boolean;
  /** The number of turns that it will miss. */
  stunned: number;
}

export interface Level {
  floor: Set<Cell>;
  entrance: Cell;
  /** Null on the last level, which has the Ember in its place. */
  stairs: Cell | null;
  monsters: Monster[];
  items: Map<Cell, ItemName>;
  /** Every cell that the lamp has lit, walls included. */
  seen: Set<Cell>;
}

export function digLevel(rng: Rng, depth: number, isLast: boolean): Level {
  const floor = new Set<Cell>();
  const digger = new ROT.Map.Digger(WIDTH, HEIGHT, { dugPercentage: 0.3 });
  withRot(rng, "level", () => digger.create((x, y, isWall) => isWall || floor.add(cellAt(x, y))));

  const entrance = pick(rng, "entrance", [...floor]);
  const free = Array.from(reachable(entrance, (cell) => floor.has(cell)), ([cell]) => cell)
    .filter((cell) => distance(cell, entrance) > 3);
  const farthest = free.pop()!;
  const place = (): Cell => free.splice(rng.int("place", 0, free.length - 1), 1)[0];

  const items = new Map(LOOT.map((name) => [place(), name]));
  if (isLast) items.set(farthest, "ember");
  const natives = (Object.keys(MONSTERS) as MonsterName[])
    .filter((name) => MONSTERS[name].depth <= depth);
  const monsters = Array.from({ length: 3 + 2 * depth }, () => {
    const name = pick(rng, "monster", natives);
    const { health } = MONSTERS[name];
    return { name, at: place(), health, isAwake: name === "hound", stunned: 0 };
  });
  return { floor, entrance, stairs: isLast ? null : farthest, monsters, items, seen: new Set() };
}

/** Returns the cells that a lamp at `from` lights. */
export function fieldOfView({ floor }: Level, from: Cell, radius: number): Set<Cell> {
  const lit = new Set<Cell>();
  new ROT.FOV.PreciseShadowcasting((x, y) => floor.has(cellAt(x, y)))
    .compute(xOf(from), yOf(from), radius, (x, y) => {
      if (x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT) lit.add(cellAt(x, y));
    });
  return lit;
}

/** Returns a shortest path over the floor, with both its ends. */
export function pathBetween({ floor }: Level, from: Cell, to: Cell): Cell[] {
  const path: Cell[] = [];
  new ROT.Path.AStar(xOf(to), yOf(to), (x, y) => floor.has(cellAt(x, y)), { topology: 4 })
    .compute(xOf(from), yOf(from), (x, y) => path.push(cellAt(x, y)));
  return path;
}
