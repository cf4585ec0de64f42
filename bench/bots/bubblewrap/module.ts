// Runs a TypeScript or JavaScript bot under bubblewrap. A contest starts hundreds of processes, so
// Deno loads one bundled runner and the bot, and nothing else unless the bot imports reprise.

import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError } from "../../../games/core/errors.ts";
import { importsIn, isOwnSource, OWN_SOURCE, ROOT } from "../../modules/project.ts";
import { scratchPath, writeScratch } from "../../modules/scratch.ts";
import { botUrl, SOURCE_FILE } from "../bot-url.ts";
import { isFile } from "../program.ts";

/** Deno's cache, as the sandbox sees it. */
const CACHE = "/tmp/.deno";
const CONFIG = join(ROOT, "deno.json");

export interface ModuleLaunch {
  command: string[];
  /** The files that the command needs, besides the bot's own. */
  paths: string[];
  /** More arguments for bubblewrap. */
  mounts: string[];
  env: Record<string, string>;
}

let runner: string | undefined;
let cacheMounts: string[] | undefined;

/** Returns how to run the bot file `main`, which may import only what is in `readable`. */
export function moduleLaunch(main: string, readable: string[], memoryMb: number): ModuleLaunch {
  const url = botUrl(main, [], readable);
  const file = fileURLToPath(url);
  const usesLibrary = importsReprise(file);
  runner ??= bundleRunner();
  return {
    command: [
      Deno.execPath(),
      "run",
      "--quiet",
      // The sandbox sets the limits, so that they are the same in every language.
      "--allow-all",
      "--no-remote",
      "--no-code-cache",
      // V8 would otherwise let garbage take the process over the cap.
      `--v8-flags=--max-old-space-size=${Math.round(0.8 * memoryMb)}`,
      ...usesLibrary
        ? ["--cached-only", "--frozen", "--unstable-npm-lazy-caching", "--config", CONFIG]
        : ["--no-config", "--no-npm"],
      runner,
      url,
    ],
    paths: [
      Deno.execPath(),
      runner,
      ...file === main ? [] : [file, ...sourceMapOf(file)],
      ...usesLibrary ? [...OWN_SOURCE, CONFIG, join(ROOT, "deno.lock")] : [],
    ],
    mounts: usesLibrary ? cacheMounts ??= libraryCache() : [],
    env: { DENO_DIR: CACHE, DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1" },
  };
}

/** Returns whether a module, or a local one that it imports, imports more of reprise than types. */
function importsReprise(module: string): boolean {
  const files = new Set([module]);
  for (const file of files) {
    if (isOwnSource(file)) return true;
    if (!SOURCE_FILE.test(file) || !isFile(file)) continue;
    for (const specifier of importsIn(readFileSync(file, "utf8"))) {
      if (specifier === "reprise") return true;
      const url = URL.parse(specifier, pathToFileURL(file));
      if (url?.protocol === "file:" && !url.host && !/%2f/i.test(url.href)) {
        files.add(fileURLToPath(url));
      }
    }
  }
  return false;
}

function sourceMapOf(bundle: string): string[] {
  const name = /sourceMappingURL=([\w.-]+)\n$/.exec(readFileSync(bundle, "utf8"))?.[1];
  return name ? [resolve(dirname(bundle), name)] : [];
}

/** Returns the path of `sandbox-main.ts` as one file of JavaScript. */
function bundleRunner(): string {
  // The bundler cannot parse this file, and the runner uses nothing from it.
  const deferred = join(ROOT, "games/core/deferred.ts");
  const main = join(ROOT, "bench/bots/sandbox-main.ts");
  const code = deno(["bundle", "--quiet", "--config", CONFIG, `--external=${deferred}`, main]);
  return writeScratch("runner.mjs", code.replace(/^import .*\/deferred\.ts";$/gm, ""));
}

/**
 * Returns the mounts of a cache that holds the npm packages, and reprise compiled. The user's own
 * cache of compiled code is left out, since it holds every bot that has run outside the sandbox.
 */
function libraryCache(): string[] {
  const { npmCache } = JSON.parse(deno(["info", "--json", "--no-config"]));
  const folder = scratchPath("deno");
  Deno.mkdirSync(folder);
  symlinkSync(npmCache, join(folder, "npm"));
  const flags = ["--quiet", "--frozen", "--unstable-npm-lazy-caching", "--config", CONFIG];
  deno(["run", "--allow-env", ...flags, join(ROOT, "mod.ts")], { DENO_DIR: folder });
  return ["npm", "gen"].flatMap((name) => ["--ro-bind", join(folder, name), join(CACHE, name)]);
}

function deno(args: string[], env: Record<string, string> = {}): string {
  const { success, stdout, stderr } = new Deno.Command(Deno.execPath(), {
    args,
    env: { ...env, NO_COLOR: "1" },
  }).outputSync();
  if (success) return new TextDecoder().decode(stdout);
  const reason = new TextDecoder().decode(stderr).trim().split("\n")[0];
  throw new InputError(`cannot prepare Deno for the sandbox: ${reason}`);
}
