import type { GameResult, Plan } from "../../../bench/eval/plan.ts";
import { modulesOf } from "../../../bench/load-game.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../../replays/play/defaults.ts";
import { shortId, STEP_CAP } from "../../../replays/session/log.ts";
import { durationText } from "../../flags/parsers.ts";
import { commandLine, sessionCommand } from "../../process/command-line.ts";
import type { EvalFlags } from "../eval.ts";

/** Returns the command line that replays one result, or plays it again if it was not stored. */
export function viewCommand(
  flags: EvalFlags,
  plan: Plan,
  lineup: number[],
  { session, seed, ending, failure }: GameResult,
): string {
  const hasSeats = lineup.length > 1;
  if (session) {
    // A bot's notes and error show only from its own seat.
    const seat = hasSeats && failure ? ["--seat", String(failure.seat)] : [];
    const game = modulesOf(plan.game);
    return sessionCommand({ ...flags, game }, "replay", shortId(session), ...seat);
  }
  const names = lineup.map((bot) => plan.bots[bot].name);
  return commandLine(
    // Unlike a game's own command, `play` reads no settings file.
    "play",
    plan.game,
    ...names.flatMap((name, seat) => hasSeats ? ["--seat", `${seat}=${name}`] : ["--bot", name]),
    "--seed",
    seed,
    ...(flags.set ?? []).flatMap((setting) => ["--set", setting]),
    ...(flags.allow ?? []).flatMap((permission) => ["--allow", permission]),
    ...ending === STEP_CAP ? ["--max-steps", plan.maxSteps] : [],
    ...plan.reactionMs === DEFAULT_REACTION_MS ? [] : ["--reaction", plan.reactionMs],
    ...plan.timeoutMs === DEFAULT_TIMEOUT_MS ? [] : ["--timeout", durationText(plan.timeoutMs)],
    ...plan.text ? ["--text"] : [],
    ...plan.retries ? ["--retries", plan.retries] : [],
  );
}
