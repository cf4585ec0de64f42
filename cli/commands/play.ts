import { loadGame, modulesOf } from "../../bench/load-game.ts";
import type { Flags } from "../flags/parsers.ts";
import { start } from "../play/start.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  await start(await loadGame(name), { ...flags, game: modulesOf(name) });
}
