// The terminal features that only some built-in games have. Other code looks them up here, so that
// it never needs to name a game.

import type { Game } from "../../games/core/game.ts";
import { isBuiltIn } from "../../replays/session/find-game.ts";
import type { Log } from "../../replays/session/log.ts";
import { setColouredOptions } from "../process/output.ts";
import type { Screen } from "../terminal/screen.ts";
import type { PlayFlags } from "./flags.ts";
import type { NextGame } from "./loop.ts";
import type { Lineup } from "./setup.ts";

export interface TerminalExtras {
  /** Sets up a new game with the user's settings. If `ghost` names a session, races against it. */
  newGame?(flags: PlayFlags & { ghost?: string }, lineup: Lineup): Promise<NextGame>;
  /** Sets up a race against the session `ghost`. Only the cosmetic `options` are used. */
  race?(game: Game, ghost: Log, flags: PlayFlags, lineup: Lineup, options: unknown): NextGame;
  /** Returns the user's cosmetic settings, which do not affect the rules. */
  userSkins?(): Promise<object>;
  /** The coloured values that reprise writes into a new settings file. */
  defaultSkins?: readonly string[];
  /** Shows a level menu. Returns the chosen options, or undefined if the player goes back. */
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

/** Tells the output which of a session's options contain colours. Call it before showing frames. */
export async function useColoursOf({ game, log }: { game: Game; log: Log }): Promise<void> {
  setColouredOptions(log.options, (await extrasOf(game)).defaultSkins);
}
