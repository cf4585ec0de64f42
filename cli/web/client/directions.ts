// Finds the four directions among a game's keys, and reads swipes as those keys.

import type { Bindings } from "../../../replays/play/bindings.ts";

export const DIRECTIONS = ["up", "left", "right", "down"] as const;
export type Direction = typeof DIRECTIONS[number];

const COMPASS = { up: "north", left: "west", right: "east", down: "south" };
/** A finger has swiped once it has moved this many pixels. */
const SWIPE_PX = 24;

/**
 * Returns the key for each direction: its arrow, or else a key whose input is named after it.
 * Returns undefined unless the four keys give four different inputs.
 */
export function directionKeys(keys: Bindings): Record<Direction, string> | undefined {
  const names = Object.keys(keys);
  const found = DIRECTIONS.flatMap((direction) =>
    names.find((key) => key === direction) ??
      names.find((key) => [direction, COMPASS[direction]].includes(keys[key].toLowerCase())) ?? []
  );
  const [up, left, right, down] = found;
  if (new Set(found.map((key) => keys[key])).size === 4) return { up, left, right, down };
}

/** Reports a swipe as soon as it is long enough, without waiting for the finger to lift. */
export class SwipeReader {
  #from: { pointerId: number; x: number; y: number } | undefined;
  #last: Direction | undefined;

  start({ pointerId, pointerType, clientX, clientY }: PointerEvent): void {
    // A drag with a mouse selects text.
    this.#from = pointerType === "mouse" ? undefined : { pointerId, x: clientX, y: clientY };
    this.#last = undefined;
  }

  /** Returns the direction of a new swipe. With `mayTurn`, one touch can give several. */
  move({ pointerId, clientX, clientY }: PointerEvent, mayTurn: boolean): Direction | undefined {
    if (this.#from?.pointerId !== pointerId || (this.#last && !mayTurn)) return;
    const [x, y] = [clientX - this.#from.x, clientY - this.#from.y];
    if (Math.hypot(x, y) < SWIPE_PX) return;
    this.#from = { pointerId, x: clientX, y: clientY };
    const isAcross = Math.abs(x) > Math.abs(y);
    const direction = isAcross ? x > 0 ? "right" : "left" : y > 0 ? "down" : "up";
    if (direction !== this.#last) return this.#last = direction;
  }
}
