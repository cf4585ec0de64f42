// Finding the files to read, and writing results whole or not at all.

import { existsSync, readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { extname, join } from "node:path";
import process from "node:process";
import { at, InputError } from "../../games/core/errors.ts";
import { fileErrorReason, megabytes } from "../../replays/formats/lines.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { databasePath } from "../lookup/database.ts";
import { catchInterrupts } from "./interrupt.ts";
import { completes, LongTask } from "./long-task.ts";
import { note, write } from "./output.ts";

/** The flags that say where a result goes. `db` names the file that it must not overwrite. */
interface OutputFlags {
  output?: string;
  format?: string;
  db?: string;
}

/** The path itself or, for a folder, the files below it whose names match, hidden ones aside. */
export function filesAt(path: string, names: RegExp): string[] {
  if (!existsSync(path) || !Deno.statSync(path).isDirectory) return [path];
  const files = at(path, () => readdirSync(path, { recursive: true, encoding: "utf8" }))
    .filter((name) => names.test(name) && !/(^|[\\/])\./.test(name)).sort();
  if (files.length === 0) throw new InputError(`${path}: the folder holds no recording (.jsonl)`);
  return files.map((name) => join(path, name));
}

export function isSameFile(a: string, b: string): boolean {
  if (!existsSync(a) || !existsSync(b)) return false;
  const [one, other] = [a, b].map((path) => Deno.statSync(path));
  return one.dev === other.dev && one.ino === other.ino;
}

/** `--format`, or else what the extension of `--output` stands for, or else `usual`. */
export function formatOf(
  flags: OutputFlags,
  extensions: Record<string, string>,
  usual: string,
): string {
  const extension = extname(flags.output ?? "").toLowerCase();
  const format = flags.format ?? (extension ? extensions[extension] : usual);
  if (format) return format;
  throw new InputError(
    `cannot tell a format from the name ${flags.output}: give --format, or end the name with ` +
      Object.keys(extensions).join(", "),
  );
}

type Text = Iterable<string> | AsyncIterable<string>;

/** Small pieces joined into ones that are worth a write. A `task` counts them, and can stop them. */
async function* blocks(pieces: Text, task?: LongTask): AsyncGenerator<string> {
  let block = "";
  for await (const piece of pieces) {
    if (task?.isDue) await task.pause();
    if ((block += piece).length < 65_536) continue;
    yield block;
    if (task) task.done += block.length / megabytes(1);
    block = "";
  }
  // An interrupt may be why the pieces ended.
  await task?.pause();
  yield block;
}

/** The file that `--output` names, unless it names standard output. */
export function outputFile({ output }: OutputFlags): string | undefined {
  return output === "-" || output === "/dev/stdout" ? undefined : output;
}

/** Throws if writing to `output` would destroy the database, or the files that go with it. */
export function refuseDatabase(output: string, database: string): void {
  if (
    isSameFile(output.replace(/-(wal|shm|journal)$/, ""), database) || isSameFile(output, database)
  ) {
    throw new InputError(`${output} is the database; choose another file`);
  }
}

/**
 * Writes to `--output`, or else to standard output. Returns whether a whole file was written. With
 * `progress`, a terminal that the text does not go to shows how much has been.
 */
export async function writeResult(
  flags: OutputFlags,
  text: Text,
  progress = false,
): Promise<boolean> {
  const output = outputFile(flags);
  const shown = progress && (output !== undefined || !process.stdout.isTTY);
  using task = new LongTask(undefined, "MB written");
  task.silent = !shown;
  if (output === undefined) {
    await completes(async () => {
      for await (const block of blocks(text, task)) await write(process.stdout, block);
    });
    return false;
  }
  refuseDatabase(output, await databasePath(flags));
  const direct = isSpecial(output);
  // A signal must not leave the draft behind.
  if (!direct) catchInterrupts();
  if (await completes(() => replaceFile(output, blocks(text, task)))) return true;
  if (!direct) note(escapeControls(`Stopped early, so ${output} was not written.`));
  return false;
}

/** A device or a pipe, which can be written to but not replaced. */
function isSpecial(path: string): boolean {
  return existsSync(path) && !Deno.statSync(path).isFile;
}

async function writing<T>(path: string, call: () => T | Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    throw new StorageError(`cannot write ${path}: ${fileErrorReason(cause)}`, { cause });
  }
}

/** Writes `text` to `path`, whole or not at all. It goes on through an interrupt. */
export async function replaceFile(path: string, text: Text): Promise<void> {
  async function fill(target: string): Promise<void> {
    await using file = await writing(path, () => open(target, "w"));
    for await (const block of blocks(text)) await writing(path, () => file.writeFile(block));
    if (target !== path) await writing(path, () => file.sync());
  }
  await (isSpecial(path) ? fill(path) : replaceWith(path, undefined, fill));
}

/**
 * Has `fill` write an empty draft beside `path`, and then renames that, so that a failure leaves what
 * was there. `mode` is for a file that is new.
 */
export async function replaceWith<T>(
  path: string,
  mode: number | undefined,
  fill: (draft: string) => Promise<T>,
): Promise<T> {
  const old = existsSync(path) ? Deno.statSync(path) : undefined;
  // A link should stay a link.
  const target = old ? Deno.realPathSync(path) : path;
  const draft = `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  await writing(path, () => {
    if (old) Deno.openSync(target, { write: true }).close();
    Deno.openSync(draft, { write: true, createNew: true, mode: old?.mode ?? mode }).close();
  });
  try {
    const result = await fill(draft);
    await writing(path, () => Deno.rename(draft, target));
    return result;
  } finally {
    if (existsSync(draft)) Deno.removeSync(draft);
  }
}
