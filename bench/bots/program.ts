// Tells from a file's name and first bytes whether it is a program, and which command runs it.

import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../../games/core/errors.ts";
import { MODULE } from "../load-game.ts";
import { findProgram } from "./shell.ts";

/** A `module` runs as a bot file. An `executable` is a binary, or a script with a `#!` line. */
export type ProgramKind = "module" | "python" | "executable";

/** The interpreter that a program needs is not on this machine's `PATH`. */
export class NotInstalled extends InputError {}

/** The first bytes of an ELF or Mach-O file, in hexadecimal, or on Windows of an .exe. */
const BINARY = Deno.build.os === "windows" ? /^4d5a/ : /^(7f454c46|cffaedfe|cafebabe0000000)/;
const DEFAULT_EXPORT = /\bexport\s*(\{[^}]*)?\bdefault\b/;
const LIBRARY = /\.(d\.m?ts|o|so(\.\d+)*|dylib|dll|node)$/i;

export function isFile(path: string): boolean {
  return existsSync(path) && Deno.statSync(path).isFile;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && Deno.statSync(path).isDirectory;
}

/** Returns the start of a file: enough for its `#!` line. */
export function headOf(path: string): Buffer {
  using file = Deno.openSync(path);
  const head = Buffer.alloc(512);
  return head.subarray(0, file.readSync(head) ?? 0);
}

/** Returns the interpreter and arguments on a file's `#!` line, without any `env` before them. */
function interpreterOf(path: string): string[] | undefined {
  const line = /^\s*#!\s*(\S.*)/.exec(headOf(path).toString())?.[1];
  return line?.trim().replace(/^\S*\/env\s+(-S\s*)?/, "").split(/\s+/);
}

export function hasDefaultExport(module: string): boolean {
  return DEFAULT_EXPORT.test(Deno.readTextFileSync(module));
}

/**
 * Returns undefined for a file that is no program. The execute bit is not consulted, since a zip
 * loses it and a memory stick sets it on every file.
 */
export function programKind(path: string): ProgramKind | undefined {
  if (LIBRARY.test(path)) return;
  const interpreter = interpreterOf(path)?.[0];
  if (/\.pyw?$/i.test(path) || /python[\d.]*$/.test(interpreter ?? "")) return "python";
  if (MODULE.test(path) && (!interpreter || hasDefaultExport(path))) return "module";
  if (interpreter || /\.sh$/i.test(path) || BINARY.test(headOf(path).toString("hex"))) {
    return "executable";
  }
}

/** Returns the command that runs a program which is not a module. */
export function programCommand(kind: ProgramKind, path: string): string[] {
  if (kind === "python") {
    // -B writes no __pycache__, and with -u an answer arrives even if it is not flushed.
    return [installed(Deno.build.os === "windows" ? "python" : "python3"), "-B", "-u", path];
  }
  const [interpreter, ...args] = interpreterOf(path) ?? (/\.sh$/i.test(path) ? ["sh"] : []);
  return interpreter ? [installed(interpreter), ...args, path] : [path];
}

/** Finds a program, which may be in another folder here than on its author's machine. */
function installed(program: string): string {
  const path = program.startsWith("/") && findProgram(program) || findProgram(basename(program));
  if (!path) throw new NotInstalled(`it needs ${basename(program)}, which is not installed`);
  return path;
}
