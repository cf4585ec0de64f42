// All that differs between systems in running a bot's command. `os` lets a test play another one.

import { posix, win32 } from "node:path";
import defer * as shlex from "shlex";
import defer * as which from "which";
import { InputError } from "../../games/core/errors.ts";

type System = typeof Deno.build.os;

export function isProgram(name: string): boolean {
  return name !== "" && which.default.sync(name, { nothrow: true }) !== null;
}

/** The program and arguments that run `command` in the system's shell. */
export function inShell(command: string, os: System = Deno.build.os): string[] {
  // With /s, cmd takes off the outer quotes and leaves those within alone.
  return os === "windows" ? ["cmd", "/d", "/s", "/c", `"${command}"`] : ["sh", "-c", command];
}

/** The words of a command. `--model=a.json` is two, so that the file is a word of its own. */
export function wordsOf(command: string, os: System = Deno.build.os): string[] {
  // To cmd, a backslash and an apostrophe are ordinary characters.
  const text = os === "windows"
    ? command.replaceAll("\\", "\\\\").replace(/("[^"]*")|'/g, (_, quoted) => quoted ?? "\\'")
    : command;
  try {
    return shlex.split(text.replace(/(\\.|"[^"]*"|'[^']*')|=/g, (_, quoted) => quoted ?? " "));
  } catch {
    throw new InputError(`the bot's command ends inside quotes, or with a backslash: ${command}`);
  }
}

/** A command without the folders of its files, and so the same wherever they are. */
export function withoutFolders(command: string, os: System = Deno.build.os): string {
  const { basename } = os === "windows" ? win32 : posix;
  return wordsOf(command, os).map((word) => basename(word)).join(" ");
}

/** The options of `Deno.Command` that let {@link killTree} end all that `program` starts. */
export function treeOptions(program: string, os: System = Deno.build.os): Deno.CommandOptions {
  // cmd does not understand the backslashes with which Deno would escape its quotes.
  return os === "windows" ? { windowsRawArguments: program === "cmd" } : { detached: true };
}

/** Ends a process and those that it has started. `running` is false once it has itself exited. */
export function killTree(pid: number, running: boolean, os: System = Deno.build.os): void {
  try {
    // A detached process leads a process group, which outlives it.
    if (os !== "windows") return Deno.kill(-pid, "SIGKILL");
    // Windows has no such groups, and soon gives the id of an ended process to another.
    if (running) {
      new Deno.Command("taskkill", { args: ["/pid", `${pid}`, "/t", "/f"] }).outputSync();
    }
  } catch {
    // It has ended already.
  }
}
