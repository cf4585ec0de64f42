// The command for trainers.

import type { Command } from "commander";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { wholeNumber } from "../flags/parsers.ts";
import { add, anyGame, db, flag, maxSteps, noWorkLimit, reaction, set } from "../flags/shared.ts";

const MAX_ENVS = 65_536;

export function addEnv(program: Command): void {
  add(program, "env", "Let a trainer drive reset and step", [
    anyGame,
    flag("--envs <n>", "step this many games at once, in binary", wholeNumber(1, MAX_ENVS)),
    flag("--record", "store each episode"),
    set,
    maxSteps("truncate an episode after this many steps").default(DEFAULT_MAX_STEPS),
    reaction,
    noWorkLimit,
    db,
    flag("--json", "report a failure to start as JSON too"),
  ], () => import("../commands/env.ts"));
}
