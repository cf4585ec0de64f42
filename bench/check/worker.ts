// The worker of isolation.ts: examines one game in a newly loaded copy of its module.

import { underRules } from "../../games/core/game.ts";
import { loadGame } from "../load-game.ts";
import { answerCalls } from "../thread.ts";
import { progress } from "./progress.ts";
import { type Examination, examine, typing } from "./examine.ts";
import type { WorkerRequest } from "./isolation.ts";

answerCalls<WorkerRequest, Examination>(async ({ name, header, typed, supervised }) => {
  progress.supervised = supervised;
  return examine(underRules(await loadGame(name), header.rules), header, typing(typed));
});
