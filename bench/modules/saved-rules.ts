// Turns a game's module into one file that keeps its rules, for a later version's `earlier`.

import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Game } from "../../games/core/game.ts";
import { type Bundle, bundleModule } from "./bundler.ts";

/** The first line of a saved file, by which a later save knows it. */
const MARK = "// Saved by `reprise export`, so that old sessions still run. Do not edit it.";

/**
 * Returns the source of a module whose default export is `game`, without its earlier versions. The
 * module at `path` exports that game as `name`. The source imports only reprise and `node:`
 * modules.
 */
export function savedRules(path: string, name: string, game: Game, typeScript: boolean): string {
  const bundle = withoutEarlier(path);
  // The bundler's comments give paths, which may name the user's home folder.
  const code = bundle.code.replace(
    /^\/\/ (.+)\n/gm,
    (comment, file) => bundle.files.includes(resolve(dirname(path), file)) ? "" : comment,
  );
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
function withoutEarlier(path: string): Bundle {
  const whole = bundleModule(path);
  const saved = whole.files
    .filter((file) => file !== resolve(path) && Deno.readTextFileSync(file).startsWith(MARK));
  if (saved.length === 0) return whole;
  const without = bundleModule(path, { external: saved });
  const unused = saved.filter((file) => isOnlyListed(without.code, file));
  const rest = unused.length === saved.length ? without : bundleModule(path, { external: unused });
  const code = unused.reduce((text, file) => text.replace(importOf(file), "var $1;"), rest.code);
  return { ...rest, code };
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
