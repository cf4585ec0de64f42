import process from "node:process";
import { lines } from "../../replays/formats/lines.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { printNote, write } from "../process/output.ts";

/**
 * Asks a yes-or-no question on standard error, and reads the answer from standard input. Returns
 * undefined if the input ends first.
 */
export async function confirm(question: string): Promise<boolean | undefined> {
  write(process.stderr, `${escapeControls(question)} (y/n) `);
  const { value: answer } = await lines("standard input", Deno.stdin.readable).next();
  if (answer === undefined || !Deno.stdin.isTerminal()) printNote("");
  return answer === undefined ? undefined : /^\s*y(es)?\s*$/i.test(answer);
}
