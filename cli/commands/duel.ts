import { duel } from "../../games/duel/duel.ts";
import { choice, type CommandDefinition, defineCommand } from "../flags/declare.ts";
import { PLAY_FLAGS, seatFlag, withLevel } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { firstGame } from "../play/start.ts";

// A game with seats has no challenges.
const { challenge: _, ...DUEL_FLAGS } = PLAY_FLAGS;

export const command: CommandDefinition = defineCommand({
  flags: {
    level: choice("--level <level>", "the boards and the tanks", ["easy", "medium", "hard"]),
    seat: seatFlag,
    ...DUEL_FLAGS,
  },
  run: async (flags) => await playWithEndScreen(await firstGame(duel, withLevel(flags))),
});
