// Finds input files, and writes output files atomically.

import { existsSync, readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { extname, join } from "node:path";
import process from "node:process";
import { InputError, withErrorPlace } from "../../games/core/errors.ts";
import { fileErrorReason, megabytes } from "../../replays/formats/lines.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { databasePath } from "../lookup/database.ts";
import { catchInterrupts } from "./interrupt.ts";
import { LongTask, runUntilStopped } from "./long-task.ts";
import { printNote, write } from "./output.ts";

/** The flags that say where a result goes. `db` is the database, which must not be overwritten. */
interface OutputFlags {
  output?: string;
  format?: string;
  db?: string;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && Deno.statSync(path).isDirectory;
}

/** Returns the files at any depth whose paths in `folder` match `names`, sorted and none hidden. */
export function filesIn(folder: string, names: RegExp): string[] {
  return withErrorPlace(folder, () => readdirSync(folder, { recursive: true, encoding: "utf8" }))
    .filter((name) => names.test(name) && !/(^|[\\/])\./.test(name)).sort()
    .map((name) => join(folder, name));
}

/**
 * Returns `[path]` unless it is a folder, and else {@link filesIn} it. Throws if there are none.
 */
export function filesAt(path: string, names: RegExp): string[] {
  const files = isFolder(path) ? filesIn(path, names) : [path];
  if (files.length === 0) throw new InputError(`${path}: the folder holds no recording (.jsonl)`);
  return files;
}

export function isSameFile(a: string, b: string): boolean {
  if (!existsSync(a) || !existsSync(b)) return false;
  const [one, other] = [a, b].map((path) => Deno.statSync(path));
  return one.dev === other.dev && one.ino === other.ino;
}

/**
 * Returns `--format` if given, or else the format for the extension of `--output`, or `fallback` if
 * there is no extension. Throws if the extension is unknown.
 */
export function formatOf(
  flags: OutputFlags,
  extensions: Record<string, string>,
  fallback: string,
): string {
  const extension = extname(flags.output ?? "").toLowerCase();
  const format = flags.format ?? (extension ? extensions[extension] : fallback);
  if (format) return format;
  throw new InputError(
    `cannot tell a format from the name ${flags.output}: give --format, or end the name with ` +
      Object.keys(extensions).join(", "),
  );
}

type Text = Iterable<string> | AsyncIterable<string>;

/**
 * Joins small pieces of text into blocks of about 64 KB, to save on writes. If there is a `task`,
 * adds the megabytes to its progress, and throws `InterruptedError` after an interrupt.
 */
async function* blocks(pieces: Text, task?: LongTask): AsyncGenerator<string> {
  let block = "";
  for await (const piece of pieces) {
    if (task?.isDue) await task.pause();
    if ((block += piece).length < 65_536) continue;
    yield block;
    if (task) task.done += block.length / megabytes(1);
    block = "";
  }
  // The pieces may have ended early because of an interrupt, so check for one again.
  await task?.pause();
  yield block;
}

/** Returns the `--output` file, or undefined if the result goes to standard output. */
export function outputFile({ output }: OutputFlags): string | undefined {
  return output === "-" || output === "/dev/stdout" ? undefined : output;
}

/** Throws if `output` is the database, or its write-ahead log, shared-memory file or journal. */
export function requireNotDatabase(output: string, database: string): void {
  if (
    isSameFile(output.replace(/-(wal|shm|journal)$/, ""), database) || isSameFile(output, database)
  ) {
    throw new InputError(`${output} is the database; choose another file`);
  }
}

/**
 * Writes to `--output`, or else to standard output. Returns whether a complete file was written.
 * With `progress`, shows the megabytes written so far, unless the text itself goes to the terminal.
 */
export async function writeResult(
  flags: OutputFlags,
  text: Text,
  progress = false,
): Promise<boolean> {
  const output = outputFile(flags);
  const showsProgress = progress && (output !== undefined || !process.stdout.isTTY);
  using task = new LongTask(undefined, "MB written");
  task.silent = !showsProgress;
  if (output === undefined) {
    await runUntilStopped(async () => {
      for await (const block of blocks(text, task)) await write(process.stdout, block);
    });
    return false;
  }
  requireNotDatabase(output, await databasePath(flags));
  const writesInPlace = isSpecial(output);
  // A signal must not leave the temporary file behind.
  if (!writesInPlace) catchInterrupts();
  if (await runUntilStopped(() => replaceFile(output, blocks(text, task)))) return true;
  if (!writesInPlace) printNote(escapeControls(`Stopped early, so ${output} was not written.`));
  return false;
}

/**
 * Returns whether `path` exists but is not a regular file. A device or a pipe can be written to,
 * but not replaced.
 */
function isSpecial(path: string): boolean {
  return existsSync(path) && !Deno.statSync(path).isFile;
}

/** Runs `call`, and rethrows any error as a `StorageError` that names `path`. */
async function withWriteError<T>(path: string, call: () => T | Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    throw new StorageError(`cannot write ${path}: ${fileErrorReason(cause)}`, { cause });
  }
}

/** Writes `text` to `path`, atomically unless it is a device or a pipe. Ignores interrupts. */
export async function replaceFile(path: string, text: Text): Promise<void> {
  async function fill(target: string): Promise<void> {
    await using file = await withWriteError(path, () => open(target, "w"));
    for await (const block of blocks(text)) await withWriteError(path, () => file.writeFile(block));
    if (target !== path) await withWriteError(path, () => file.sync());
  }
  await (isSpecial(path) ? fill(path) : replaceAtomically(path, undefined, fill));
}

/**
 * Creates an empty temporary file beside `path`, calls `fill` to write it, and renames it to
 * `path`, so that a failure leaves the old file intact. `mode` is used only if `path` is new.
 */
export async function replaceAtomically<T>(
  path: string,
  mode: number | undefined,
  fill: (tempPath: string) => Promise<T>,
): Promise<T> {
  const old = existsSync(path) ? Deno.statSync(path) : undefined;
  // Replace the target of a symbolic link, not the link itself.
  const target = old ? Deno.realPathSync(path) : path;
  const tempPath = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  await withWriteError(path, () => {
    if (old) Deno.openSync(target, { write: true }).close();
    Deno.openSync(tempPath, { write: true, createNew: true, mode: old?.mode ?? mode }).close();
  });
  try {
    const result = await fill(tempPath);
    await withWriteError(path, () => Deno.rename(tempPath, target));
    return result;
  } finally {
    if (existsSync(tempPath)) Deno.removeSync(tempPath);
  }
}
