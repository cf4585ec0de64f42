import { type Frame, ink, NARROW_COLUMNS } from "../core/frame.ts";
import type { FlappyOptions } from "./options.ts";

/** What a flappy player may know. Times are in microseconds, except for `epochMs`. */
export interface FlappyView {
  /** The bird's height; the floor is at 0. */
  high: number;
  /** The number of rolls (vertical obstacles) passed. */
  score: number;
  /**
   * The rolls in the field, nearest first. A roll reaches the bird in `column` ticks, and `gap` is
   * the height of the middle of its gap.
   */
  rolls: { column: number; gap: number }[];
  /** The number of columns in the field. */
  width: number;
  /** The number of rows in the field. */
  height: number;
  /**
   * The current value of `roll_range`, or null while its expression is invalid. The bird passes a
   * roll if `|high − gap| < rollRange`.
   */
  rollRange: number | null;
  /** The current value of `speed_v`, or null while its expression is invalid. */
  speedV: number | null;
  /** The current value of `speed_h`, or null while its expression is invalid. */
  speedH: number | null;
  /**
   * The number of falls since the last flap, up to 4. It starts at 1. A higher pull falls faster.
   */
  pull: number;
  /** The time until the bird next falls by one cell. */
  fallIn: number;
  /**
   * The number of pending lifts, from 0 to 2. A flap raises the bird by one cell at once, and
   * schedules two lifts of one cell each.
   */
  lifts: number;
  /** The time until the next lift, or 0 if none is pending. */
  liftIn: number;
  /** Whether a flap is queued, to happen after the last pending lift. */
  held: boolean;
  /** The game time that has passed. */
  clock: number;
  /** The time at which the session started, in milliseconds since 1970. */
  epochMs: number;
  /** Whether the bird has crashed. */
  over: boolean;
  /** The options that set how the field is drawn. */
  skins: Pick<FlappyOptions, "roll_skin" | "p_skin" | "blank_skin" | "v_border" | "h_border">;
  /** The number of upcoming columns that are certain to have no roll. */
  cooldown: number;
  /** The options that can be expressions, unevaluated. */
  settings: Pick<FlappyOptions, "speed_v" | "speed_h" | "roll_range" | "cooldown_tile">;
}

function formatNumber(value: number | null): string {
  return value === null ? "?" : String(Math.round(value * 100) / 100);
}

/**
 * Wraps `make` with a cache of its last result, which is reused while the arguments are the same.
 */
export function memoiseLast<A, B, Result = string>(
  make: (a: A, b: B) => Result,
): (a: A, b: B) => Result {
  let last: { a: A; b: B; result: Result } | undefined;
  return (a, b) => {
    if (last === undefined || last.a !== a || last.b !== b) last = { a, b, result: make(a, b) };
    return last.result;
  };
}

const blankRowOf = memoiseLast((skin: string, width: number) => skin.repeat(width));
const floorOf = memoiseLast((skin: string, width: number) => skin.repeat(width));
/** Formats a time in UTC, so that a replay draws the same frame in every time zone. */
const dateOf = memoiseLast<number, void>((second) => {
  const iso = new Date(second * 1000).toISOString();
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;
});

export function secondsOf({ clock }: FlappyView): string {
  return `${(clock / 1e6).toFixed(1)}s`;
}

const speedsOf = memoiseLast((v: number | null, h: number | null) =>
  `  Speed v${formatNumber(v)} h${formatNumber(h)}`
);
const settingsOf = memoiseLast((speeds: string, range: number | null) =>
  `${speeds}  Range ${formatNumber(range)}`
);
const timesOf = memoiseLast((date: string, seconds: string) => `${date}  ${seconds}`);
const factsOf = memoiseLast((times: string, settings: string) => times + settings);

/** Returns the title bar as far as the score. While it is the same, so is the string object. */
export function titleFacts(view: FlappyView): string {
  const second = Math.floor(Math.trunc(view.epochMs + view.clock / 1000) / 1000);
  return factsOf(
    timesOf(dateOf(second), secondsOf(view)),
    settingsOf(speedsOf(view.speedV, view.speedH), view.rollRange),
  );
}

function title(view: FlappyView): string {
  return `${titleFacts(view)}  Score ${view.score}${view.over ? "  Game over!" : ""}`;
}

/** Renders the title bar, the field and the floor. `ghost` is the height of a second, dim bird. */
export function render(view: FlappyView, ghost?: number): Frame {
  const { width, height, rolls, skins } = view;
  // Slices of one string are much cheaper to join and compare than a `repeat` for each stretch.
  const blankRow = blankRowOf(skins.blank_skin, width);
  const blanks = (count: number): string => blankRow.slice(0, count * skins.blank_skin.length);
  const range = view.rollRange ?? 0;

  function row(level: number, bird: string | undefined): string {
    let text = bird ?? "";
    let drawn = bird === undefined ? 0 : 1;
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
  let rowWithoutBird: string | undefined;
  for (let level = height; level > 0; level--) {
    // A row differs from the one above only where a gap begins or ends, so most rows are reused.
    for (const { gap } of rolls) {
      if (level === gap + range - 1 || level === gap - range) rowWithoutBird = undefined;
    }
    const bird = level === high ? skins.p_skin : level === ghost ? ink("dim", "o") : undefined;
    frame.push(bird === undefined ? rowWithoutBird ??= row(level, undefined) : row(level, bird));
  }
  if (skins.h_border) frame.push(floorOf(skins.h_border, width));
  return frame;
}

/** Renders the score and the nearest 40 columns, which by default include the next two rolls. */
export function renderNarrow(view: FlappyView): Frame {
  const width = Math.min(view.width, NARROW_COLUMNS);
  const [, ...field] = render({
    ...view,
    width,
    rolls: view.rolls.filter(({ column }) => column < width),
  });
  const heading = `Score ${view.score}  ${secondsOf(view)}`;
  return [view.over ? `${heading}  Game over!` : heading, ...field];
}
