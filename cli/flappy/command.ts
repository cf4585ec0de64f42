import { flappy } from "../../games/flappy/flappy.ts";
import { type CommandDefinition, defineCommand, flag } from "../flags/declare.ts";
import { path } from "../flags/parsers.ts";
import { PLAY_FLAGS } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { firstGame } from "../play/start.ts";
import { newFlight } from "./extras.ts";

export const command: CommandDefinition = defineCommand({
  flags: {
    config: flag("--config <file>", "the settings file (default: ~/.1-o-flappy)", path),
    ghost: flag("--ghost <session>", "race a recorded flight on the same rolls").conflicts("seed"),
    ...PLAY_FLAGS,
  },
  async run(flags): Promise<void> {
    await playWithEndScreen(await firstGame(flappy, flags, (lineup) => newFlight(flags, lineup)));
  },
});
