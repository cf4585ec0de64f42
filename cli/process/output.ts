import process from "node:process";
import { ink } from "../../games/core/frame.ts";
import { toJson } from "../../replays/formats/json.ts";
import { escapeControls, safeLine } from "../../replays/screen/escape.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { drawable, isDumb } from "../terminal/abilities.ts";
import { interrupt } from "./interrupt.ts";

type Stream = typeof process.stdout | typeof process.stderr;

const broken = new Set<Stream>();

function giveUp(stream: Stream, error: Error & { code?: string }): void {
  broken.add(stream);
  if (stream === process.stderr) return;
  // A reader that has had enough, or a terminal that has gone, is nobody's error.
  const gone = error.code === "EPIPE" || stream.isTTY;
  interrupt(gone ? 0 : new StorageError(`cannot write the output: ${error.message}`));
}

for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: Error) => giveUp(stream, error));
}

export function hasColour(stream: Stream): boolean {
  return Boolean(stream.isTTY) && !Deno.noColor && !isDumb();
}

/** The coloured text in the options of the session that is on show. */
let colouredOptions: { text: string; isDefault: boolean }[] = [];

/**
 * Text that the user has coloured in a session's options keeps its colour, even under NO_COLOR.
 * `defaults` are the coloured values that reprise chose for them, which do not.
 */
export function keepColoursOf(options: unknown, defaults: readonly string[] = []): void {
  colouredOptions = Object.values(Object(options))
    .filter((value): value is string => typeof value === "string" && value.includes("\x1b["))
    .map((text) => ({ text, isDefault: defaults.includes(text) }));
}

/** A line as `stream` can show it: with no control sequence but colour, where that is wanted. */
export function fitFor(stream: Stream, line: string): string {
  if (!stream.isTTY) return safeLine(line, false);
  if (hasColour(stream)) return drawable(safeLine(line, true));
  for (const { text, isDefault } of colouredOptions) {
    if (isDefault) line = line.replaceAll(text, safeLine(text, false));
  }
  return drawable(
    safeLine(line, colouredOptions.some(({ text }) => line.includes(text)) && !isDumb()),
  );
}

let printed = false;

/** Whether any of a result has gone to standard output. */
export function hasPrinted(): boolean {
  return printed;
}

/** For a process that runs another command, as the tests' does. */
export function forgetOutput(): void {
  printed = false;
  colouredOptions = [];
}

/** Writes text as it is. Only for text that is ours, or has been made safe. */
export function write(stream: Stream, text: string): Promise<void> {
  printed ||= stream === process.stdout && text !== "";
  return draw(stream, text);
}

/** As {@link write}, for a game's screen, which is no part of a result. */
export function draw(stream: Stream, text: string): Promise<void> {
  return new Promise((resolve) => {
    if (broken.has(stream)) return resolve();
    try {
      stream.write(text, () => resolve());
    } catch (error) {
      // A file throws where a pipe would emit, and never answers another write.
      giveUp(stream, error as Error);
      resolve();
    }
  });
}

let hasStatus = false;

/** Shows a passing line on standard error, if that is a terminal. The next line replaces it. */
export function showStatus(line: string): void {
  const { stderr } = process;
  if (!stderr.isTTY || !(line || hasStatus) || isDumb()) return;
  hasStatus = line !== "";
  write(stderr, `\r${drawable(line).slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
}

/** Writes lines that may hold colour codes, and no other control sequence. */
export function writeLines(stream: Stream, lines: readonly string[]): void {
  showStatus("");
  write(stream, lines.map((line) => `${fitFor(stream, line)}\n`).join(""));
}

/** A result. */
export function print(...lines: string[]): void {
  writeLines(process.stdout, lines);
}

export function printJson(value: unknown): void {
  write(process.stdout, `${toJson(value)}\n`);
}

/** Progress, or a hint. */
export function note(...lines: string[]): void {
  writeLines(process.stderr, lines);
}

export function complain(message: string): void {
  note(`${ink("red", "reprise:")} ${escapeControls(message.replace(/\s*\n\s*/g, " "))}`);
}

export async function flush(): Promise<void> {
  await Promise.all([write(process.stdout, ""), write(process.stderr, "")]);
  // A stream reports its error a moment after the write that met it.
  await new Promise((resolve) => process.nextTick(resolve));
}
