import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { ROOT } from "./sandbox.ts";

const LAYERS = ["games", "replays", "bench", "cli"];

const sources = globSync(`{${LAYERS}}/**/*.{ts,tsx}`, { cwd: ROOT }).map((name) => {
  const path = name.replaceAll("\\", "/");
  const code = Deno.readTextFileSync(join(ROOT, path)).replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, "");
  const importsIn = (text: string) =>
    [...text.matchAll(/(?:from |import ?\(?)"([^"]+)"/g)]
      .map(([, to]) => to.startsWith(".") ? join(dirname(path), to) : to);
  // An import of types alone loads nothing. Lint makes every such import say `import type`.
  const loads = importsIn(code.replace(/^(import|export) type [^;]+ from "[^"]+";/gm, ""));
  return { path, layer: path.split("/")[0], code, imports: importsIn(code), loads };
});

const inLayers = (...layers: string[]) => sources.filter(({ layer }) => layers.includes(layer));

Deno.test("imports point one way: cli, bench, replays, games", () => {
  for (const name of LAYERS) assert.ok(inLayers(name).length > 5, name);
  for (const { path, layer, imports } of sources) {
    for (const to of imports) {
      assert.ok(LAYERS.indexOf(to.split("/")[0]) <= LAYERS.indexOf(layer), `${path} uses ${to}`);
    }
  }
});

Deno.test("no module loads itself through others, even by a dynamic import", () => {
  const loadsOf = new Map(sources.map(({ path, loads }) => [path, loads]));
  assert.ok(loadsOf.get("cli/play/loop.ts")!.includes("cli/play/end-screen.ts"));
  const finished = new Set<string>();
  function visit(path: string, chain: string[]) {
    assert.ok(!chain.includes(path), [...chain.slice(chain.indexOf(path)), path].join(" -> "));
    if (finished.has(path)) return;
    for (const next of loadsOf.get(path) ?? []) visit(next, [...chain, path]);
    finished.add(path);
  }
  for (const { path } of sources) visit(path, []);
});

Deno.test("cli/web imports nothing from the rest of cli", () => {
  for (const { path, imports } of sources.filter(({ path }) => path.startsWith("cli/web/"))) {
    assert.deepEqual(imports.filter((to) => /^cli\/(?!web\/)/.test(to)), [], path);
  }
});

Deno.test("generic code does not ask which game it has", () => {
  const ownCode =
    /^(games|cli)\/(flappy|fury|duel|oregon)\/|^cli\/(play\/extras|commands\/program)|^bench\/speed/;
  for (const { path, code, imports } of sources.filter(({ path }) => !ownCode.test(path))) {
    assert.doesNotMatch(code, /([=!]== |builtInGame\(|case )"(flappy|fury|duel|oregon)"/, path);
    assert.deepEqual(imports.filter((to) => /^cli\/(flappy|fury)\//.test(to)), [], path);
  }
});

Deno.test("games have no I/O, clock, chance or arithmetic that varies by machine", () => {
  const impure =
    /\b(Deno|process|console|performance|crypto)\.|Date\.now|new Date\(\)|toLocale|Math\.(random|pow|exp|log|a?sin|a?cos|a?tan|cbrt|hypot)|[\w)] \*\* /;
  for (const { path, code, imports } of inLayers("games")) {
    assert.doesNotMatch(code.replace(/"[^"\n]*"/g, ""), impure, path);
    assert.deepEqual(imports.filter((to) => to.startsWith("node:")), [], path);
  }
});

Deno.test("only the command line touches the terminal", () => {
  for (const { path, code } of inLayers("games", "replays", "bench")) {
    assert.doesNotMatch(code, /setRaw|isTTY|isTerminal|consoleSize|node:tty/, path);
  }
});

Deno.test("only a game's own files and the catalogs import it", () => {
  for (const { path, imports } of sources) {
    for (const id of imports.map((to) => to.match(/^games\/(\w+)\//)?.[1])) {
      if (!id || id === "core" || (id === "fury" && path.startsWith("games/duel/"))) continue;
      assert.match(path, new RegExp(`/${id}(/|\\.ts)|^games/catalog\\.ts$|^bench/speed/`));
    }
  }
});

Deno.test("the core and the browser's client use nothing of Deno's or Node.js's", () => {
  const anywhere = sources.filter(({ path }) =>
    /^(games|replays(?!\/(store|reports|api\/store))|cli\/web\/client)\//.test(path)
  );
  assert.ok(anywhere.length > 60);
  for (const { path, code, imports } of anywhere) {
    assert.doesNotMatch(code, /\b(Deno|process)\.\w/, path);
    for (const to of imports) {
      assert.doesNotMatch(
        to,
        /^(node:|replays\/(store|reports)|bench|cli\/(?!web\/(client|game-context|(\w+-)?protocol)))/,
        path,
      );
    }
  }
});

Deno.test("all SQL is in the store", () => {
  for (const { path, code } of sources.filter(({ path }) => !path.startsWith("replays/store/"))) {
    assert.doesNotMatch(code, /\b(SELECT|INSERT INTO|DELETE FROM|PRAGMA|WHERE|ORDER BY)\b/, path);
  }
});
