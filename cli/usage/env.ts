// The command for trainers.

import type { Command } from "commander";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { add, anyGame, maxSteps, noWorkLimit, reaction, set } from "./parts.ts";

export function addEnv(program: Command): void {
  add(program, "env", "Let a trainer drive reset and step over JSON lines", [
    anyGame,
    set,
    maxSteps("truncate an episode after this many steps").default(DEFAULT_MAX_STEPS),
    reaction,
    noWorkLimit,
  ], () => import("../commands/env.ts"));
}
