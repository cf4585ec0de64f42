// The flags for bots that read text and make slips, such as language models.

import { MAX_RETRIES } from "../../replays/play/defaults.ts";
import { flag, toggle } from "./declare.ts";
import { wholeNumber } from "./parsers.ts";

export const text = toggle("--text", "also send the screen and the game's instructions as text");
export const retries = flag(
  "--retries <n>",
  "ask again after a refused answer, up to n times a step",
  wholeNumber(0, MAX_RETRIES),
);
