// Moving between a frame's targets with the arrow keys.

import type { Target } from "../../games/core/game.ts";

export type Place = Pick<Target, "row" | "column">;

const DIRECTIONS: Record<string, [down: number, right: number]> = {
  up: [-1, 0],
  down: [1, 0],
  left: [0, -1],
  right: [0, 1],
};

export function isArrow(key: string): boolean {
  return Object.hasOwn(DIRECTIONS, key);
}

export function placeKey({ row, column }: Place): string {
  return `${row} ${column}`;
}

/**
 * Returns the target nearest to `to`. Rows count double, because a terminal cell is about twice as
 * tall as it is wide.
 */
export function nearest(targets: readonly Target[], to: Place): Target | undefined {
  const distance = ({ row, column }: Target): number =>
    2 * Math.abs(row - to.row) + Math.abs(column - to.column);
  return targets.toSorted((a, b) => distance(a) - distance(b))[0];
}

/**
 * Returns the nearest target in an arrow key's direction, preferring those in the same row or
 * column. Returns undefined if there is no target in that direction.
 */
export function toward(targets: readonly Target[], from: Place, arrow: string): Target | undefined {
  const [down, right] = DIRECTIONS[arrow];
  const ahead = targets.filter((to) =>
    (to.row - from.row) * down + (to.column - from.column) * right > 0
  );
  const inLine = ahead.filter((to) => down ? to.column === from.column : to.row === from.row);
  return nearest(inLine.length ? inLine : ahead, from);
}
