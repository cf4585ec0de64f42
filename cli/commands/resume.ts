import { InputError } from "../../games/core/errors.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { branch } from "../../replays/session/cursor.ts";
import { endingName, isDecided } from "../../replays/session/log.ts";
import { differenceText } from "../../replays/session/replayable.ts";
import { type CommandDefinition, defineCommand, flag, type FlagValues } from "../flags/declare.ts";
import { requireSeats, wholeNumber } from "../flags/parsers.ts";
import { SESSION_ARGUMENT, SESSION_FLAGS } from "../flags/shared.ts";
import { replayablePart, requireStepPlays } from "../lookup/replayable.ts";
import { loadLog } from "../lookup/sessions.ts";
import { branchSeats, currentPlayerOf } from "../play/branch.ts";
import { PLAYER_FLAGS, seatFlag } from "../play/flags.ts";
import { playWithEndScreen } from "../play/loop.ts";
import { choosePlayerWithLogin, requireSameSetup } from "../play/setup.ts";
import { printNote } from "../process/output.ts";

const FLAGS = {
  at: flag("--at <step>", "branch after this step (default: where it stopped)", wholeNumber(0)),
  game: SESSION_FLAGS.game,
  seat: seatFlag,
  ...PLAYER_FLAGS,
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [SESSION_ARGUMENT],
  flags: FLAGS,
  run,
});

async function run(flags: Flags, name: string): Promise<void> {
  const whole = await loadLog(flags, name);
  const part = await replayablePart(flags, name, whole);
  const { game, log, mismatch } = part;
  const step = flags.at ?? log.steps;
  if (step <= whole.steps) requireStepPlays(name, part, "--at", step);
  const latest = log.ending === null ? log.steps : log.steps - 1;
  if (step > latest || (flags.at === undefined && isDecided(log))) {
    const state = isDecided(log) ? `ended (${endingName(log)})` : "stops";
    throw new InputError(
      `${name} ${state} at step ${log.steps}; give --at a step from 0 to ${latest}`,
    );
  }
  if (flags.maxSteps !== undefined && flags.maxSteps <= step) {
    throw new InputError(
      `--max-steps counts the ${step} steps taken over too; give more than that`,
    );
  }
  if (flags.seat) requireSeats(game);
  if (mismatch) {
    printNote(
      escapeControls(`${name}: ${differenceText(mismatch)}`),
      `Going on from step ${step}.`,
    );
  }
  if (log.seats) return playWithEndScreen(await branchSeats(game, flags, log, step));
  const lineup = await choosePlayerWithLogin(game, flags);
  if (!lineup) return;
  requireSameSetup(game, log, lineup, "a branch keeps its parent's");
  const isSomeoneElse = flags.player !== undefined || flags.bot || log.origin === "bot";
  const who = isSomeoneElse
    ? lineup.who
    : { ...lineup.who, ...await currentPlayerOf(log, log, flags) };
  await playWithEndScreen({ session: branch(game, log, step, who), flags, lineup });
}
