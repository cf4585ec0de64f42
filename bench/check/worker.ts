// Examines one game in a copy of its module that has played no other.

import { underRules } from "../../games/core/game.ts";
import { loadGame } from "../load-game.ts";
import { answerCalls } from "../thread.ts";
import { progress } from "./endless.ts";
import { type Examination, examine, typing } from "./examine.ts";
import type { TrialRequest } from "./fresh.ts";

answerCalls<TrialRequest, Examination>(async ({ name, header, typed, watched }) => {
  progress.watched = watched;
  return examine(underRules(await loadGame(name), header.rules), header, typing(typed));
});
