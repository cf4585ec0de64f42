// The list of commands. Each declares its flags in its own file, beside its action.

import process from "node:process";
import { Command } from "commander";
import manifest from "../../deno.json" with { type: "json" };
import { escapeControls } from "../../replays/screen/escape.ts";
import type { CommandDefinition } from "../flags/declare.ts";
import { write } from "../process/output.ts";

type Entry = [name: string, summary: string, load: () => Promise<{ command: CommandDefinition }>];

const GROUPS: Record<string, Entry[]> = {
  "Games:": [
    [
      "flappy",
      "Flap through the gaps for as long as you can",
      () => import("../flappy/command.ts"),
    ],
    [
      "fury",
      "FURY: find the hidden tanks before your turns run out",
      () => import("../fury/command.ts"),
    ],
    [
      "duel",
      "The FURY duel: hide your tanks, and find the other side's first",
      () => import("./duel.ts"),
    ],
    ["oregon", "The Oregon Trail: take a wagon 2,040 miles west", () => import("./oregon.ts")],
    ["play", "Play a game of your own", () => import("./play.ts")],
  ],
  "Sessions:": [
    ["list", "List the stored sessions, latest first", () => import("./list.ts")],
    ["show", "Show a session's inputs and draws, step by step", () => import("./show.ts")],
    ["replay", "Play a session back: pause, scrub, take over", () => import("./replay.ts")],
    ["resume", "Continue a session as a new branch", () => import("./resume.ts")],
    [
      "verify",
      "Run sessions again and compare every draw and the score",
      () => import("./verify.ts"),
    ],
    ["diff", "Find the step where two sessions part", () => import("./diff.ts")],
    ["delete", "Delete a stored session", () => import("./delete.ts")],
  ],
  "Sharing:": [
    ["serve", "Serve the games, replays and leaderboards to browsers", () => import("./serve.ts")],
    [
      "site",
      "Write the games, replays and leaderboards as static pages",
      () => import("./site.ts"),
    ],
    [
      "export",
      "Write a recording, script, asciicast, SVG, web page or training data",
      () => import("./export.ts"),
    ],
    ["import", "Check and add sessions from elsewhere", () => import("./import.ts")],
    ["backup", "Copy the whole database, even while games are played", () => import("./backup.ts")],
  ],
  "Club:": [
    ["scores", "Show or export a game's leaderboard", () => import("./scores.ts")],
    ["stats", "Chart how games end, and how their scores spread", () => import("./stats.ts")],
    ["challenge", "Create, list and close challenges", () => import("./challenge.ts")],
    ["players", "List, add, rename and remove players", () => import("./players.ts")],
  ],
  "For bot and game authors:": [
    ["new", "Start a project for a game of your own", () => import("./new.ts")],
    [
      "bench",
      "Time a game's loop: rules, simulate, record, verify, render",
      () => import("./bench.ts"),
    ],
    ["eval", "Compare bots over the same seeds, or hold a tournament", () => import("./eval.ts")],
    ["test", "Run recordings and scripts against today's rules", () => import("./test.ts")],
    ["check", "Fuzz a game for crashes and nondeterminism", () => import("./check.ts")],
    ["env", "Let a trainer drive reset and step", () => import("./env.ts")],
  ],
};

const FOOTER = `
Start with: reprise flappy
Each command has a --help. From a clone, reprise is \`deno run -A cli/main.ts\`.`;

/**
 * Builds the commander program for a command line. Loading modules dominates start-up time, so only
 * the first command named in `args` is loaded. The others get only a name and summary, for the
 * help.
 */
export async function buildProgram(args: readonly string[]): Promise<Command> {
  const program = new Command("reprise")
    .description("Terminal games that you can replay, script, benchmark and score.")
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => write(process.stdout, text),
      writeErr: (text) => write(process.stderr, text),
      outputError: (text, show) => show(text.split("\n").map(escapeControls).join("\n")),
    })
    .addHelpText("after", FOOTER);

  const names = Object.values(GROUPS).flat().map(([name]) => name);
  const wanted = args.find((arg) => names.includes(arg));
  for (const [heading, entries] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const [name, summary, load] of entries) {
      const command = program.command(name).description(summary);
      if (name === wanted) (await load()).command(command);
    }
  }

  program.commandsGroup("Other:").helpCommand("help [command]", "Show a command's help");
  if (args[0] === "complete") (await import("./complete.ts")).addCompletion(program);
  else {
    program.command("complete").description("Print a shell's completion script")
      .argument("<shell>", "bash, zsh, fish or powershell");
  }
  return program;
}
