// Imports a user's module. A module whose imports depend on its project is bundled first, and any
// other is imported as it is.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import defer * as bundleFile from "./bundle-file.ts";
import defer * as bundler from "./bundler.ts";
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
  if (typeof known === "string") return known;
  const url = isBundled(path) ? newBundleUrl(path) : pathToFileURL(path).href;
  setModuleUrl(path, url);
  return url;
}

/** Bundles the module as its files are now, and returns a URL that has never been imported. */
export function newBundleUrl(path: string): string {
  return bundleFile.writeBundle(bundler.bundleModule(path));
}

/** Imports the module at `path`. Throws a `ModuleError` if that fails. */
export async function importModule(path: string, url = moduleUrl(path)): Promise<ModuleExports> {
  try {
    return await import(url);
  } catch (cause) {
    throw importError(path, cause);
  }
}
