import { clip, type Observation } from "../core/observation.ts";
import type { Flight } from "./flight.ts";
import type { FlappyView } from "./view.ts";

/** The part of a view that is observed. The rolls are the two nearest that are yet to be passed. */
export interface Glance extends
  Pick<
    FlappyView,
    "high" | "pull" | "fallIn" | "lifts" | "liftIn" | "held" | "width" | "height"
  > {
  /** The ticks until the first roll, or 0 if there is none. */
  column: number;
  gap: number;
  /** The ticks until the second roll, or 0 if there is none. */
  nextColumn: number;
  nextGap: number;
}

/** A wait of this many microseconds is observed as 0.5, and a longer one as nearer to 1. */
const MIDDLING_WAIT = 100_000;

function write(glance: Glance, numbers: Float32Array, at: number): void {
  const { high, fallIn, liftIn, width, height, column, nextColumn } = glance;
  // Multiplying is faster than dividing, and this is a good part of a trainer's step.
  const perRow = 1 / height, perColumn = 1 / width, middle = height * 0.5;
  // The bird can fly above the field.
  numbers[at] = clip(high * perRow - 1);
  numbers[at + 1] = glance.pull * 0.25;
  numbers[at + 2] = fallIn / (fallIn + MIDDLING_WAIT);
  // A held flap stands for the two lifts that it will bring.
  numbers[at + 3] = (glance.lifts + (glance.held ? 2 : 0)) * 0.25;
  numbers[at + 4] = liftIn / (liftIn + MIDDLING_WAIT);
  // A missing roll is observed at the far edge, with its gap halfway up.
  numbers[at + 5] = column ? column * perColumn : 1;
  numbers[at + 6] = clip(((column ? glance.gap : middle) - high) * perRow);
  numbers[at + 7] = nextColumn ? nextColumn * perColumn : 1;
  numbers[at + 8] = clip(((nextColumn ? glance.nextGap : middle) - high) * perRow);
}

/** docs/training.md lists the numbers. Trained policies depend on them, so they do not change. */
export const observation: Observation<FlappyView> = {
  actions: ["wait", "flap"],
  encode(view) {
    const { high, pull, fallIn, lifts, liftIn, held, width, height, rolls } = view;
    const passed = rolls[0]?.column === 0 ? 1 : 0;
    const { column = 0, gap = 0 } = rolls[passed] ?? {};
    const { column: nextColumn = 0, gap: nextGap = 0 } = rolls[passed + 1] ?? {};
    const numbers = new Float32Array(9);
    write(
      { high, pull, fallIn, lifts, liftIn, held, width, height, column, gap, nextColumn, nextGap },
      numbers,
      0,
    );
    return numbers;
  },
  encodeRun: (run, numbers, at) => write((run as Flight).glance(), numbers, at),
};
