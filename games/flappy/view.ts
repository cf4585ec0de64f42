import { type Frame, ink } from "../frame.ts";
import type { FlappyOptions } from "./options.ts";

/** What a flappy player knows. Times are in microseconds. */
export interface FlappyView {
  /** The bird's height; the floor is at 0. */
  high: number;
  /** Rolls passed. */
  score: number;
  /** The rolls in the field, nearest first. One reaches the bird in `column` ticks. */
  rolls: { column: number; gap: number }[];
  /** Columns in the field. */
  width: number;
  /** Rows in the field. */
  height: number;
  /** The bird passes if `|high − gap| < rollRange`. Null while its expression is invalid. */
  rollRange: number | null;
  /** The value of `speed_v` now, or null while its expression is invalid. */
  speedV: number | null;
  /** The value of `speed_h` now, or null while its expression is invalid. */
  speedH: number | null;
  /** Falls since the last flap, up to 4. */
  pull: number;
  /** Time to the next fall. */
  fallIn: number;
  /** Lifts pending, 0 to 2. */
  lifts: number;
  /** Time to the next lift, or 0 if none is pending. */
  liftIn: number;
  /** Whether a flap waits for the lifts to end. */
  held: boolean;
  /** Time played. */
  clock: number;
  /** The time of day at the start, in milliseconds since 1970. */
  epochMs: number;
  /** Whether the bird has crashed. */
  over: boolean;
  /** The looks. */
  skins: Pick<FlappyOptions, "roll_skin" | "p_skin" | "blank_skin" | "v_border" | "h_border">;
}

function figure(value: number | null): string {
  return value === null ? "?" : String(Math.round(value * 100) / 100);
}

function title(view: FlappyView): string {
  // UTC, so that a replay draws the same frame in every time zone.
  const now = new Date(view.epochMs + view.clock / 1000).toISOString();
  return `${now.slice(0, 10)} ${now.slice(11, 19)} UTC  ${(view.clock / 1e6).toFixed(1)}s` +
    `  Speed v${figure(view.speedV)} h${figure(view.speedH)}  Range ${figure(view.rollRange)}` +
    `  Score ${view.score}${view.over ? "  Game over!" : ""}`;
}

/** The title bar, the field and the floor. `ghost` is the height of a second, dim bird. */
export function render(view: FlappyView, ghost?: number): Frame {
  const { width, height, rolls, skins } = view;
  // Slices of one string are much cheaper to join and compare than a repeat for each run.
  const sky = skins.blank_skin.repeat(width);
  const blanks = (count: number): string => sky.slice(0, count * skins.blank_skin.length);
  const range = view.rollRange ?? 0;
  const frame = [title(view)];
  for (let level = height; level > 0; level--) {
    let row = level === view.high ? skins.p_skin : level === ghost ? ink("dim", "o") : undefined;
    let drawn = row === undefined ? 0 : 1;
    row ??= "";
    for (const { column, gap } of rolls) {
      if (column < drawn || Math.abs(level - gap) < range) continue;
      row += blanks(column - drawn) + skins.roll_skin;
      drawn = column + 1;
    }
    frame.push(row + blanks(width - drawn) + skins.v_border);
  }
  if (skins.h_border) frame.push(skins.h_border.repeat(width));
  return frame;
}
