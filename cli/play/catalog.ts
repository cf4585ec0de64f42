// What some built-in games add to the terminal. Other code asks here, and so names no game.

import type { Game } from "../../games/core/game.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import type { Log } from "../../replays/session/log.ts";
import { keepColoursOf } from "../process/output.ts";
import type { Screen } from "../terminal/screen.ts";
import type { PlayFlags } from "./flags.ts";
import type { NextGame } from "./loop.ts";
import type { Lineup } from "./setup.ts";

export interface TerminalExtras {
  /** Sets up a new game from the user's own settings, as a race if a session is the `ghost`. */
  newGame?(flags: PlayFlags & { ghost?: string }, lineup: Lineup): Promise<NextGame>;
  /** A race against the session `ghost`, drawn with the looks that are among `options`. */
  race?(game: Game, ghost: Log, flags: PlayFlags, lineup: Lineup, options: unknown): NextGame;
  /** Those of the user's own settings that change only how the game looks. */
  ownLooks?(): Promise<object>;
  /** The coloured values that reprise has put into the user's settings for them. */
  defaultLooks?: readonly string[];
  /** Shows a page of levels. Returns the chosen options, or nothing if the player goes back. */
  chooseOptions?(screen: Screen): Promise<unknown>;
}

const EXTRAS: Record<string, () => Promise<TerminalExtras>> = {
  flappy: async () => (await import("../flappy/extras.ts")).FLAPPY_EXTRAS,
  fury: async () => ({ chooseOptions: (await import("../fury/level-page.ts")).chooseBattle }),
  duel: async () => ({ chooseOptions: (await import("../fury/level-page.ts")).chooseDuel }),
};

export async function extrasOf(game: Pick<Game, "id">): Promise<TerminalExtras> {
  return isBuiltIn(game) && await EXTRAS[game.id]?.() || {};
}

/** Prepares the output for a session's frames, whose options may hold colours. */
export async function useColoursOf({ game, log }: { game: Game; log: Log }): Promise<void> {
  keepColoursOf(log.options, (await extrasOf(game)).defaultLooks);
}
