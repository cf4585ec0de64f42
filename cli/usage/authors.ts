// The commands for people who write bots and games.

import { Argument, type Command } from "commander";
import { DEFAULT_MAX_STEPS } from "../../replays/play/defaults.ts";
import { path, repeated, seed, seeds, wholeNumber } from "../flags/parsers.ts";
import {
  add,
  anyGame,
  BOT,
  botFlags,
  db,
  flag,
  json,
  maxSteps,
  noWorkLimit,
  output,
  set,
} from "../flags/shared.ts";

export function addAuthors(program: Command): void {
  program.commandsGroup("For bot and game authors:");
  add(program, "bench", "Time a game's loop: simulate, record, verify, render", [
    anyGame,
    set,
    flag("--baseline", "compare with flappy's tick written in C (needs cc)"),
    noWorkLimit,
    flag("--db <file>", "not used: bench records to a temporary file").hideHelp(),
    json,
  ], () => import("../commands/bench.ts"));
  add(program, "eval", "Compare bots over the same seeds, or hold a tournament", [
    new Argument("[game]", anyGame.description),
    flag("--bot <bot...>", `${BOT}; repeatable`).makeOptionMandatory(),
    flag("--seeds <a..b>", "the seeds to play", seeds).default([1, 100], "1..100"),
    flag("--hidden", "play that many fresh, secret seeds instead"),
    set,
    flag("--jobs <n>", "games at once (default: the number of cores)", wholeNumber(1, 256)),
    maxSteps("give up on a game after this many steps").default(DEFAULT_MAX_STEPS),
    ...botFlags,
    flag("--record", "store each game, and skip those already stored"),
    output("write every game's result to a CSV file"),
    noWorkLimit,
    db,
    json,
  ], () => import("../commands/eval.ts"));
  program.commands.at(-1)!.showHelpAfterError("For example: reprise eval fury --bot random best");
  add(program, "check", "Fuzz a game for crashes and nondeterminism", [
    anyGame,
    flag("--steps <n>", "answers to play in all", wholeNumber(1)).default(50_000),
    maxSteps("answers to play in one game").default(10_000),
    flag("--seed <n>", "the first seed (default: 1)", seed),
    set,
    flag("--bot <bot>", `let this bot play, to get further than chance does: ${BOT}`, repeated),
    ...botFlags,
    flag("--script <file>", "check only the game that this script plays", path),
    output("write the script that reproduces a fault to a file"),
    noWorkLimit,
    flag("--db <file>", "not used: check stores nothing").hideHelp(),
    json,
  ], () => import("../commands/check.ts"));
}
