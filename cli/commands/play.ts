import { loadGame, modulesOf } from "../../bench/load-game.ts";
import type { Flags } from "../flags.ts";
import { conduct } from "../play/conduct.ts";
import { chooseSeat, newSession } from "../play/setup.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const game = await loadGame(name);
  const seat = await chooseSeat(game, flags);
  await conduct(newSession(game, flags, seat), { ...flags, game: modulesOf(name) }, seat);
}
