// Compares reprise's engine with boardgame.io's client. The games run in a process with no lock
// file, so that boardgame.io stays out of the one that a player's first run downloads.

import { fileURLToPath } from "node:url";
import { DENO, report, run } from "./measure.ts";

export function peer(): void {
  const script = fileURLToPath(import.meta.resolve("./peer-games.ts"));
  const printed = run(["env", "NODE_ENV=production", ...DENO, "--quiet", "--no-lock", script]);
  const [ours, theirs]: number[][] = JSON.parse(printed.trim().split("\n").at(-1)!);
  report("Connect Four's moves in process, reprise : boardgame.io", "/s", ours, theirs);
}
