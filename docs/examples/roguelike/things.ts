// The monsters and items of the mine. Most of the game's balance is in these tables.

import type { Ink } from "reprise";

interface Look {
  glyph: string;
  colour: Ink;
}

interface Species extends Look {
  health: number;
  /** The most damage that one attack does. */
  damage: number;
  /** The first level on which it lives. */
  depth: number;
  /** What the player is told about it. */
  note: string;
}

export const MONSTERS = {
  rat: { glyph: "r", colour: "yellow", health: 3, damage: 2, depth: 1, note: "bites" },
  moth: { glyph: "m", colour: "cyan", health: 2, damage: 1, depth: 1, note: "drinks oil" },
  hound: { glyph: "h", colour: "red", health: 6, damage: 3, depth: 2, note: "never sleeps" },
  golem: { glyph: "G", colour: "green", health: 14, damage: 7, depth: 3, note: "is slow" },
  shade: { glyph: "S", colour: "magenta", health: 9, damage: 5, depth: 4, note: "fears flares" },
} satisfies Record<string, Species>;

export const ITEMS = {
  gold: { glyph: "$", colour: "yellow" },
  oil: { glyph: "=", colour: "cyan" },
  tonic: { glyph: "!", colour: "magenta" },
  whetstone: { glyph: "/", colour: "green" },
  ember: { glyph: "*", colour: "red" },
} satisfies Record<string, Look>;

export type MonsterName = keyof typeof MONSTERS;
export type ItemName = keyof typeof ITEMS;

/** The items that lie on every level. */
export const LOOT: ItemName[] = ["gold", "gold", "gold", "oil", "oil", "tonic", "whetstone"];

export const FULL_LAMP = 500;
export const FLASK_OIL = 80;
export const FLARE_OIL = 25;
export const MOTH_OIL = 12;
export const TONIC_HEALTH = 12;
export const EMBER_POINTS = 500;
