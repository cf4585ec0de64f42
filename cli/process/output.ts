// Writes to standard output and standard error, and handles colour and write errors.

import process from "node:process";
import { ink } from "../../games/core/frame.ts";
import { toJson } from "../../replays/formats/json.ts";
import { escapeControls, safeLine } from "../../replays/screen/escape.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { isDumb, withAsciiFallback } from "../terminal/capabilities.ts";
import { interrupt } from "./interrupt.ts";

export type Stream = typeof process.stdout | typeof process.stderr;

const broken = new Set<Stream>();

function onWriteError(stream: Stream, error: Error & { code?: string }): void {
  broken.add(stream);
  if (stream === process.stderr) return;
  // A closed pipe (as with `| head`) or a terminal that has hung up is not an error.
  const readerGone = error.code === "EPIPE" || stream.isTTY;
  interrupt(readerGone ? 0 : new StorageError(`cannot write the output: ${error.message}`));
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: Error) => onWriteError(stream, error));
}

export function hasColour(stream: Stream): boolean {
  return Boolean(stream.isTTY) && !Deno.noColor && !isDumb();
}

/** The option values of the displayed session that contain colour codes. */
let colouredOptions: { text: string; isDefault: boolean }[] = [];

/**
 * Records which of a session's options contain colour codes. Colours that the user chose are shown
 * even under NO_COLOR. `defaults` lists the coloured values that reprise chose, which obey
 * NO_COLOR.
 */
export function setColouredOptions(options: unknown, defaults: readonly string[] = []): void {
  colouredOptions = Object.values(Object(options))
    .filter((value): value is string => typeof value === "string" && value.includes("\x1b["))
    .map((text) => ({ text, isDefault: defaults.includes(text) }));
}

/** Returns `line` without control sequences, except for colours if `stream` should show them. */
export function sanitiseFor(stream: Stream, line: string): string {
  if (!stream.isTTY) return safeLine(line, false);
  if (hasColour(stream)) return withAsciiFallback(safeLine(line, true));
  for (const { text, isDefault } of colouredOptions) {
    if (isDefault) line = line.replaceAll(text, safeLine(text, false));
  }
  return withAsciiFallback(
    safeLine(line, colouredOptions.some(({ text }) => line.includes(text)) && !isDumb()),
  );
}

let printed = false;

/** Whether any of a result has gone to standard output. */
export function hasPrinted(): boolean {
  return printed;
}

/** Resets this module's state, for a process that runs several commands, as the tests do. */
export function resetOutput(): void {
  printed = false;
  colouredOptions = [];
}

/** Writes text without escaping it. The text must be reprise's own, or already escaped. */
export function write(stream: Stream, text: string): Promise<void> {
  printed ||= stream === process.stdout && text !== "";
  return writeScreen(stream, text);
}

/** Like {@link write}, but does not count for {@link hasPrinted}. Used to paint a game's screen. */
export function writeScreen(stream: Stream, text: string): Promise<void> {
  return new Promise((resolve) => {
    if (broken.has(stream)) return resolve();
    try {
      stream.write(text, () => resolve());
    } catch (error) {
      // A stream to a file throws instead of emitting "error", and never calls back on later
      // writes.
      onWriteError(stream, error as Error);
      resolve();
    }
  });
}

let hasStatus = false;

/**
 * Shows a temporary status line on standard error, if that is a terminal. The next status or line
 * of output replaces it, and "" clears it.
 */
export function showStatus(line: string): void {
  const { stderr } = process;
  if (!stderr.isTTY || !(line || hasStatus) || isDumb()) return;
  hasStatus = line !== "";
  write(stderr, `\r${withAsciiFallback(line).slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
}

/** Writes lines, which may contain colour codes but no other control sequences. */
export function writeLines(stream: Stream, lines: readonly string[]): void {
  showStatus("");
  write(stream, lines.map((line) => `${sanitiseFor(stream, line)}\n`).join(""));
}

/** Prints a command's result on standard output. */
export function print(...lines: string[]): void {
  writeLines(process.stdout, lines);
}

export function printJson(value: unknown): void {
  write(process.stdout, `${toJson(value)}\n`);
}

/** Prints progress or a hint on standard error. */
export function printNote(...lines: string[]): void {
  writeLines(process.stderr, lines);
}

/** Prints an error message on standard error, as one line that starts with "reprise:". */
export function printError(message: string): void {
  printNote(`${ink("red", "reprise:")} ${escapeControls(message.replace(/\s*\n\s*/g, " "))}`);
}

export async function flush(): Promise<void> {
  await Promise.all([write(process.stdout, ""), write(process.stderr, "")]);
  // A stream emits its error on the tick after the write that failed.
  await new Promise((resolve) => process.nextTick(resolve));
}
