import type { Ask } from "./ask.ts";
import type { Run } from "./game.ts";

/**
 * A game as a trainer sees it: a list of numbers, and a list of actions to choose from. It is made
 * from the view and the ask alone, so it holds nothing that a player may not know.
 */
export interface Observation<View = unknown> {
  /** A name for each action. Without `answers`, an action's name is its answer. */
  readonly actions: readonly string[];
  /** The view as numbers from -1 to 1, equally many at every step and under any options. */
  encode(view: View): ArrayLike<number>;
  /**
   * What each action answers now, in the order of `actions`, with `undefined` for one that is not
   * legal. Without it, the legal actions are those whose names the ask takes.
   */
  answers?(view: View, ask: Ask): readonly (string | number | undefined)[];
  /**
   * Writes what `encode` would give for the run's view into `numbers`, from the index `at`, without
   * the cost of a view. It could read a secret, so only a built-in game's is used.
   *
   * @internal
   */
  encodeRun?(run: Run<View>, numbers: Float32Array, at: number): void;
}

/** The nearest number from -1 to 1. */
export function clip(value: number): number {
  return value > 1 ? 1 : value < -1 ? -1 : value;
}
