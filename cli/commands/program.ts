import process from "node:process";
import { Command } from "commander";
import manifest from "../../deno.json" with { type: "json" };
import { escapeControls } from "../../replays/screen/escape.ts";
import { write } from "../process/output.ts";
import { addAuthors } from "../usage/authors.ts";
import { addClub } from "../usage/club.ts";
import { addEnv } from "../usage/env.ts";
import { addGames, addSessions } from "../usage/playing.ts";
import { addSharing } from "../usage/sharing.ts";

const FOOTER = `
Start with: reprise flappy
Each command has a --help. From a clone, reprise is \`deno run -A cli/main.ts\`.`;

/** Every command and flag. `verb` is the command that is about to run. */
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
      outputError: (text, show) => show(text.split("\n").map(escapeControls).join("\n")),
    })
    .addHelpText("after", FOOTER);

  for (const addGroup of [addGames, addSessions, addSharing, addClub, addAuthors, addEnv]) {
    addGroup(program);
  }

  program.commandsGroup("Other:").helpCommand("help [command]", "Show a command's help");
  if (verb === "complete") (await import("./complete.ts")).addCompletion(program);
  else {
    program.command("complete").description("Print a shell's completion script")
      .argument("<shell>", "bash, zsh, fish or powershell");
  }
  return program;
}
