// Runs the command line, and turns any error or interrupt into a message and an exit code.

import process from "node:process";
import { type Command, CommanderError } from "commander";
import { MODULE, ownModules } from "../../bench/load-game.ts";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { GameError, StorageError, VerificationError } from "../../replays/session/errors.ts";
import { buildProgram } from "../commands/program.ts";
import type { SessionFlags } from "../flags/shared.ts";
import { isDumb } from "../terminal/capabilities.ts";
import { interrupted } from "./interrupt.ts";
import { flush, hasPrinted, printError, printJson } from "./output.ts";
import { startWatchdog } from "./watchdog.ts";

/** Prints the error, and returns the exit code for it. */
function reportError(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const known = [InputError, StorageError, CommanderError, Deno.errors.NotCapable]
    .some((kind) => error instanceof kind);
  const message = known ? messageOf(error) : `unexpected error: ${messageOf(error)}`;
  // Commander has already printed its own errors.
  if (!(error instanceof CommanderError)) printError(message);
  if (Deno.args.includes("--json") && !hasPrinted()) {
    printJson({ error: message.replace(/^error: /, ""), step: failedStep(error) });
  }
  return error instanceof StorageError ? 3 : error instanceof VerificationError ? 1 : 2;
}

/** Returns the step at which a game threw, if `error` is or was caused by a `GameError`. */
function failedStep(error: unknown): number | undefined {
  if (error instanceof GameError) return error.step;
  return error instanceof Error ? failedStep(error.cause) : undefined;
}

/**
 * Returns whether a step might never end: the game may be a user's module, or has no work limit.
 */
function mayHang(command: Command): boolean {
  const { game, workLimit } = command.opts<SessionFlags>();
  if (game || workLimit === false) return true;
  if (command.args.some((arg) => MODULE.test(arg))) return true;
  const parameters = [...command.registeredArguments, ...command.options];
  return parameters.some((parameter) => /^(game|module)$/.test(parameter.name())) &&
    ownModules().length > 0;
}

async function runCommand(): Promise<void> {
  const program = await buildProgram(Deno.args);
  if (Deno.args.length === 0) program.help();
  program.hook("preAction", async (_, command) => {
    if (mayHang(command)) await startWatchdog();
  });
  await program.parseAsync(process.argv);
}

// By default, a write beyond `ulimit -f` kills the process. With a listener, the write fails
// instead, as it would on a full disk.
if (Deno.build.os !== "windows") Deno.addSignalListener("SIGXFSZ", () => {});

try {
  const showsHome = Deno.args.length === 0 && Deno.stdin.isTerminal() &&
    Deno.stdout.isTerminal() && !isDumb();
  await (showsHome ? (await import("../home/home.ts")).run() : runCommand());
} catch (error) {
  Deno.exitCode = reportError(error);
}
await flush();
const { reason } = interrupted;
if (typeof reason === "number") Deno.exitCode ||= reason;
else if (reason) Deno.exitCode = reportError(reason);
await flush();
// Exit explicitly, since a pending read of standard input would keep the process alive.
Deno.exit();
