import { loadGame } from "../../bench/games.ts";
import type { Flags } from "../flags.ts";
import { conduct } from "../play/conduct.ts";
import { chooseDriver, newSession } from "../play/setup.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const game = await loadGame(name);
  const driver = await chooseDriver(game, flags);
  // The commands that are suggested afterwards must name the module again.
  const modules = name.toLowerCase() === game.id ? [] : [name];
  await conduct(newSession(game, flags, driver), { ...flags, game: modules }, driver);
}
