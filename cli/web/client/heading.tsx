// The heading of a play page.

import type { GameContext } from "../game-context.ts";

/** Called with each state from the server. */
export function showContext(_context: GameContext): void {}
