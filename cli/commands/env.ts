import process from "node:process";
import { Environment } from "../../bench/env/environment.ts";
import { loadGame } from "../../bench/load-game.ts";
import { toJson } from "../../replays/formats/json.ts";
import { lines } from "../../replays/formats/lines.ts";
import { inert } from "../../replays/screen/inert.ts";
import type { Flags } from "../flags.ts";
import { interrupted } from "../interrupt.ts";
import { withSettings } from "../open.ts";
import { note, write } from "../output.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const game = await loadGame(name);
  const environment = new Environment(
    game,
    withSettings(game, flags),
    flags.maxSteps!,
    flags.reaction,
    (warning) => note(inert(warning)),
  );
  if (Deno.stdin.isTerminal()) {
    note('Send {"op": "reset"}, then {"op": "step", "input": "..."}, one a line. Ctrl-D ends.');
  }
  for await (const line of lines("standard input", Deno.stdin.readable)) {
    if (line.trim()) await write(process.stdout, `${toJson(await environment.answer(line))}\n`);
    if (interrupted.aborted) return;
  }
}
