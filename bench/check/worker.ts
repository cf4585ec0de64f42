// Examines one game in a copy of its module that has played no other.

import { workLimit } from "../../games/work-limit.ts";
import { underRules } from "../../games/game.ts";
import { loadGame } from "../load-game.ts";
import { progress } from "./endless.ts";
import { examine, typing } from "./examine.ts";
import type { Trial } from "./fresh.ts";

const port = self as unknown as Worker;
port.onmessage = async ({ data }: MessageEvent<Trial & { limited: boolean; watched: boolean }>) => {
  const { name, header, typed, limited, watched } = data;
  progress.watched = watched;
  workLimit.on = limited;
  port.postMessage(examine(underRules(await loadGame(name), header.rules), header, typing(typed)));
};
