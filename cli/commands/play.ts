import { Argument } from "commander";
import { loadGame, modulesOf } from "../../bench/load-game.ts";
import { type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { PLAY_FLAGS, seatFlag } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { firstGame } from "../play/start.ts";

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("<module>", "a .ts or .js file that exports a Game")],
  flags: { seat: seatFlag, ...PLAY_FLAGS },
  async run(flags, name): Promise<void> {
    const game = await loadGame(name);
    await playWithEndScreen(await firstGame(game, { ...flags, game: modulesOf(name) }));
  },
});
