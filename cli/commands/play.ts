import { Argument } from "commander";
import { loadGame, modulesOf } from "../../bench/load-game.ts";
import { type CommandDefinition, defineCommand, toggle } from "../flags/declare.ts";
import { PLAY_FLAGS, seatFlag } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { firstGame } from "../play/start.ts";

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("<module>", "a .ts or .js file that exports a Game")],
  flags: {
    watch: toggle("--watch", "reload the game at each save, and return to the same step (unranked)")
      .conflicts("challenge", "headless", "json", "maxSteps"),
    seat: seatFlag,
    ...PLAY_FLAGS,
  },
  async run(given, name): Promise<void> {
    const flags = { ...given, game: modulesOf(name) };
    if (flags.watch) return (await import("../play/watch-loop.ts")).playWatched(name, flags);
    await playWithEndScreen(await firstGame(await loadGame(name), flags));
  },
});
