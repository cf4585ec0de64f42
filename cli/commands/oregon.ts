import { oregon } from "../../games/oregon/oregon.ts";
import { type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { PLAY_FLAGS } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { firstGame } from "../play/start.ts";

export const command: CommandDefinition = defineCommand({
  flags: PLAY_FLAGS,
  run: async (flags) => await playWithEndScreen(await firstGame(oregon, flags)),
});
