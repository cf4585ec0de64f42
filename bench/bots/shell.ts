// The parts of running a bot's command that depend on the operating system. The `os` parameters let
// tests simulate another system.

import { posix, win32 } from "node:path";
import defer * as shlex from "shlex";
import defer * as which from "which";
import { InputError } from "../../games/core/errors.ts";

type System = typeof Deno.build.os;

export function isProgram(name: string): boolean {
  return findProgram(name) !== null;
}

/** Returns the path of the program that the shell would run for `name`. */
export function findProgram(name: string): string | null {
  return name === "" ? null : which.default.sync(name, { nothrow: true });
}

/** Returns the program and arguments that run `command` in the system's shell. */
export function inShell(command: string, os: System = Deno.build.os): string[] {
  // With /s, cmd strips the outer quotes and keeps the inner ones.
  return os === "windows" ? ["cmd", "/d", "/s", "/c", `"${command}"`] : ["sh", "-c", command];
}

/** Splits a command into words. Also splits at `=`, so the file in `--model=a.json` is a word. */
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

/**
 * Returns `command` with each path cut to its base name, so it is the same in any folder. `keep`
 * is how many of a path's last folders to leave in.
 */
export function withoutFolders(command: string, os: System = Deno.build.os, keep = 0): string {
  const { basename } = os === "windows" ? win32 : posix;
  const cut = (word: string): string =>
    keep ? word.split(/[\\/]/).slice(-keep - 1).join("/") : basename(word);
  return wordsOf(command, os).map(cut).join(" ");
}

/** Returns the `Deno.Command` options that let {@link killTree} kill `program`'s descendants. */
export function treeOptions(program: string, os: System = Deno.build.os): Deno.CommandOptions {
  // cmd does not understand the backslashes with which Deno would escape its quotes.
  return os === "windows" ? { windowsRawArguments: program === "cmd" } : { detached: true };
}

/** Kills a process and its descendants. `running` is false if the process itself has exited. */
export function killTree(pid: number, running: boolean, os: System = Deno.build.os): void {
  try {
    // A detached process leads a process group, which still exists after the leader exits.
    if (os !== "windows") return Deno.kill(-pid, "SIGKILL");
    // Windows has no such groups, and soon reuses the id of a process that has exited.
    if (running) {
      new Deno.Command("taskkill", { args: ["/pid", `${pid}`, "/t", "/f"] }).outputSync();
    }
  } catch {
    // The process has already exited.
  }
}
