// Decides which of the files that were handed in belong to an entry, and which of them is run.

import { existsSync } from "node:fs";
import { basename, join, parse, sep } from "node:path";
import { InputError } from "../../games/core/errors.ts";
import { foldName } from "../../replays/session/names.ts";
import { APPLICATION_ID } from "../../replays/store/db/schema.ts";
import { headOf, programKind } from "./program.ts";

/** What systems, editors and tools leave beside a program, and documents written for people. */
const STRAY = [
  /^\.|^~\$|~$|^#.*#$/,
  /^(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|Icon\r)$/i,
  /^(read ?me|licen[cs]e)(\.(md|txt|rst|html))?$/i,
  /\.(pyc|bak|pdf|docx?|odt|rtf)$|-(wal|shm|journal)$/i,
];
/** An entry is copied before it plays, so its size is limited. */
const MAX_FILES = 10_000;
const MAX_MB = 500;

/** An entry's files. Each key is a path within the entry, in NFC and with `/` between its parts. */
export type EntryFiles = Map<string, string>;

export function isStray(path: string): boolean {
  return STRAY.some((pattern) => pattern.test(basename(path))) ||
    existsSync(join(path, "pyvenv.cfg"));
}

/** Returns the names in a folder, in an order that is the same on any system. */
export function namesIn(folder: string): string[] {
  const key = (name: string): string => name.normalize();
  return [...Deno.readDirSync(folder)].map(({ name }) => name)
    .sort((a, b) => key(a) < key(b) || key(a) === key(b) && a < b ? -1 : 1);
}

/**
 * Returns the files in an entry's folder, without stray ones. A link counts only if it leads to a
 * file in that folder, so that an entry cannot link to a rival or to the database. Folders that
 * only wrap the rest, as unpacking a zip makes them, are left out of the keys.
 */
export function filesOf(folder: string): EntryFiles {
  const root = Deno.realPathSync(folder);
  let files: [key: string, path: string][] = [];
  let bytes = 0;
  const visit = (parent: string, prefix: string): void => {
    for (const name of namesIn(parent)) {
      const path = join(parent, name);
      if (isStray(path) || !existsSync(path)) continue;
      if (Deno.lstatSync(path).isDirectory) visit(path, `${prefix}${name}/`);
      const { isFile, size } = Deno.statSync(path);
      if (!isFile || !Deno.realPathSync(path).startsWith(root + sep)) continue;
      if (isDatabase(path)) continue;
      requireSmall(files.push([(prefix + name).normalize(), path]), bytes += size);
    }
  };
  visit(root, "");
  while (files.length > 0) {
    const wrapper = /^[^/]+\//.exec(files[0][0])?.[0];
    if (!wrapper || !files.every(([key]) => key.startsWith(wrapper))) break;
    files = files.map(([key, path]) => [key.slice(wrapper.length), path]);
  }
  return new Map(files);
}

/** A database of reprise's may hold the seeds, so it is never copied to where a bot can read it. */
function isDatabase(path: string): boolean {
  const head = headOf(path);
  return head.length >= 72 && head.readUInt32BE(68) === APPLICATION_ID;
}

export function requireSmall(files: number, bytes: number): void {
  if (files > MAX_FILES) throw new InputError("it has more than 10,000 files");
  if (bytes > MAX_MB * 1e6) throw new InputError(`it is larger than ${MAX_MB} MB`);
}

/**
 * Returns the key of the file to run, which is one of the programs nearest the top: the only one,
 * or else the one with the first of the usual names. `name` is the folder's own.
 */
export function mainFileOf(files: EntryFiles, name: string): string {
  const programs = [...files.keys()]
    .filter((key) => !/(^|\/)node_modules\//.test(key) && programKind(files.get(key)!));
  if (programs.length === 0) {
    const advice = files.keys().map(howToEnter).find(Boolean);
    throw new InputError(
      `it holds no TypeScript, JavaScript, Python or executable file${advice ? `; ${advice}` : ""}`,
    );
  }
  const depth = (key: string): number => key.split("/").length;
  const least = Math.min(...programs.map(depth));
  const top = programs.filter((key) => depth(key) === least);
  const candidates = ["main", "__main__", "bot", foldName(name), "index", "run"]
    .map((stem) => top.filter((key) => foldName(parse(key).name) === stem))
    .find(({ length }) => length > 0) ?? top;
  if (candidates.length === 1) return candidates[0];
  const listed = candidates.slice(0, 5).join(", ") + (candidates.length > 5 ? ", …" : "");
  throw new InputError(
    `its main file could be any of ${listed}; call just one of them main, as in ` +
      `main${parse(candidates[0]).ext}`,
  );
}

/** Returns what to do with a file that is no program, if its name suggests that it holds one. */
export function howToEnter(name: string): string | undefined {
  if (/\.(zip|7z|rar|tar|tgz|tar\.\w+)$/i.test(name)) return `unpack ${name}`;
  if (/\.ipynb$/i.test(name)) return `export ${name} as a Python file`;
  // Notepad and some mail programs add this extension.
  if (/\.(py|[jt]s)\.txt$/i.test(name)) return `rename ${name} to ${name.slice(0, -4)}`;
}
