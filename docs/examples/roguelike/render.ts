// Draws a view, for a terminal and for a phone.

import { type Ink, ink } from "reprise";
import { cellAt, HEIGHT, WIDTH, xOf, yOf } from "./grid.ts";
import type { View } from "./state.ts";
import { FULL_LAMP, ITEMS, MONSTERS } from "./things.ts";

/** The part of the map that a phone shows. With fewer rows, its text can be larger. */
const WINDOW = { width: 40, height: 11 };
const COLOURS: Record<string, Ink> = {
  ...Object.fromEntries(Object.values(ITEMS).map(({ glyph, colour }) => [glyph, colour])),
  ">": "bold",
};

export function render(view: View): string[] {
  const { hero, depth, levels } = view;
  const panel = [
    ink("bold", `Level ${depth} of ${levels}`),
    `Health ${bar(hero.health, hero.maxHealth, "red")} ${hero.health}`,
    `Oil    ${bar(hero.oil, FULL_LAMP, "yellow")} ${hero.oil}`,
    `Blade ${hero.blade}  Tonics ${hero.tonics}`,
    `Gold ${hero.gold}`,
    "",
    ...legend(view),
  ];
  const rows = mapRows(view, 0, WIDTH).map((row, y) => `${row} ${panel[y] ?? ""}`);
  return [...rows, ...newsLines(view, 79, 2)];
}

/** Draws the part of the map that is round the hero, under a short status. */
export function renderNarrow(view: View): string[] {
  const { hero, depth, levels } = view;
  const left = windowStart(xOf(hero.at), WINDOW.width, WIDTH);
  const top = windowStart(yOf(hero.at), WINDOW.height, HEIGHT);
  return [
    `Level ${depth}/${levels}  Health ${hero.health}/${hero.maxHealth}  Oil ${hero.oil}`,
    `Blade ${hero.blade}  Tonics ${hero.tonics}  Gold ${hero.gold}`,
    ...mapRows(view, left, WINDOW.width).slice(top, top + WINDOW.height),
    ...newsLines(view, WINDOW.width, 2),
  ];
}

function windowStart(centre: number, size: number, whole: number): number {
  return Math.max(0, Math.min(whole - size, centre - Math.floor(size / 2)));
}

function mapRows({ map, lit, hero, monsters }: View, left: number, width: number): string[] {
  const light = new Set(lit);
  const figures = new Map(monsters.map(({ at, name, isAwake }) => {
    const { glyph, colour } = MONSTERS[name];
    return [at, ink(isAwake ? ["bold", colour] : colour, glyph)];
  }));
  figures.set(hero.at, ink(["bold", hero.health > 0 ? "yellow" : "red"], "@"));
  return map.map((row, y) =>
    [...row.slice(left, left + width)].map((glyph, x) => {
      const cell = cellAt(left + x, y);
      if (figures.has(cell)) return figures.get(cell);
      if (COLOURS[glyph]) return ink(COLOURS[glyph], glyph);
      return glyph === " " || light.has(cell) ? glyph : ink("blue", glyph);
    }).join("")
  );
}

/** Names the monsters in sight, or else the items. */
function legend({ monsters }: View): string[] {
  if (monsters.length === 0) {
    return Object.entries(ITEMS).map(([name, { glyph, colour }]) =>
      `${ink(colour, glyph)} ${name}`
    );
  }
  return monsters.map(({ name, isAwake }) => {
    const { glyph, colour, note } = MONSTERS[name];
    return `${ink(colour, glyph)} ${name} ${isAwake ? note : "is asleep"}`;
  });
}

function bar(value: number, full: number, colour: Ink): string {
  const filled = Math.ceil(10 * value / full);
  return ink(colour, "█".repeat(filled)) + ink("dim", "░".repeat(10 - filled));
}

/** Wraps the news, and returns its last `count` lines, so that the frame keeps its height. */
function newsLines({ news }: View, width: number, count: number): string[] {
  const lines = news.join(" ").match(new RegExp(`\\S.{0,${width - 1}}(?= |$)`, "g")) ?? [];
  return [...lines.slice(-count), ...Array(count).fill("")].slice(0, count);
}
