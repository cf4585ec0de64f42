// Bundles the browser client, and optionally one game, into a single script.

import { join } from "node:path";
import { runInNewContext } from "node:vm";
import manifest from "../../deno.json" with { type: "json" };
import { InputError } from "../../games/core/errors.ts";

const ROOT = new URL("../../", import.meta.url);

/**
 * Maps each module that a browser cannot load, or does not need, to the stub that replaces it in a
 * bundle.
 */
const STUBS = {
  "games/core/deferred.ts": "cli/web/client/stubs/deferred.ts",
  "games/flappy/parser.ts": "cli/web/client/stubs/flappy/parser.ts",
  "replays/api/store.ts": "cli/web/client/stubs/store.ts",
  "games/duel/instructions.ts": "cli/web/client/stubs/instructions.ts",
  "games/flappy/instructions.ts": "cli/web/client/stubs/instructions.ts",
  "games/fury/instructions.ts": "cli/web/client/stubs/instructions.ts",
  "games/oregon/instructions.ts": "cli/web/client/stubs/instructions.ts",
};

/** Far longer than a build takes, even with the download of the bundler. */
const BUILD_TIMEOUT_MS = 300_000;

/**
 * Later builds wait for this promise. Deno downloads its bundler on first use, and fails or hangs
 * if two builds start that download at once.
 */
let firstBuild: Promise<unknown> | undefined;

/**
 * Bundles the module whose source is `code`. Its imports may use `reprise/` for the project root.
 */
export function bundle(code: string): Promise<string> {
  const building = firstBuild?.then(() => build(code)) ?? build(code);
  firstBuild ??= building.catch(() => {});
  return building;
}

function projectUrl(path: string): string {
  return new URL(path, ROOT).href;
}

async function build(code: string): Promise<string> {
  const imports = {
    ...manifest.imports,
    ...Object.fromEntries(Object.entries(STUBS).map((pair) => pair.map(projectUrl))),
    "reprise": projectUrl("mod.ts"),
    "reprise/": ROOT.href,
  };
  const { compilerOptions } = manifest;
  const flags = ["--quiet", "--platform=browser", "--format=iife", "--minify"];
  return runDeno(["bundle", ...flags, "entry.js"], {
    "deno.json": JSON.stringify({ imports, compilerOptions, nodeModulesDir: "none" }),
    "deno.lock": await Deno.readTextFile(new URL("deno.lock", ROOT)),
    "entry.js": code,
  });
}

/** Runs one step of a build in a temporary folder that holds `files`, and returns its output. */
export async function runDeno(args: string[], files: Record<string, string> = {}): Promise<string> {
  const folder = await Deno.makeTempDir({ prefix: "reprise-bundle-" });
  try {
    for (const [name, text] of Object.entries(files)) {
      await Deno.writeTextFile(join(folder, name), text);
    }
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args,
      cwd: folder,
      env: { NO_COLOR: "1" },
      signal: AbortSignal.timeout(BUILD_TIMEOUT_MS),
    }).output();
    if (success) return new TextDecoder().decode(stdout);
    const [why] = new TextDecoder().decode(stderr).trim().split("\n");
    throw new InputError(
      `cannot build a page's script (the first time, Deno downloads its bundler for that): ${why}`,
    );
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** Where a game is: the module at `url` exports it as `name`. */
export interface GameSource {
  url: string;
  name: string;
}

/** The header of the session that a script starts outside a page. */
export const TRIAL = { id: "trial", seed: 1, origin: "bot", player: "trial" } as const;

/**
 * Builds a page's script. It includes a game if any `versions` are given, the first of which is the
 * current one. Outside a page, the script only starts the game and renders one frame, which is how
 * {@link runsInBrowser} tests it.
 */
export function pageScript(versions: readonly GameSource[] = []): Promise<string> {
  const imports = versions.map(({ url, name }, index) =>
    `import { ${JSON.stringify(name)} as version${index} } from ${JSON.stringify(url)};`
  );
  const games = versions.map((_, index) => `completeGame(version${index})`);
  const game = `${imports.join("\n")}
    import { completeGame, withVersions } from "reprise/games/core/definition.ts";
    const game = ${games.length > 1 ? `withVersions([${games}])` : games[0] ?? "undefined"};`;
  return bundle(`import "reprise/cli/web/client/polyfills/methods.ts";
    import "reprise/cli/web/client/polyfills/unicode-sets.ts";
    ${game}
    import { ${
    games.length ? "main" : "mainWithoutGame as main"
  } } from "reprise/cli/web/client/main.tsx";
    import { SessionEngine } from "reprise/replays/session/engine.ts";
    if (globalThis.document) main(game);
    else new SessionEngine(game, ${JSON.stringify(TRIAL)}).frame();`);
}

/**
 * Returns whether a game's script works without Deno and Node.js. The script must render its first
 * frame without them, and must not refer to the global `Deno`. That word in a string is allowed.
 * `knownCrash` is what the game throws under Deno too, which is a bug that says nothing of
 * browsers.
 */
export async function runsInBrowser(script: string, knownCrash?: string): Promise<boolean> {
  try {
    const webGlobals = { TextEncoder, TextDecoder, URL, structuredClone, setTimeout };
    runInNewContext(script, webGlobals, { timeout: 5000 });
  } catch (error) {
    if (knownCrash === undefined || String(Object(error).cause) !== knownCrash) return false;
  }
  return !await usesDenoGlobal(script).catch(() => true);
}

/**
 * Returns whether `script` refers to the global `Deno`. It declares a variable of that name and
 * bundles the script again: the bundler keeps the variable only if some code refers to it.
 */
async function usesDenoGlobal(script: string): Promise<boolean> {
  if (!script.includes("Deno")) return false;
  const marker = crypto.randomUUID();
  return (await build(`const Deno = ["${marker}"];\n${script}`)).includes(marker);
}
