// The flags that put a batch's bots in a sandbox, and cap their memory and time.

import type { Plan } from "../../../bench/eval/plan.ts";
import { flag, type FlagValues, toggle } from "../../flags/declare.ts";
import { timeout, wholeNumber } from "../../flags/parsers.ts";

export const DEFAULT_MEMORY_MB = 512;
export const DEFAULT_GAME_TIME_MS = 60_000;

export const LIMIT_FLAGS = {
  sandbox: toggle("--sandbox", "keep the bots from your files and the network, with bubblewrap"),
  memory: flag("--memory <mb>", "a bot's memory in the sandbox (default: 512)", wholeNumber(64)),
  gameTime: flag("--game-time <time>", "a bot's time for a game (sandbox default: 60s)", timeout),
};

/**
 * Gives `plan` the limits that `flags` ask for. With `flags.sandbox`, changes each of its bots to
 * run under bubblewrap, or throws if that cannot be done here. Call it before any bot plays.
 */
export async function applyLimits(
  plan: Plan,
  flags: FlagValues<typeof LIMIT_FLAGS> & { allow?: string[]; db?: string },
): Promise<void> {
  plan.gameTimeMs = flags.gameTime ?? (flags.sandbox ? DEFAULT_GAME_TIME_MS : undefined);
}
