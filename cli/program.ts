import process from "node:process";
import { Argument, Command, Option } from "commander";
import {
  DEFAULT_MAX_STEPS,
  DEFAULT_REACTION_MS,
  DEFAULT_TIMEOUT_MS,
} from "../replays/play/defaults.ts";
import manifest from "../deno.json" with { type: "json" };
import { workLimit } from "../games/work-limit.ts";
import { MAX_STEPS } from "../replays/log.ts";
import { inert } from "../replays/screen/inert.ts";
import { EXPORT_HINT } from "./command-line.ts";
import {
  type Flags,
  path,
  repeated,
  seed,
  seeds,
  speed,
  webAddress,
  wholeNumber,
} from "./flags.ts";
import { write } from "./output.ts";

type Action = (flags: Flags, ...args: string[]) => void | Promise<void>;

function flag<T>(name: string, help: string, parse?: (text: string, earlier: T) => T): Option {
  const option = new Option(name, help);
  return parse ? option.argParser(parse) : option;
}

/** A flag that takes one of a few words, in any letter case. */
function choice(name: string, help: string, words: string[]): Option {
  const option = flag(name, help).choices(words);
  const check = option.parseArg!;
  return option.argParser((text: string) => check(text.toLowerCase(), ""));
}

const db = flag("--db <file>", "the database (default: $REPRISE_DB, or your data folder)", path);
const json = flag("--json", "print the result as JSON");
const game = flag("--game <module>", "the module of a game of your own; repeatable", repeated);
const noWorkLimit = flag("--no-work-limit", "run a session however costly its settings are");
const set = flag("--set <key=value>", "set one of the game's options; repeatable", repeated);
const output = (help: string): Option => flag("-o, --output <file>", help, path);
const limit = (help: string): Option => flag("--limit <n>", help, wholeNumber(1));
const maxSteps = (help: string): Option => flag("--max-steps <n>", help, wholeNumber(1, MAX_STEPS));
const reaction = flag("--reaction <ms>", "a bot's reaction time", wholeNumber(0))
  .default(DEFAULT_REACTION_MS);
const BOT = "random, best, a .ts or .js file, or a command";
const botFlags = [
  reaction,
  flag("--timeout <ms>", "a bot's time for each answer", wholeNumber(1, 86_400_000))
    .default(DEFAULT_TIMEOUT_MS),
  flag("--allow <permission>", "grant a bot file read, net=HOST, ...; repeatable", repeated),
];
const playerFlags = [
  flag("--player <name>", "who plays (default: your user name)"),
  flag("--script <file>", "take the answers from a script", path).conflicts("bot"),
  flag("--bot <bot>", `let a bot play: ${BOT}`, repeated),
  flag("--headless", "play at full speed, and show only the end"),
  maxSteps("stop after this many steps"),
  flag("--no-record", "do not store the session"),
  ...botFlags,
  noWorkLimit,
  db,
  json,
];
const playFlags = [flag("--seed <n>", "play a known game (unranked)", seed), set, ...playerFlags];

const session = (name = "session"): Argument =>
  new Argument(`<${name}>`, "an id or its start, `last`, or a recording file");
const anyGame = new Argument("<game>", "flappy, fury, oregon, or a game's module");

const FOOTER = `
Start with: reprise flappy
Each command has a --help. From a clone, reprise is \`deno run -A cli/main.ts\`.`;

/** A command's code is loaded only when it runs, which keeps start-up short. */
export async function buildProgram(verb?: string): Promise<Command> {
  const program = new Command("reprise")
    .description("Terminal games that you can replay, script, benchmark and score.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => write(process.stdout, text),
      writeErr: (text) => write(process.stderr, text),
      outputError: (text, show) => show(text.split("\n").map(inert).join("\n")),
    })
    .addHelpText("after", FOOTER);

  function add(
    name: string,
    summary: string,
    parameters: (Argument | Option)[],
    load: () => Promise<{ run: Action }>,
  ): void {
    const command = program.command(name).description(summary);
    for (const parameter of parameters) {
      if (parameter instanceof Option) command.addOption(parameter);
      else command.addArgument(parameter);
    }
    command.action(async () => {
      const flags = command.opts<Flags>();
      workLimit.on = flags.workLimit ?? true;
      await (await load()).run(flags, ...command.args);
    });
  }

  program.commandsGroup("Games:");
  add("flappy", "Flap through the gaps for as long as you can", [
    flag("--config <file>", "the settings file (default: ~/.1-o-flappy)", path),
    flag("--ghost <session>", "race a recorded flight on the same rolls").conflicts("seed"),
    ...playFlags,
  ], () => import("./flappy/command.ts"));
  add("fury", "FURY: find the hidden tanks before your turns run out", [
    choice("--level <level>", "skip the menus", ["easy", "medium", "hard"]),
    ...playFlags,
  ], () => import("./fury/command.ts"));
  add("oregon", "The Oregon Trail: take a wagon 2,040 miles west", playFlags, async () => {
    const { run } = await import("./commands/play.ts");
    return { run: (flags) => run(flags, "oregon") };
  });
  add("play", "Play a game of your own", [
    new Argument("<module>", "a .ts or .js file that exports a Game"),
    ...playFlags,
  ], () => import("./commands/play.ts"));

  program.commandsGroup("Sessions:");
  add("list", "List the stored sessions, latest first", [
    new Argument("[game]", "only this game's"),
    limit("list this many (default: 20, or all with --json)"),
    db,
    json,
  ], () => import("./commands/list.ts"));
  add("show", "Show a session's inputs and draws, step by step", [
    session(),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("./commands/show.ts"));
  add("replay", "Play a session back: pause, scrub, take over", [
    session(),
    flag("--speed <factor>", "such as 0.5 or 4", speed).default(1),
    flag("--from <step>", "begin at this step", wholeNumber(0)),
    flag("--headless", "run at full speed, and show only the end"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("./commands/replay.ts"));
  add("resume", "Continue a session as a new branch", [
    session(),
    flag("--at <step>", "branch after this step (default: where it stopped)", wholeNumber(0)),
    game,
    ...playerFlags,
  ], () => import("./commands/resume.ts"));
  add("verify", "Run sessions again and compare every draw and the score", [
    new Argument("[sessions...]", "ids, `last`, recording files, or folders of them"),
    flag("--all", "every stored session"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("./commands/verify.ts"));
  add("diff", "Find the step where two sessions part", [
    session("a"),
    session("b"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("./commands/diff.ts"));
  add("delete", "Delete a stored session", [
    new Argument("<session>", "an id or its start, or `last`"),
    db,
    json,
  ], () => import("./commands/delete.ts"));

  program.commandsGroup("Sharing:");
  add("serve", "Serve the games, replays and leaderboards to browsers", [
    flag("--port <n>", "the port; 0 picks a free one", wholeNumber(0, 65_535)).default(8000),
    flag("--host <address>", "the address to listen on; 0.0.0.0 shares it", path).default(
      "127.0.0.1",
    ),
    flag("--url <address>", "its public address, behind a reverse proxy", webAddress),
    flag("--code <word>", "let only those who know this word register", path),
    game,
    noWorkLimit,
    db,
    flag("--json", "print the address as JSON once it listens"),
  ], () => import("./commands/serve.ts"));
  add("site", "Write the games, replays and leaderboards as static pages", [
    flag("-o, --output <folder>", "the folder to write to", path).makeOptionMandatory(),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("./commands/site.ts"));
  add("scores", "Show or export a game's leaderboard", [
    anyGame,
    choice("--format <format>", "if the file's name does not say", ["table", "csv", "json"]),
    output("write to a file, such as scores.csv or scores.json"),
    flag("--all", "list every finished session, the unranked ones too"),
    flag("--player <name>", "only this player's rows"),
    limit("this many rows (default: 20 in a table, all in an export)"),
    db,
    flag("--json", "the same as --format json").conflicts("format"),
  ], () => import("./commands/scores.ts"));
  add("export", "Write a session as a recording, script, asciicast or web page", [
    session(),
    choice("--format <format>", "if the file's name does not say", [
      "recording",
      "script",
      "cast",
      "html",
    ]),
    output("write to a .jsonl, .txt, .cast or .html file"),
    game,
    noWorkLimit,
    db,
    flag("--json", "with --output, print what was written as JSON"),
  ], () => import("./commands/export.ts"));
  program.commands.at(-1)!.showHelpAfterError(EXPORT_HINT);
  add("import", "Check and add sessions from elsewhere", [
    new Argument("<paths...>", "recordings, reprise databases, or folders of them"),
    game,
    noWorkLimit,
    db,
    json,
  ], () => import("./commands/import.ts"));
  add("backup", "Copy the whole database, even while games are played", [
    new Argument("<file>", "the copy, such as backup.db"),
    db,
    json,
  ], () => import("./commands/backup.ts"));

  program.commandsGroup("For bot and game authors:");
  add("bench", "Time a game's loop: simulate, record, verify, render", [
    anyGame,
    set,
    flag("--baseline", "compare with flappy's tick written in C (needs cc)"),
    noWorkLimit,
    flag("--db <file>", "not used: bench records to a temporary file").hideHelp(),
    json,
  ], () => import("./commands/bench.ts"));
  add("eval", "Compare bots over the same seeds", [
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
  ], () => import("./commands/eval.ts"));
  program.commands.at(-1)!.showHelpAfterError("For example: reprise eval fury --bot random best");
  add("check", "Fuzz a game for crashes and nondeterminism", [
    anyGame,
    flag("--steps <n>", "answers to play in all", wholeNumber(1)).default(50_000),
    maxSteps("answers to play in one game").default(10_000),
    flag("--seed <n>", "the first seed (default: 1)", seed),
    set,
    flag("--script <file>", "check only the game that this script plays", path),
    output("write the script that reproduces a fault to a file"),
    noWorkLimit,
    flag("--db <file>", "not used: check stores nothing").hideHelp(),
    json,
  ], () => import("./commands/check.ts"));
  add("env", "Let a trainer drive reset and step over JSON lines", [
    anyGame,
    set,
    maxSteps("truncate an episode after this many steps").default(DEFAULT_MAX_STEPS),
    reaction,
    noWorkLimit,
  ], () => import("./commands/env.ts"));

  program.commandsGroup("Other:").helpCommand("help [command]", "Show a command's help");
  if (verb === "complete") (await import("./completion.ts")).addCompletion(program);
  else {
    program.command("complete").description("Print a shell's completion script")
      .argument("<shell>", "bash, zsh, fish or powershell");
  }
  return program;
}
