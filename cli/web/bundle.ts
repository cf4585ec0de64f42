// Joins the client and a game into one script for a browser.

import { join } from "node:path";
import { runInNewContext } from "node:vm";
import manifest from "../../deno.json" with { type: "json" };
import { InputError } from "../../games/core/errors.ts";
import { parser as NO_PYTHON } from "./client/no-python.ts";

const ROOT = new URL("../../", import.meta.url);

/** The modules that a browser cannot load, and those that take their place. */
const SWAPS = {
  "games/core/deferred.ts": "cli/web/client/eager.ts",
  "replays/api/store.ts": "cli/web/client/no-store.ts",
};

/** Far longer than a build takes, even with the download of the bundler. */
const BUILD_TIMEOUT_MS = 300_000;

/** Deno downloads its bundler on first use, and fails or hangs if two builds do that at once. */
let firstBuild: Promise<unknown> | undefined;

/** Bundles `code`, a module's text. In it, `reprise/` stands for the project's folder. */
export async function bundle(code: string): Promise<string> {
  // The bundler keeps a library even if nothing uses it, and Python's parser is half of a script.
  // So it is put in only if its stand-in is used.
  const building = firstBuild?.then(() => build(code)) ?? build(code);
  firstBuild ??= building.catch(() => {});
  const light = await building;
  if (!light.includes(NO_PYTHON)) return light;
  return build(code, { [own("cli/web/client/no-python.ts")]: manifest.imports["@lezer/python"] });
}

function own(path: string): string {
  return new URL(path, ROOT).href;
}

async function build(code: string, more: Record<string, string> = {}): Promise<string> {
  const imports = {
    ...manifest.imports,
    ...more,
    ...Object.fromEntries(Object.entries(SWAPS).map((pair) => pair.map(own))),
    "reprise": own("mod.ts"),
    "reprise/": ROOT.href,
  };
  const { compilerOptions } = manifest;
  const folder = await Deno.makeTempDir({ prefix: "reprise-bundle-" });
  try {
    const config = JSON.stringify({ imports, compilerOptions, nodeModulesDir: "none" });
    await Deno.writeTextFile(join(folder, "deno.json"), config);
    await Deno.writeFile(
      join(folder, "deno.lock"),
      await Deno.readFile(new URL("deno.lock", ROOT)),
    );
    await Deno.writeTextFile(join(folder, "entry.js"), code);
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["bundle", "--quiet", "--platform=browser", "--format=iife", "--minify", "entry.js"],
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

/**
 * The script of a page, with the game that `source` exports under that `name` if one is given.
 * Where there is no page, the script only starts the game, which is how it is tried.
 */
export function pageScript(source?: { url: string; name: string }): Promise<string> {
  const game = source
    ? `import { ${JSON.stringify(source.name)} as exported } from ${JSON.stringify(source.url)};
       import { completeGame } from "reprise/games/core/definition.ts";
       const game = completeGame(exported);`
    : "const game = undefined;";
  return bundle(`${game}
    import { main } from "reprise/cli/web/client/main.tsx";
    import { SessionEngine } from "reprise/replays/session/engine.ts";
    if (globalThis.document) main(game);
    else new SessionEngine(game, { id: "trial", seed: 1, origin: "bot", player: "trial" }).frame();`);
}

/**
 * Whether a game's script does without Deno and Node.js. It must draw its first frame without them,
 * and none of its code may name the global `Deno`. Text that merely holds that word does not count.
 */
export async function runsInBrowser(script: string): Promise<boolean> {
  try {
    const web = { TextEncoder, TextDecoder, URL, structuredClone, setTimeout };
    runInNewContext(script, web, { timeout: 5000 });
    return !await namesDeno(script);
  } catch {
    return false;
  }
}

/** Asks the bundler, which keeps a variable called `Deno` only if some code refers to it. */
async function namesDeno(script: string): Promise<boolean> {
  if (!script.includes("Deno")) return false;
  const mark = crypto.randomUUID();
  return (await build(`const Deno = ["${mark}"];\n${script}`)).includes(mark);
}
