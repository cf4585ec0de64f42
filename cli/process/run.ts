// Runs the command that was typed, and turns its end into a message and an exit code.

import process from "node:process";
import { type Command, CommanderError } from "commander";
import { MODULE, ownModules } from "../../bench/load-game.ts";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { GameError, StorageError, VerificationError } from "../../replays/session/errors.ts";
import { buildProgram } from "../commands/program.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { isDumb } from "../terminal/abilities.ts";
import { interrupted } from "./interrupt.ts";
import { complain, flush, hasPrinted, printJson } from "./output.ts";
import { startWatchdog } from "./watchdog.ts";

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const known = [InputError, StorageError, CommanderError, Deno.errors.NotCapable]
    .some((kind) => error instanceof kind);
  const message = known ? messageOf(error) : `unexpected error: ${messageOf(error)}`;
  // Commander has printed its own.
  if (!(error instanceof CommanderError)) complain(message);
  if (Deno.args.includes("--json") && !hasPrinted()) {
    printJson({ error: message.replace(/^error: /, ""), step: failedStep(error) });
  }
  return error instanceof StorageError ? 3 : error instanceof VerificationError ? 1 : 2;
}

/** The step at which a game threw, if that is what lies behind `error`. */
function failedStep(error: unknown): number | undefined {
  if (error instanceof GameError) return error.step;
  return error instanceof Error ? failedStep(error.cause) : undefined;
}

/** Whether one step may never end: the game is a module of the user's, or has no work limit. */
function mayHang(command: Command): boolean {
  const { game, workLimit } = command.opts<SessionFlags>();
  if (game || workLimit === false) return true;
  if (command.args.some((arg) => MODULE.test(arg))) return true;
  const parameters = [...command.registeredArguments, ...command.options];
  return parameters.some((one) => /^(game|module)$/.test(one.name())) && ownModules().length > 0;
}

async function runCommand(): Promise<void> {
  const program = await buildProgram(Deno.args);
  if (Deno.args.length === 0) program.help();
  program.hook("preAction", async (_, command) => {
    if (mayHang(command)) await startWatchdog();
  });
  await program.parseAsync(process.argv);
}

// By default a write past `ulimit -f` ends the process. This way it fails, as on a full disk.
if (Deno.build.os !== "windows") Deno.addSignalListener("SIGXFSZ", () => {});

try {
  const isAtHome = Deno.args.length === 0 && Deno.stdin.isTerminal() &&
    Deno.stdout.isTerminal() && !isDumb();
  await (isAtHome ? (await import("../home/home.ts")).run() : runCommand());
} catch (error) {
  Deno.exitCode = report(error);
}
await flush();
const { reason } = interrupted;
if (typeof reason === "number") Deno.exitCode ||= reason;
else if (reason) Deno.exitCode = report(reason);
await flush();
// A read of standard input may still be pending.
Deno.exit();
