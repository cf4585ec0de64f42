import process from "node:process";
import { CommanderError } from "commander";
import { InputError, messageOf } from "../games/errors.ts";
import { StorageError, VerificationError } from "../replays/errors.ts";
import { interrupted } from "./interrupt.ts";
import { complain, flush } from "./output.ts";
import { buildProgram } from "./program.ts";

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const known = error instanceof InputError || error instanceof StorageError ||
    error instanceof Deno.errors.NotCapable;
  complain(known ? messageOf(error) : `unexpected error: ${messageOf(error)}`);
  return error instanceof StorageError ? 3 : error instanceof VerificationError ? 1 : 2;
}

// By default a write past `ulimit -f` ends the process. This way it fails, as on a full disk.
if (Deno.build.os !== "windows") Deno.addSignalListener("SIGXFSZ", () => {});

try {
  const program = await buildProgram(Deno.args[0]);
  if (Deno.args.length === 0) program.help();
  await program.parseAsync(process.argv);
} catch (error) {
  Deno.exitCode = report(error);
}
await flush();
const { reason } = interrupted;
if (typeof reason === "number") Deno.exitCode ||= reason;
else if (reason) Deno.exitCode = report(reason);
// A read of standard input may still be pending.
Deno.exit();
