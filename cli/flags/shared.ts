// The flags and arguments that several commands take.

import { Argument } from "commander";
import { DEFAULT_REACTION_MS, DEFAULT_TIMEOUT_MS } from "../../replays/play/defaults.ts";
import { MAX_STEPS } from "../../replays/session/log.ts";
import { type Flag, flag, type FlagValues, toggle } from "./declare.ts";
import { path, repeated, timeout, wholeNumber } from "./parsers.ts";

export const db = flag(
  "--db <file>",
  "the database (default: $REPRISE_DB, or your data folder)",
  path,
);
export const json = toggle("--json", "print the result as JSON");
export const set = flag("--set <key=value>", "set one of the game's options; repeatable", repeated);
export const noWorkLimit = toggle(
  "--no-work-limit",
  "run a session however costly its settings are",
);
export const reaction = flag("--reaction <ms>", "a bot's reaction time", wholeNumber(0))
  .default(DEFAULT_REACTION_MS);

export function outputFlag(help: string): Flag<string | undefined> {
  return flag("-o, --output <file>", help, path);
}

export function limitFlag(help: string): Flag<number | undefined> {
  return flag("--limit <n>", help, wholeNumber(1));
}

export function maxStepsFlag(help: string): Flag<number | undefined> {
  return flag("--max-steps <n>", help, wholeNumber(1, MAX_STEPS));
}

/** The flags for commands that load a session and run its game again. */
export const SESSION_FLAGS = {
  game: flag(
    "--game <module>",
    "the module of a game of your own; repeatable; also $REPRISE_GAMES",
    repeated,
  ),
  workLimit: noWorkLimit,
  db,
  json,
};
export type SessionFlags = FlagValues<typeof SESSION_FLAGS>;

/** The `--seat` flag for replays. Read it with `viewedSeat` in parsers.ts. */
export const viewedSeatFlag = flag(
  "--seat <n>",
  "show this seat's side (default: a spectator's)",
  repeated,
);

/** The kinds of bot, for the help of each `--bot`. */
export const BOT_KINDS = "random, best, a file, a folder, a command, or NAME=BOT";

export const BOT_FLAGS = {
  reaction,
  timeout: flag("--timeout <time>", "a bot's time for each answer, such as 500ms or 2m", timeout)
    .default(DEFAULT_TIMEOUT_MS, `${DEFAULT_TIMEOUT_MS / 1000}s`),
  allow: flag("--allow <permission>", "grant a bot file read, net=HOST, ...; repeatable", repeated),
};

export const GAME_ARGUMENT = new Argument(
  "<game>",
  "flappy, fury, duel, oregon, or a game's module",
);
export const SESSION_ARGUMENT = new Argument(
  "<session>",
  "an id or its start, `last`, or a recording file",
);

export function sessionOrScriptArgument(name: string): Argument {
  return new Argument(
    `<${name}>`,
    "an id or its start, `last`, a recording, or a script with a seed",
  );
}
