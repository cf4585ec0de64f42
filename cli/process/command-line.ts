// Formats the commands that reprise suggests, quoted for the user's shell.

import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { SessionFlags } from "../flags/shared.ts";

function posixWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * Quotes a word for Windows. Double quotes work in both cmd and PowerShell. A word with characters
 * that are special inside double quotes gets single quotes, which work only in PowerShell.
 */
export function windowsWord(word: string): string {
  if (/^[\w+=:./\\-]+$/.test(word)) return word;
  if (/["$`“”„]/.test(word)) return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
  // A backslash before the closing quote would escape it.
  return `"${word.replace(/\\+$/, "$&$&")}"`;
}

export const shellWord = Deno.build.os === "windows" ? windowsWord : posixWord;

/**
 * Returns a reprise command to paste into a shell. In the root of a clone, where reprise may not be
 * installed, the command starts with `deno run`.
 */
export function commandLine(...words: (string | number)[]): string {
  const main = relative(Deno.cwd(), fileURLToPath(import.meta.resolve("../main.ts")));
  const program = /^cli.main\.ts$/.test(main) ? "deno run -A cli/main.ts" : "reprise";
  return [program, ...words.map((word) => shellWord(String(word)))].join(" ");
}

/** Returns a command for a stored session, with the flags needed to find and load that session. */
export function sessionCommand(
  flags: SessionFlags,
  command: string,
  id: string,
  ...more: string[]
): string {
  const games = (flags.game ?? []).flatMap((module) => ["--game", module]);
  const noWorkLimit = flags.workLimit === false ? ["--no-work-limit"] : [];
  return commandLine(
    command,
    id,
    ...more,
    ...games,
    ...noWorkLimit,
    ...flags.db ? ["--db", flags.db] : [],
  );
}
