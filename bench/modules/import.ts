// Imports a user's module. A module whose imports depend on its project is bundled first, and any
// other is imported as it is.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import defer * as bundleFile from "./bundle-file.ts";
import defer * as bundler from "./bundler.ts";
import defer * as collectable from "./collectable.ts";
import { importError } from "./errors.ts";
import { needsBundling } from "./project.ts";

export type ModuleExports = Record<string, unknown>;

/**
 * Returns whether the module at `path` is to be bundled. That takes permission to start Deno, to
 * look for the project and to write temporary files.
 */
export function isBundled(path: string): boolean {
  const names = ["run", "read", "write"] as const;
  return names.every((name) => Deno.permissions.querySync({ name }).state === "granted") &&
    needsBundling(resolve(path));
}

/** Makes `url` stand for the module at `path`, here and in worker threads that start later. */
export function setModuleUrl(path: string, url: string): void {
  setEnvironmentData(`module ${resolve(path)}`, url);
}

/**
 * Returns the URL by which this process, or a child that has reprise's `deno.json`, imports the
 * module at `path`. Throws a `ModuleError` if it cannot be bundled.
 */
export function moduleUrl(path: string): string {
  const known = getEnvironmentData(`module ${resolve(path)}`);
  const own = pathToFileURL(path).href;
  // The system may clear old temporary files while a server runs.
  if (typeof known === "string" && (known === own || existsSync(new URL(known)))) return known;
  const url = isBundled(path) ? newBundleUrl(path) : own;
  setModuleUrl(path, url);
  return url;
}

function newBundleUrl(path: string): string {
  return bundleFile.writeBundle(bundler.bundleModule(path));
}

/** The latest copy of each module that this thread has reloaded, by its absolute path. */
const reloaded = new Map<string, ModuleExports>();

/** Imports the module at `path`. Throws a `ModuleError` if that fails. */
export async function importModule(path: string): Promise<ModuleExports> {
  return reloaded.get(resolve(path)) ??
    await import(moduleUrl(path)).catch((cause) => Promise.reject(importError(path, cause)));
}

/**
 * Loads a new copy of the module at `path`, as its files are now, and returns what `read` makes of
 * its exports. Unless either throws, that copy takes the old one's place in later imports.
 */
export async function reloadModule<T>(
  path: string,
  read: (exports: ModuleExports) => T,
): Promise<T> {
  const url = newBundleUrl(path);
  const exports = await collectable.runBundle(url)
    .catch((cause) => Promise.reject(importError(path, cause)));
  const result = read(exports);
  reloaded.set(resolve(path), exports);
  setModuleUrl(path, url);
  return result;
}
