// Runs cli/process/run.ts once for each line of its input, with that line's arguments, folder and
// streams.

import process from "node:process";
import { interrupted } from "../cli/process/interrupt.ts";
import { resetOutput } from "../cli/process/output.ts";
import { lines } from "../replays/formats/lines.ts";
import type { Request } from "./shared-process.ts";

const { exit, stdin: { readable: requests } } = Deno;
const reply = process.stdout.write.bind(process.stdout);
const replace = (object: object, key: string, value: unknown) =>
  Object.defineProperty(object, key, { value, configurable: true });

/** Returns the pieces that are written to `stream` from now on. */
function capture(stream: object) {
  const pieces: string[] = [];
  replace(stream, "write", (text: string, done: () => void) => {
    pieces.push(text);
    queueMicrotask(done);
    return true;
  });
  return pieces;
}

let count = 0;
replace(Deno, "exit", () => {});
for await (const line of lines("the test", requests, Infinity, Infinity)) {
  const { args, cwd, env, stdin }: Request = JSON.parse(line);
  Deno.chdir(cwd);
  for (const [name, value] of Object.entries(env)) Deno.env.set(name, value);
  replace(Deno, "args", args);
  replace(process, "argv", ["deno", "reprise", ...args]);
  replace(Deno.stdin, "readable", new Blob([Uint8Array.fromBase64(stdin)]).stream());
  const [stdout, stderr] = [process.stdout, process.stderr].map(capture);
  Deno.exitCode = 0;
  resetOutput();
  // The query makes this one module run again.
  await import(`../cli/process/run.ts?${count++}`);
  // An interrupt cannot be taken back.
  const spent = interrupted.aborted;
  const result = { code: Deno.exitCode, stdout: stdout.join(""), stderr: stderr.join(""), spent };
  await new Promise((resolve) => reply(`${JSON.stringify(result)}\n`, resolve));
  if (spent) break;
}
exit(0);
