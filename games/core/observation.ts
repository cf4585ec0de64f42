import type { Ask } from "./ask.ts";
import type { Run } from "./game.ts";

/**
 * Encodes a game for training agents: each view becomes a list of numbers, and each answer is one
 * of a fixed list of actions. Both are computed from only the view and the ask, so they contain
 * nothing that a player may not know.
 */
export interface Observation<View = unknown> {
  /** The name of each action. If `answers` is absent, an action's name is also its answer. */
  readonly actions: readonly string[];
  /**
   * Returns the view as numbers from -1 to 1. There must be the same number of them at every step
   * and under all options. In a game with seats, each seat's view is encoded by itself.
   */
  encode(view: View): ArrayLike<number>;
  /**
   * Returns the answer that each action gives to this ask, in the order of `actions`, with
   * `undefined` for an action that is not legal. If this method is absent, an action is legal when
   * the ask accepts its name.
   */
  answers?(view: View, ask: Ask): readonly (string | number | undefined)[];
  /**
   * Writes the same values as `encode(run.view())` into `numbers`, starting at the index `at`,
   * without the cost of building a view. It has access to the run's secrets, so it is called only
   * for built-in games.
   *
   * @internal
   */
  encodeRun?(run: Run<View>, numbers: Float32Array, at: number): void;
}

/** Clamps `value` to the range -1 to 1. */
export function clip(value: number): number {
  return value > 1 ? 1 : value < -1 ? -1 : value;
}
