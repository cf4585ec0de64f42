// Builds the Deno command that runs a bot file with restricted permissions.

import { relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, quote } from "../../games/core/errors.ts";
import { moduleUrl } from "../modules/import.ts";
import { botUrl, SOURCE_FILE } from "./bot-url.ts";

const PERMISSION = /^(all|(read|write|net|env|run|sys|ffi)(=.+)?)$/;
const RESOLUTION_FLAGS = [
  "--quiet",
  "--no-remote",
  "--frozen",
  "--config",
  fileURLToPath(import.meta.resolve("../../deno.json")),
];

/**
 * Returns the command that runs a bot file with only the permissions in `allow`. Deno lets a static
 * import read any file as text, so the entry point imports the bot dynamically, and is granted read
 * access only to the bot's source files.
 */
export function sandboxCommand(path: string, allow: readonly string[]): string[] {
  const wrong = allow.find((permission) => !PERMISSION.test(permission));
  if (wrong !== undefined) {
    throw new InputError(
      `--allow takes read, write, net, env, run, sys, ffi or all, not ${quote(wrong)}`,
    );
  }
  const href = botUrl(path, allow);
  const code = allow.includes("read") || allow.includes("all") ? [] : sourceFilesOf(href);
  const grants = code.flatMap((file) => readGrant(file, allow));
  const granted = dropRedundantGrants([...allow, ...grants]);
  return [
    Deno.execPath(),
    "run",
    "--no-prompt",
    "--cached-only",
    ...RESOLUTION_FLAGS,
    // `deno install -g` caches only the packages that reprise imports, not all in the lock file.
    "--unstable-npm-lazy-caching",
    // A library that "reprise" imports reads this variable as it loads.
    "--ignore-env=LOG",
    ...granted.map((permission) => `--allow-${permission}`),
    import.meta.resolve("./sandbox-main.ts"),
    href,
  ];
}

/**
 * Converts a command from {@link sandboxCommand} into one that also runs the game, with the same
 * permissions. `module` is the URL of a game that is not built in; preloading it needs no
 * permission.
 */
export function withGame(command: string[], module: string | undefined): string[] {
  const flags = command.slice(0, -2);
  const bot = command.at(-1)!;
  const entryPoint = import.meta.resolve("./streaming/sandbox-main.ts");
  if (!module) return [...flags, entryPoint, bot];
  const game = moduleUrl(fileURLToPath(module));
  return [...flags, "--preload", game, entryPoint, bot, game];
}

/** Returns the grant that a source file needs, if any. Deno has no way to escape a comma in one. */
function readGrant(file: string, allow: readonly string[]): string[] {
  if (allow.some((grant) => `read=${file}`.startsWith(grant + sep))) return [];
  const path = file.includes(",") ? relative(".", file) : file;
  if (!path.includes(",")) return [`read=${path}`];
  throw new InputError(
    `${path}: Deno cannot grant a path that has a comma; move the file, or add --allow read`,
  );
}

/**
 * Drops grants that a wider grant covers. Deno would let `read=x` narrow `read`, and rejects any
 * other grant alongside `all`.
 */
function dropRedundantGrants(grants: string[]): string[] {
  if (grants.includes("all")) return ["all"];
  return grants.filter((grant) => !grants.some((other) => grant.startsWith(`${other}=`)));
}

/**
 * Returns the local source files of a module and its imports. Errors in the module are ignored
 * here, since they are reported when it runs.
 */
function sourceFilesOf(url: string): string[] {
  const args = ["info", "--json", "--no-npm", ...RESOLUTION_FLAGS, url];
  const { success, stdout } = new Deno.Command(Deno.execPath(), { args }).outputSync();
  const modules: { specifier: string }[] = success
    ? JSON.parse(new TextDecoder().decode(stdout)).modules
    : [{ specifier: url }];
  return modules.filter(({ specifier }) => specifier.startsWith("file:"))
    .map(({ specifier }) => fileURLToPath(specifier))
    .filter((file) => SOURCE_FILE.test(file));
}
