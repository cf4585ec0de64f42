// Makes a bundle run in the oldest supported browsers, by lowering its syntax and adding polyfills.

import { OLDEST_BROWSERS } from "./browsers.ts";
import { bundle, runDeno } from "./bundle.ts";

// Only pages need these two, so they stay out of the lock file that a player's first run downloads.
// `deno bundle` runs esbuild too, but cannot be given a target.
const ESBUILD = "npm:esbuild@0.28.2";
const CORE_JS = "npm:core-js@3.52.0";

const TARGET = Object.entries(OLDEST_BROWSERS)
  .map(([name, version]) => name.toLowerCase() + version).join();

/** The modules of core-js for methods that Safari 16.4 lacks. */
const CORE_JS_MODULES = Object.entries({
  "es.array": "from-async",
  "es.async-disposable-stack": "constructor",
  "es.disposable-stack": "constructor",
  "es.error": "is-error",
  "es.iterator":
    "concat constructor dispose drop every filter find flat-map for-each from map reduce some " +
    "take to-array",
  "es.map": "get-or-insert get-or-insert-computed",
  "es.math": "f16round sum-precise",
  "es.promise": "try",
  "es.regexp": "escape",
  "es.set": "difference.v2 intersection.v2 is-disjoint-from.v2 is-subset-of.v2 is-superset-of.v2 " +
    "symmetric-difference.v2 union.v2",
  "es.symbol": "async-dispose dispose",
  "es.uint8-array": "from-base64 from-hex set-from-base64 set-from-hex to-base64 to-hex",
  "es.weak-map": "get-or-insert get-or-insert-computed",
  "web.url": "can-parse parse",
}).flatMap(([owner, names]) => names.split(" ").map((name) => `${owner}.${name}`));

let coreJs: Promise<string> | undefined;

/**
 * Rewrites newer syntax, such as `using`. A literal with the `v` flag becomes a call of `RegExp`.
 */
export function lowerSyntax(script: string): Promise<string> {
  const flags = [`--target=${TARGET}`, "--format=iife", "--minify", "--log-level=error"];
  return runDeno(["run", "--quiet", "--no-config", "-A", ESBUILD, ...flags, "script.js"], {
    "script.js": script,
  });
}

/**
 * Returns a script that adds the methods which a user's game may call, since Deno has them.
 * reprise's own code needs only the few in client/polyfills/.
 */
export function polyfillsForUsersGames(): Promise<string> {
  return coreJs ??= bundle(
    CORE_JS_MODULES.map((name) => `import "${CORE_JS}/modules/${name}.js";`).join("\n"),
  );
}
