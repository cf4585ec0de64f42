import { extname } from "node:path";
import { Argument } from "commander";
import { loadGame, MODULE } from "../../bench/load-game.ts";
import { builtInGame } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { retries, text } from "../flags/agent.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { repeated, seeds, wholeNumber } from "../flags/parsers.ts";
import {
  BOT_FLAGS,
  BOT_KINDS,
  db,
  GAME_ARGUMENT,
  json,
  maxStepsFlag,
  noWorkLimit,
  outputFlag,
  set,
} from "../flags/shared.ts";
import { commandLine } from "../process/command-line.ts";
import { runBatch } from "./eval/batch.ts";
import { runContest } from "./eval/contest.ts";
import { LIMIT_FLAGS } from "./eval/limits.ts";
import { part } from "./eval/part.ts";

/**
 * Finds the game among the values of `--bot`, or throws. `--bot` consumes every following word, so
 * in `--bot best flappy` the game ends up among the bots.
 */
function splitGameFromBots({ bot: words, challenge }: EvalFlags): [game: string, bots: string[]] {
  const index = words.findLastIndex((word) => builtInGame(word.toLowerCase()));
  if (index > 0) return [words[index], words.toSpliced(index, 1)];
  // Never guess that a module is the game: if it were a bot, it would run outside the sandbox.
  const last = words.at(-1)!;
  const example = words.length > 1 && MODULE.test(last)
    ? `If ${last} is the game: ${commandLine("eval", last, "--bot", ...words.slice(0, -1))}`
    : challenge
    ? `For example: ${commandLine("eval", "duel", "--challenge", challenge[0], "--bot", ...words)}`
    : `For example: ${commandLine("eval", "fury", "--bot", "random", "best")}`;
  throw new InputError(`name the game before --bot. ${example}`);
}

const FLAGS = {
  bot: flag<string[]>("--bot <bot...>", `${BOT_KINDS}; repeatable`).required(),
  seeds: flag("--seeds <a..b>", "the seeds to play", seeds).default([1, 100], "1..100"),
  hidden: toggle("--hidden", "play that many fresh, secret seeds instead"),
  challenge: flag("--challenge <name>", "enter the bots in a contest, on its seeds", repeated)
    .conflicts("seeds", "hidden", "set"),
  set,
  jobs: flag("--jobs <n>", "games at once (default: the number of cores)", wholeNumber(1, 256)),
  part,
  maxSteps: maxStepsFlag("give up on a game after this many steps").default(DEFAULT_MAX_STEPS),
  ...BOT_FLAGS,
  text,
  retries,
  ...LIMIT_FLAGS,
  record: toggle("--record", "store each game, and skip those already stored"),
  output: outputFlag("write every game's result to a CSV file"),
  workLimit: noWorkLimit,
  db,
  json,
};
export type EvalFlags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [new Argument("[game]", GAME_ARGUMENT.description)],
  flags: FLAGS,
  hint: "For example: reprise eval fury --bot random best",
  run,
});

async function run(flags: EvalFlags, given?: string): Promise<void> {
  const [name, words] = given === undefined ? splitGameFromBots(flags) : [given, flags.bot];
  if (flags.output === "-") throw new InputError("--output needs a file, as the report goes here");
  if (extname(flags.output ?? "").toLowerCase() === ".json") {
    throw new InputError("--output writes CSV; --json prints the report as JSON");
  }
  const game = await loadGame(name);
  await (flags.challenge ? runContest : runBatch)(flags, game, name, words);
}
