import { InputError } from "../../games/errors.ts";
import { branch } from "../../replays/cursor.ts";
import type { Flags } from "../flags.ts";
import { loadLog, verifiedGame } from "../open.ts";
import { conduct } from "../play/conduct.ts";
import { chooseSeat, underScript } from "../play/setup.ts";

export async function run(flags: Flags, name: string): Promise<void> {
  const log = await loadLog(flags, name);
  const game = await verifiedGame(flags, name, log);
  const step = flags.at ?? log.steps;
  const latest = log.ending === null ? log.steps : log.steps - 1;
  if (step > latest) {
    const state = log.ending === null ? "stops" : `ended (${log.ending})`;
    throw new InputError(
      `${name} ${state} at step ${log.steps}; give --at a step from 0 to ${latest}`,
    );
  }
  if (flags.maxSteps !== undefined && flags.maxSteps <= step) {
    throw new InputError(
      `--max-steps counts the ${step} steps taken over too; give more than that`,
    );
  }
  const seat = await chooseSeat(game, flags);
  const { script } = seat;
  const { options } = underScript(game, log.options, script);
  const setup = (seed: number, given: unknown): string =>
    JSON.stringify([seed, game.options(given)]);
  if (script && setup(script.seed ?? log.seed, options) !== setup(log.seed, log.options)) {
    throw new InputError(`${script.name}: a branch keeps its parent's seed and options`);
  }
  await conduct(branch(game, log, step, seat.who), flags, seat);
}
