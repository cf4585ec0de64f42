import { fury } from "../../games/fury/fury.ts";
import { choice, type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { withSettings } from "../lookup/games.ts";
import { PLAY_FLAGS, type PlayFlags, withLevel } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { firstGame } from "../play/start.ts";
import { runMenus } from "./menus.ts";

export const command: CommandDefinition = defineCommand({
  flags: {
    level: choice("--level <level>", "skip the menus", ["easy", "medium", "hard"]),
    ...PLAY_FLAGS,
  },
  run: (flags) => run(withLevel(flags)),
});

async function run(flags: PlayFlags): Promise<void> {
  const levelGiven = flags.set?.some((setting) => /^\s*level\s*=/i.test(setting));
  // A bad --set is refused before any screen opens.
  const options = fury.options(withSettings(fury, flags));
  const isStored = flags.continue || flags.challenge;
  if (!(levelGiven || isStored || flags.script || flags.bot || flags.headless)) {
    return runMenus(flags, options);
  }
  await playWithEndScreen(await firstGame(fury, flags));
}
