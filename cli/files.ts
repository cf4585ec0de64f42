// Finding the files to read, and writing results whole or not at all.

import { existsSync, readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { extname, join } from "node:path";
import process from "node:process";
import { at, InputError } from "../games/errors.ts";
import { StorageError } from "../replays/errors.ts";
import { fileTrouble } from "../replays/formats/lines.ts";
import type { Flags } from "./flags.ts";
import { catchInterrupts, interrupted } from "./interrupt.ts";
import { databasePath } from "./open.ts";
import { write } from "./output.ts";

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
export function formatOf(flags: Flags, extensions: Record<string, string>, usual: string): string {
  const extension = extname(flags.output ?? "").toLowerCase();
  const format = flags.format ?? (extension ? extensions[extension] : usual);
  if (format) return format;
  throw new InputError(
    `cannot tell a format from the name ${flags.output}: give --format, or end the name with ` +
      Object.keys(extensions).join(", "),
  );
}

type Text = Iterable<string> | AsyncIterable<string>;

/** Small pieces joined into ones that are worth a write. It ends early on an interrupt. */
async function* blocks(pieces: Text): AsyncGenerator<string> {
  let block = "";
  for await (const piece of pieces) {
    if (interrupted.aborted) return;
    if ((block += piece).length < 65_536) continue;
    yield block;
    block = "";
  }
  yield block;
}

/** The file that `--output` names, unless it names standard output. */
export function outputFile({ output }: Flags): string | undefined {
  return output === "-" || output === "/dev/stdout" ? undefined : output;
}

/** Writes to `--output`, or else to standard output. Returns whether a whole file was written. */
export async function writeResult(flags: Flags, text: Text): Promise<boolean> {
  const output = outputFile(flags);
  if (output === undefined) {
    for await (const block of blocks(text)) await write(process.stdout, block);
    return false;
  }
  if (isSameFile(output, await databasePath(flags))) {
    throw new InputError(`${output} is the database; choose another file`);
  }
  catchInterrupts();
  await replaceFile(output, text);
  return !interrupted.aborted;
}

/** Fills a file beside `path` and renames it, so that a failure leaves what was there. */
export async function replaceFile(path: string, text: Text): Promise<void> {
  const guard = async <T>(call: () => T | Promise<T>): Promise<T> => {
    try {
      return await call();
    } catch (cause) {
      throw new StorageError(`cannot write ${path}: ${fileTrouble(cause)}`, { cause });
    }
  };
  const old = existsSync(path) ? Deno.statSync(path) : undefined;
  // A device or a pipe cannot be replaced, and a link should stay a link.
  const direct = old !== undefined && !old.isFile;
  const target = old?.isFile ? Deno.realPathSync(path) : path;
  const draft = direct ? path : `${target}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  if (old?.isFile) await guard(() => Deno.openSync(target, { write: true }).close());
  const file = await guard(() => open(draft, direct ? "w" : "wx", old?.mode ?? undefined));
  try {
    {
      await using _closing = file;
      for await (const block of blocks(text)) {
        await guard(() => file.writeFile(block));
      }
      if (!direct) await guard(() => file.sync());
    }
    if (!direct && !interrupted.aborted) await guard(() => Deno.rename(draft, target));
  } finally {
    if (!direct && existsSync(draft)) Deno.removeSync(draft);
  }
}
