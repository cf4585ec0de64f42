// The flags that put a batch's bots in a sandbox, and cap their memory and time.

import { InvalidArgumentError } from "commander";
import type { Plan } from "../../../bench/eval/plan.ts";
import { InputError } from "../../../games/core/errors.ts";
import { flag, type FlagValues, toggle } from "../../flags/declare.ts";
import { timeout, wholeNumber } from "../../flags/parsers.ts";
import { databasePath } from "../../lookup/database.ts";

export const DEFAULT_MEMORY_MB = 512;
export const DEFAULT_GAME_TIME_MS = 60_000;

function timeWithUnit(text: string): number {
  if (/[a-z]/i.test(text)) return timeout(text);
  throw new InvalidArgumentError("It must be a time with its unit, such as 500ms, 30s or 2m.");
}

export const LIMIT_FLAGS = {
  sandbox: toggle("--sandbox", "keep the bots from your files and the network, with bubblewrap"),
  noSandbox: toggle("--no-sandbox", "play a contest without it, trusting every entry"),
  memory: flag("--memory <mb>", "a bot's memory in the sandbox (default: 512)", wholeNumber(64)),
  gameTime: flag(
    "--game-time <time>",
    "a bot's time for a game (sandbox default: 60s)",
    timeWithUnit,
  ),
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
  if (!flags.sandbox) {
    if (flags.memory !== undefined && flags.sandbox === undefined) {
      throw new InputError("--memory is a limit of the sandbox, so it needs --sandbox");
    }
    return;
  }
  const { putInSandbox } = await import("../../../bench/bots/bubblewrap/command.ts");
  putInSandbox(plan.bots, {
    memoryMb: flags.memory ?? DEFAULT_MEMORY_MB,
    allow: flags.allow ?? [],
    database: await databasePath(flags),
  });
}
