// Turns lists of visible and hidden paths into bubblewrap's arguments.

import { existsSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** Returns whether `path` is `folder` or lies in it. Both are absolute. */
export function isWithin(path: string, folder: string): boolean {
  return join(path, "/").startsWith(join(folder, "/"));
}

/** Returns the absolute path without symbolic links. Its last parts need not exist yet. */
export function realPath(path: string): string {
  const whole = resolve(path);
  return existsSync(whole) ? realpathSync(whole) : join(realPath(dirname(whole)), basename(whole));
}

/**
 * Returns the arguments that show each of `paths` that exists, read-only and under the same name,
 * without the real paths in `hidden`.
 */
export function showPaths(paths: string[], hidden: string[]): string[] {
  const present = [...new Set(paths.map((path) => resolve(path)))].filter(existsSync);
  return present
    .filter((path) => !present.some((other) => other !== path && isShownBy(other, path, hidden)))
    .flatMap((path) => bind(realpathSync(path), path, hidden));
}

/** Whether showing `folder` shows `path` too, or at least a link in its place. */
function isShownBy(folder: string, path: string, hidden: string[]): boolean {
  return isWithin(path, folder) && !hidden.some((one) => isWithin(realPath(path), one));
}

/**
 * A folder that holds a hidden path is shown child by child. Covering that path instead would not
 * hide a file that is made later, such as a database's write-ahead log.
 */
function bind(source: string, target: string, hidden: string[]): string[] {
  if (hidden.includes(source)) return [];
  if (!hidden.some((path) => isWithin(path, source)) || !statSync(source).isDirectory()) {
    return ["--ro-bind-try", source, target];
  }
  const children = readdirSync(source, { withFileTypes: true }).flatMap((child) => {
    const [from, to] = [source, target].map((folder) => join(folder, child.name));
    return child.isSymbolicLink() ? ["--symlink", readlinkSync(from), to] : bind(from, to, hidden);
  });
  return ["--dir", target, ...children];
}
