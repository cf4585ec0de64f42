// Tells `NAME=BOT` from a shell command that has an `=` in it.

import { existsSync } from "node:fs";
import { headOf } from "./program.ts";
import { isProgram } from "./shell.ts";

const SHELL_WORD = /(?:\\.|"[^"]*"|'[^']*'|\S)+/g;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
/** The characters after which only the shell can tell what will run. */
const SHELL_SYNTAX = /[$`;&|<>(){}*?#]|^~/;
const SHELL_COMMANDS = ". : ! cd command eval exec export for if set source ulimit umask while"
  .split(" ");

/**
 * Splits `NAME=BOT`. Returns undefined if `text` is a path, or a command that the shell could run,
 * as `X=1 python3 bot.py` is.
 */
export function splitName(text: string): { name: string; bot: string } | undefined {
  const [, name, rest] = /^([^=/\\"]+)=(.*)$/s.exec(text.trim()) ?? [];
  if (!name || existsSync(text) || shellCouldRun(text)) return;
  const bot = unquoted(rest.trim());
  // A command with a typing mistake is still reported as a command.
  const [first = ""] = bot.match(SHELL_WORD) ?? [];
  const isBot = !/\s/.test(bot) && !/\s-/.test(name) || existsSync(bot) || canRun(first) ||
    /^['"]/.test(rest);
  return isBot ? { name, bot } : undefined;
}

function shellCouldRun(text: string): boolean {
  for (const word of text.match(SHELL_WORD) ?? []) {
    if (!ASSIGNMENT.test(word)) return canRun(word);
    const bare = word.replace(/"[^"]*"|'[^']*'/g, "");
    if (word.startsWith("PATH=") || /[;&|`]|\$\(/.test(bare)) return true;
  }
  return false;
}

function canRun(word: string): boolean {
  const program = unquoted(word);
  if (SHELL_COMMANDS.includes(program)) return true;
  // In `ann=python3 ann/bot.py`, an execute bit alone does not let the shell run the Python.
  if (isProgram(program)) return !/\.(py|m?[jt]s)$/i.test(program) || runsAsItIs(program);
  return SHELL_SYNTAX.test(word) && !existsSync(program);
}

/** Whether the shell can run the script at `path` by its `#!` line. */
export function runsAsItIs(path: string): boolean {
  return isProgram(path) && (!existsSync(path) || /^#![^\r\n]*\n/.test(headOf(path).toString()));
}

function unquoted(text: string): string {
  return text.replace(/^'([^']*)'$|^"([^"]*)"$/, "$1$2");
}
