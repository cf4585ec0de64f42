// Makes an entry ready to run. It runs from a temporary copy, so that what plays is exactly what
// was hashed, and nothing that it writes can change the files that were handed in.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { basename, dirname, join, parse, resolve } from "node:path";
import { InputError } from "../../games/core/errors.ts";
import { digest } from "../../replays/session/digest.ts";
import { scratchPath } from "../modules/scratch.ts";
import { type EntryFiles, filesOf, mainFileOf, requireSmall } from "./entry-files.ts";
import { programCommand, type ProgramKind, programKind } from "./program.ts";
import { sandboxCommand } from "./sandbox.ts";

/** The files of a bot that reprise knows how to run. Paths are absolute. */
export interface Entry {
  kind: ProgramKind;
  /** The file to run. */
  main: string;
  /**
   * A temporary copy of the entry's own files, `main` among them, in which its process starts.
   * Absent for a Python file that `--bot` names by itself, which runs where it is.
   */
  folder?: string;
  /** A hash of the entry's files and their names. */
  hash: string;
}

interface RunnableEntry {
  entry: Entry;
  command: string[];
  allow?: readonly string[];
}

/** Copies the entry that is the program or folder at `path`. Throws if it cannot be run. */
export function copyEntry(path: string, allow: readonly string[]): RunnableEntry {
  const isFolder = Deno.statSync(path).isDirectory;
  const files: EntryFiles = isFolder ? filesOf(path) : new Map([[nameOfCopy(path), path]]);
  const key = isFolder ? mainFileOf(files, basename(resolve(path))) : [...files.keys()][0];
  const folder = scratchPath("entry");
  const hashes = [...files].map(([name, original]) => {
    const bytes = readMended(original);
    Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
    Deno.writeFileSync(join(folder, name), bytes, { mode: 0o755 });
    return [name, sha256(bytes)];
  });
  const main = join(folder, key);
  const kind = programKind(main)!;
  const entry = { kind, main, folder, hash: digest(key, hashes) };
  if (kind !== "module") return { entry, command: programCommand(kind, main) };
  const grants = [...allow.map(withAbsolutePaths), `read=${folder}`];
  return { entry, allow, command: sandboxCommand(main, grants) };
}

/** Returns a Python file as an entry that is not copied, so that it can import its neighbours. */
export function pythonFile(path: string): RunnableEntry {
  const main = resolve(path);
  const entry: Entry = { kind: "python", main, hash: sha256(readMended(path)) };
  return { entry, command: programCommand("python", main) };
}

/**
 * An entry that is one file keeps its name, unless that would break it: Deno's permissions are
 * separated by commas, and a `random.py` that imports `random` would get itself.
 */
function nameOfCopy(path: string): string {
  requireSmall(1, Deno.statSync(path).size);
  const { base, name, ext } = parse(path);
  const importsItself = programKind(path) === "python" &&
    new RegExp(`^\\s*(import|from)\\b.*\\b${RegExp.escape(name)}\\b`, "m")
      .test(Deno.readTextFileSync(path));
  return importsItself ? `main${ext}` : base.normalize().replaceAll(",", "_");
}

/** Reads a file. A script comes without a byte order mark, and with LF at the ends of its lines. */
function readMended(path: string): Uint8Array {
  const bytes = Buffer.from(Deno.readFileSync(path).buffer);
  if (!programKind(path)) return bytes;
  if (/^(fffe|feff)/.test(bytes.toString("hex", 0, 2))) {
    throw new InputError(`${basename(path)} is saved as UTF-16; save it as UTF-8`);
  }
  if (bytes.includes(0)) return bytes;
  // Latin-1 keeps every other byte as it is, whatever the script's encoding.
  const text = bytes.toString("latin1").replace(/^\xef\xbb\xbf/, "").replace(/\r\n?/g, "\n");
  return Buffer.from(text, "latin1");
}

/** The paths in `--allow` are relative to reprise's folder, and an entry starts in another. */
function withAbsolutePaths(grant: string): string {
  return grant.replace(
    /(?<=^(?:read|write|ffi)=).+/,
    (paths) => paths.split(",").map((path) => resolve(path)).join(","),
  );
}

function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
