import { clip, type Observation } from "../core/observation.ts";
import type { Flight } from "./flight.ts";
import type { FlappyView } from "./view.ts";

/** The part of a view that the observation encodes, with the two nearest rolls not yet passed. */
export interface ObservedState extends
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

/** A wait of this many microseconds is encoded as 0.5. Longer waits approach 1. */
const HALF_SCALE_MICROS = 100_000;

function write(state: ObservedState, numbers: Float32Array, at: number): void {
  const { high, fallIn, liftIn, width, height, column, nextColumn } = state;
  // Multiplying is faster than dividing, and this function is a large part of a training step.
  const perRow = 1 / height;
  const perColumn = 1 / width;
  const middle = height * 0.5;
  // The bird can fly above the field.
  numbers[at] = clip(high * perRow - 1);
  numbers[at + 1] = state.pull * 0.25;
  numbers[at + 2] = fallIn / (fallIn + HALF_SCALE_MICROS);
  // A held flap counts as the two lifts that it will cause.
  numbers[at + 3] = (state.lifts + (state.held ? 2 : 0)) * 0.25;
  numbers[at + 4] = liftIn / (liftIn + HALF_SCALE_MICROS);
  // A missing roll is encoded as a roll at the far edge, with its gap halfway up.
  numbers[at + 5] = column ? column * perColumn : 1;
  numbers[at + 6] = clip(((column ? state.gap : middle) - high) * perRow);
  numbers[at + 7] = nextColumn ? nextColumn * perColumn : 1;
  numbers[at + 8] = clip(((nextColumn ? state.nextGap : middle) - high) * perRow);
}

/**
 * docs/bots/training.md lists the numbers. Trained policies depend on them, so they must not
 * change.
 */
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
  encodeRun: (run, numbers, at) => write((run as Flight).observedState(), numbers, at),
};
