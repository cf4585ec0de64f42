// What the commands are declared with, and the flags that several of them take.

import { Argument, type Command, Option } from "commander";
import { workLimit } from "../../games/core/work-limit.ts";
import { MAX_STEPS } from "../../replays/session/log.ts";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../replays/play/defaults.ts";
import { type Flags, path, repeated, wholeNumber } from "./parsers.ts";

export type Action = (flags: Flags, ...args: string[]) => void | Promise<void>;

/** A command's code is loaded only when it runs, which keeps start-up short. */
export function add(
  parent: Command,
  name: string,
  summary: string,
  parameters: (Argument | Option)[],
  load: () => Promise<{ run: Action }>,
): void {
  const command = parent.command(name).description(summary);
  for (const parameter of parameters) {
    if (parameter instanceof Option) command.addOption(parameter);
    else command.addArgument(parameter);
  }
  command.action(async () => {
    const flags = command.opts<Flags>();
    workLimit.on = flags.workLimit ?? true;
    const args = [...command.args];
    const at = command.registeredArguments.findIndex((one) => /^(game|module)$/.test(one.name()));
    if (args[at]) args[at] = await (await import("../../bench/load-game.ts")).moduleFor(args[at]);
    await (await load()).run(flags, ...args);
  });
}

export function flag<T>(
  name: string,
  help: string,
  parse?: (text: string, earlier: T) => T,
): Option {
  const option = new Option(name, help);
  return parse ? option.argParser(parse) : option;
}

/** A flag that takes one of a few words, in any letter case. */
export function choice(name: string, help: string, words: string[]): Option {
  const option = flag(name, help).choices(words);
  const check = option.parseArg!;
  return option.argParser((text: string) => check(text.toLowerCase(), ""));
}

export const db = flag(
  "--db <file>",
  "the database (default: $REPRISE_DB, or your data folder)",
  path,
);
export const json = flag("--json", "print the result as JSON");
export const game = flag(
  "--game <module>",
  "the module of a game of your own; repeatable; also $REPRISE_GAMES",
  repeated,
);
export const side = flag("--seat <n>", "show this seat's side (default: a spectator's)", repeated);
export const noWorkLimit = flag("--no-work-limit", "run a session however costly its settings are");
export const set = flag("--set <key=value>", "set one of the game's options; repeatable", repeated);
export const output = (help: string): Option => flag("-o, --output <file>", help, path);
export const limit = (help: string): Option => flag("--limit <n>", help, wholeNumber(1));
export const maxSteps = (help: string): Option =>
  flag("--max-steps <n>", help, wholeNumber(1, MAX_STEPS));
export const reaction = flag("--reaction <ms>", "a bot's reaction time", wholeNumber(0))
  .default(DEFAULT_REACTION_MS);
export const BOT = "random, best, a .ts or .js file, or a command";
export const botFlags = [
  reaction,
  flag("--timeout <ms>", "a bot's time for each answer", wholeNumber(1, 86_400_000))
    .default(DEFAULT_TIMEOUT_MS),
  flag("--allow <permission>", "grant a bot file read, net=HOST, ...; repeatable", repeated),
];

export const session = (name = "session"): Argument =>
  new Argument(`<${name}>`, "an id or its start, `last`, or a recording file");
export const anyGame = new Argument("<game>", "flappy, fury, duel, oregon, or a game's module");
