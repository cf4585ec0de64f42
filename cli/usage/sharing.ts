// The commands that take sessions to other people and machines.

import { Argument, type Command } from "commander";
import { EXPORT_HINT } from "../process/command-line.ts";
import { path, webAddress, wholeNumber } from "../flags/parsers.ts";
import {
  add,
  choice,
  db,
  flag,
  game,
  json,
  noWorkLimit,
  output,
  session,
  side,
} from "../flags/shared.ts";

export function addSharing(program: Command): void {
  program.commandsGroup("Sharing:");
  add(program, "serve", "Serve the games, replays and leaderboards to browsers", [
    flag("--port <n>", "the port; 0 picks a free one", wholeNumber(0, 65_535)).default(8000),
    flag("--host <address>", "the address to listen on; 0.0.0.0 shares it", path).default(
      "127.0.0.1",
    ),
    flag("--url <address>", "its public address, behind a reverse proxy", webAddress),
    flag("--code <word>", "let only those who know this word register", path),
    flag(
      "--turn <seconds>",
      "the time for a turn in a match between people",
      wholeNumber(1, 86_400),
    ).default(60),
    game,
    noWorkLimit,
    db,
    flag("--json", "print the address as JSON once it listens"),
  ], () => import("../commands/serve.ts"));
  add(program, "site", "Write the games, replays and leaderboards as static pages", [
    flag("-o, --output <folder>", "the folder to write to", path).makeOptionMandatory(),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("../commands/site.ts"));
  add(program, "export", "Write a recording, script, asciicast, web page or training data", [
    new Argument("[session]", `${session().description}; with --all, only this game's sessions`),
    choice("--format <format>", "if the file's name does not say", [
      "recording",
      "script",
      "cast",
      "html",
      "transitions",
    ]),
    flag("--all", "the transitions of every stored session").conflicts("seat"),
    flag("--player <name>", "with --all, only this player's"),
    flag("--ranked", "with --all, only the ranked ones"),
    flag("--top <n>", "with --all, only a game's n best", wholeNumber(1)),
    output("write to a .jsonl, .txt, .cast or .html file"),
    side,
    game,
    noWorkLimit,
    db,
    flag("--json", "with --output, print what was written as JSON"),
  ], () => import("../commands/export.ts"));
  program.commands.at(-1)!.showHelpAfterError(EXPORT_HINT);
  add(program, "import", "Check and add sessions from elsewhere", [
    new Argument("<paths...>", "recordings, reprise databases, or folders of them"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("../commands/import.ts"));
  add(program, "backup", "Copy the whole database, even while games are played", [
    new Argument("<file>", "the copy, such as backup.db"),
    db,
    json,
  ], () => import("../commands/backup.ts"));
}
