import { type Frame, ink } from "../core/frame.ts";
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
  /** The columns to come that are sure to have no roll. */
  cooldown: number;
  /** The settings that can be expressions, as they were given. */
  settings: Pick<FlappyOptions, "speed_v" | "speed_h" | "roll_range" | "cooldown_tile">;
}

function figure(value: number | null): string {
  return value === null ? "?" : String(Math.round(value * 100) / 100);
}

/** `make`, but it gives its last result again for as long as it gets the same arguments. */
function keepLast<A, B>(make: (a: A, b: B) => string): (a: A, b: B) => string {
  let last: { a: A; b: B; text: string } | undefined;
  return (a, b) => {
    if (last === undefined || last.a !== a || last.b !== b) last = { a, b, text: make(a, b) };
    return last.text;
  };
}

const skyOf = keepLast((skin: string, width: number) => skin.repeat(width));
const floorOf = keepLast((skin: string, width: number) => skin.repeat(width));
/** In UTC, so that a replay draws the same frame in every time zone. */
const dateOf = keepLast<number, void>((second) => {
  const iso = new Date(second * 1000).toISOString();
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;
});

function title(view: FlappyView): string {
  const second = Math.floor(Math.trunc(view.epochMs + view.clock / 1000) / 1000);
  return `${dateOf(second)}  ${(view.clock / 1e6).toFixed(1)}s` +
    `  Speed v${figure(view.speedV)} h${figure(view.speedH)}  Range ${figure(view.rollRange)}` +
    `  Score ${view.score}${view.over ? "  Game over!" : ""}`;
}

/** The title bar, the field and the floor. `ghost` is the height of a second, dim bird. */
export function render(view: FlappyView, ghost?: number): Frame {
  const { width, height, rolls, skins } = view;
  // Slices of one string are much cheaper to join and compare than a repeat for each run.
  const sky = skyOf(skins.blank_skin, width);
  const blanks = (count: number): string => sky.slice(0, count * skins.blank_skin.length);
  const range = view.rollRange ?? 0;

  function row(level: number, bird: string | undefined): string {
    let text = bird ?? "", drawn = bird === undefined ? 0 : 1;
    for (const { column, gap } of rolls) {
      if (column < drawn || Math.abs(level - gap) < range) continue;
      text += blanks(column - drawn) + skins.roll_skin;
      drawn = column + 1;
    }
    return text + blanks(width - drawn) + skins.v_border;
  }

  // A bird that crashed into the floor, or above the field, is drawn in the nearest row.
  const high = view.over ? Math.min(Math.max(view.high, 1), height) : view.high;
  const frame = [title(view)];
  let birdless: string | undefined;
  for (let level = height; level > 0; level--) {
    // A row differs from the one above only where a gap begins or ends, so most are not made anew.
    for (const { gap } of rolls) {
      if (level === gap + range - 1 || level === gap - range) birdless = undefined;
    }
    const bird = level === high ? skins.p_skin : level === ghost ? ink("dim", "o") : undefined;
    frame.push(bird === undefined ? birdless ??= row(level, undefined) : row(level, bird));
  }
  if (skins.h_border) frame.push(floorOf(skins.h_border, width));
  return frame;
}
