// Turns a game's module into one file that keeps its rules, for a later version's `earlier`.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Game } from "../../games/core/game.ts";
import { bundleModule } from "./bundler.ts";
import { PACKAGE_FOLDER } from "./project.ts";

/** The first line of a saved file, by which a later save knows it. */
const MARK = "// Saved by `reprise export`, so that old sessions still run. Do not edit it.";

/**
 * Returns the source of a module whose default export is `game`, without its earlier versions. The
 * module at `path` exports that game as `name`. The source imports only reprise and `node:` modules.
 */
export function savedRules(path: string, name: string, game: Game, typeScript: boolean): string {
  const code = withoutEarlier(path)
    // The paths in the bundler's comments may name the user's home folder.
    .replace(/^\/\/ (.+)$/gm, (_, file: string) => `// ${file.replace(PACKAGE_FOLDER, "")}`);
  const [exports, list] = /^export \{([^}]*)\};$/m.exec(code)!;
  const local = list.split(",").map((entry) => entry.trim().split(" as "))
    .find((names) => names.at(-1) === name)![0];
  const declaration = typeScript
    ? 'const $saved: import("reprise").Game'
    : '/** @type {import("reprise").Game} */\nconst $saved';
  return [
    MARK,
    `// This is version ${game.rules} of the rules of ${game.id}, with the packages that they use.`,
    "// deno-fmt-ignore-file",
    "// deno-lint-ignore-file",
    "// @ts-nocheck",
    "",
    code.replace(exports, "").trimEnd(),
    "",
    `${declaration} = Object.create(${local}, { earlier: { value: undefined } });`,
    "export default $saved;",
    "",
  ].join("\n");
}

/**
 * Bundles a module without the saved files that it imports only to put in a list. Otherwise each
 * saved file would hold all those before it, and be twice the size of the last.
 */
function withoutEarlier(path: string): string {
  const whole = bundleModule(path);
  const saved = whole.files
    .filter((file) => file !== resolve(path) && Deno.readTextFileSync(file).startsWith(MARK));
  if (saved.length === 0) return whole.code;
  const { code } = bundleModule(path, { external: saved });
  const unused = saved.filter((file) => isOnlyListed(code, file));
  const rest = unused.length === saved.length
    ? code
    : bundleModule(path, { external: unused }).code;
  return unused.reduce((text, file) => text.replace(importOf(file), "var $1 = undefined;"), rest);
}

function importOf(file: string): RegExp {
  return new RegExp(`^import (\\S+) from "${RegExp.escape(pathToFileURL(file).href)}";$`, "gm");
}

/** Returns whether `code` imports the default export of `file`, and uses it only in a list. */
function isOnlyListed(code: string, file: string): boolean {
  const names = [...code.matchAll(importOf(file))].map(([, name]) => RegExp.escape(name));
  const rest = code.replace(importOf(file), "").replace(/\[[\w$\s,]*\]|^\/\/.*/gm, "");
  return names.length > 0 && !rest.includes(pathToFileURL(file).href) &&
    !new RegExp(`(?<![\\w$])(${names.join("|")})(?![\\w$])`).test(rest);
}
