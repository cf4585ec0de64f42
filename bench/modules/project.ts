// Finds the project that a user's module belongs to, and whether the module depends on it.

import { existsSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { GAMES } from "../../games/catalog.ts";

/** reprise's own folder, with a separator at the end. */
export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/**
 * reprise's own source: files, and folders that end with a separator. In a clone, an author's game
 * may be in `games/` too.
 */
export const OWN_SOURCE = [
  ...["mod.ts", "games/catalog.ts", "games/core/", "replays/", "bench/", "cli/"],
  ...GAMES.map(({ id }) => `games/${id}/`),
].map((name) => join(ROOT, name));

export const CONFIG_FILES = ["deno.json", "deno.jsonc", "package.json"];

/** Matches a path up to the name of the npm package that it is in, be it installed or cached. */
export const PACKAGE_FOLDER =
  /^.*[\\/]node_modules[\\/]|^.*[\\/]npm[\\/][^\\/]+[\\/](?=(@[^\\/]+[\\/])?[^\\/]+[\\/]\d+\.\d+\.)/;

const COMMENT = /^\s*\/\*[^]*?\*\/|(?<=^|\s)\/\/.*|\/\*[^"'\n]*?\*\//gm;
const STATIC_IMPORT =
  /(?:^|[;}])\s*(?:import\s*|(?:import|export)\b(?!\s+type\s+[{*])[\p{ID_Continue}$\s,*{}]+?from\s*)["']([^"'\n]+)["']/gmu;
const DYNAMIC_IMPORT = /\b(?:import|require)\(\s*["']([^"'\n]+)["']\s*[,)]/g;

export function isOwnSource(file: string): boolean {
  return OWN_SOURCE.some((path) => file.startsWith(path));
}

/** Returns whether `file` is the author's, and not reprise's or a package's. */
export function isAuthorsFile(file: string): boolean {
  return !isOwnSource(file) && !PACKAGE_FOLDER.test(file);
}

/** Returns the folders above `file` that have a configuration file, nearest first. */
export function projectFolders(file: string): string[] {
  const folder = dirname(file);
  if (folder === file) return [];
  const isProject = CONFIG_FILES.some((name) => existsSync(join(folder, name)));
  return [...isProject ? [folder] : [], ...projectFolders(folder)];
}

/**
 * Returns whether a module, or a local file that it imports, has an import that this process must
 * not resolve. Deno would resolve it by reprise's `deno.json`, and add it to reprise's lock file.
 * The source is only searched for imports, since starting a real parser would slow every module.
 */
export function needsBundling(module: string): boolean {
  const [project] = projectFolders(module);
  const hasProject = project !== undefined && project + sep !== ROOT;
  const files = new Set([module]);
  for (const file of files) {
    if (isOwnSource(file)) continue;
    // A project may have its own JSX library, and may let imports leave out the extension.
    const exists = statSync(file, { throwIfNoEntry: false })?.isFile();
    if (hasProject && (!exists || /\.[jt]sx$/i.test(file))) return true;
    if (!exists || !/\.[cm]?[jt]sx?$/i.test(file)) continue;
    for (const specifier of importsIn(Deno.readTextFileSync(file))) {
      if (/^(\.{0,2}\/|file:)/.test(specifier)) {
        files.add(fileURLToPath(new URL(specifier, pathToFileURL(file))));
      } else if (/^(npm|jsr|https?):/.test(specifier)) return true;
      else if (hasProject && !/^(reprise$|node:|data:)/.test(specifier)) return true;
    }
  }
  return false;
}

/** Returns the specifiers that a module imports, without those of `import type`. */
export function importsIn(source: string): string[] {
  const code = source.replace(COMMENT, "");
  return [...code.matchAll(STATIC_IMPORT), ...code.matchAll(DYNAMIC_IMPORT)].map(([, to]) => to);
}
