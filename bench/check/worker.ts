// The worker of isolation.ts: examines one game in a newly loaded copy of its module.

import { gameWithRules } from "../../games/core/game.ts";
import { answerCalls } from "../thread.ts";
import { type FaultReport, findFault, fixedAnswers } from "./find-fault.ts";
import { InexactMathWatcher } from "./inexact-math.ts";
import type { WorkerRequest } from "./isolation.ts";
import { loadWatched } from "./load.ts";
import { progress } from "./progress.ts";

answerCalls<WorkerRequest, FaultReport>(async ({ name, header, typed, supervised }) => {
  progress.supervised = supervised;
  using math = new InexactMathWatcher();
  const { game, call } = await loadWatched(name);
  const report = findFault(gameWithRules(game, header.rules), header, fixedAnswers(typed));
  return { ...report, warnings: [...report.warnings, ...math.warnings], callAtLoad: call };
});
