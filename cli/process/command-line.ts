import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { SessionFlags } from "../flags/shared.ts";

function posixWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Double quotes suit both cmd and PowerShell. A word that they cannot hold is PowerShell's. */
export function windowsWord(word: string): string {
  if (/^[\w+=:./\\-]+$/.test(word)) return word;
  if (/["$`“”„]/.test(word)) return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
  // A backslash before the closing quote would escape it.
  return `"${word.replace(/\\+$/, "$&$&")}"`;
}

const shellWord = Deno.build.os === "windows" ? windowsWord : posixWord;

/** A command to paste into a shell. Inside a clone it does not assume that reprise is installed. */
export function commandLine(...words: (string | number)[]): string {
  const main = relative(Deno.cwd(), fileURLToPath(import.meta.resolve("../main.ts")));
  const program = /^cli.main\.ts$/.test(main) ? "deno run -A cli/main.ts" : "reprise";
  return [program, ...words.map((word) => shellWord(String(word)))].join(" ");
}

/** A command on a stored session, with the flags that it takes to find it again. */
export function sessionCommand(
  flags: SessionFlags,
  verb: string,
  id: string,
  ...more: string[]
): string {
  const games = (flags.game ?? []).flatMap((module) => ["--game", module]);
  const lifted = flags.workLimit === false ? ["--no-work-limit"] : [];
  return commandLine(verb, id, ...more, ...games, ...lifted, ...flags.db ? ["--db", flags.db] : []);
}
