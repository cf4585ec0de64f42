// Examines one game in a copy of its module that has played no other.

import { underRules } from "../../games/game.ts";
import { loadGame } from "../load-game.ts";
import { examine, typing } from "./examine.ts";
import type { Trial } from "./fresh.ts";

const port = self as unknown as Worker;
port.onmessage = async ({ data: { name, header, typed } }: MessageEvent<Trial>) =>
  port.postMessage(examine(underRules(await loadGame(name), header.rules), header, typing(typed)));
