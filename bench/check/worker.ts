// The worker of isolation.ts: examines one game in a newly loaded copy of its module.

import { gameWithRules } from "../../games/core/game.ts";
import { loadGame } from "../load-game.ts";
import { answerCalls } from "../thread.ts";
import { type FaultReport, findFault, fixedAnswers } from "./find-fault.ts";
import type { WorkerRequest } from "./isolation.ts";
import { progress } from "./progress.ts";

answerCalls<WorkerRequest, FaultReport>(async ({ name, header, typed, supervised }) => {
  progress.supervised = supervised;
  return findFault(gameWithRules(await loadGame(name), header.rules), header, fixedAnswers(typed));
});
