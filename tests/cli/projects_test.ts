import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ink, play } from "reprise";
import { botUrl } from "../../bench/bots/bot-url.ts";
import { loadGame, loadOwnGames, reloadGame } from "../../bench/load-game.ts";
import { localFilesOf } from "../../bench/modules/bundler.ts";
import { ModuleError } from "../../bench/modules/errors.ts";
import { importModule } from "../../bench/modules/import.ts";
import { needsBundling } from "../../bench/modules/project.ts";
import { savedRules } from "../../bench/modules/saved-rules.ts";
import { GameRegistry } from "../../cli/web/registry.ts";
import { type Game, gameWithRules } from "../../games/core/game.ts";
import { oneAnswerGame } from "../projects.ts";
import { REPRISE, ROOT, Sandbox } from "../sandbox.ts";

const USES_POINTS = oneAnswerGame('import { points } from "points";', "points");

function scoreOf(game: Game) {
  const session = play(game);
  session.answer("go");
  return session.outcome!.score;
}

/** Writes a project whose import map gives its game's score, and returns the game's path. */
function mapped(box: Sandbox, folder: string, points: number) {
  box.write(
    `${folder}/deno.jsonc`,
    '// A comment.\n{ "imports": { "points": "./lib/points.ts", "reprise": "./gone.ts" } }',
  );
  box.write(`${folder}/lib/points.ts`, `export const points: number = ${points};`);
  return box.path(box.write(`${folder}/game.ts`, USES_POINTS));
}

Deno.test("a module's imports resolve by its own project, in which nothing is written", async () => {
  using box = new Sandbox();
  box.write("space/deno.json", '{ "workspace": ["game", "points"] }');
  box.write("space/game/deno.json", "{}");
  box.write("space/points/deno.json", '{ "name": "@my/points", "exports": "./mod.ts" }');
  box.write("space/points/mod.ts", "export const points = 2;");
  box.write("space/game/game.ts", USES_POINTS.replace('"points"', '"@my/points"'));

  box.write("node/package.json", '{ "dependencies": { "points": "1.0.0" } }');
  box.write("node/node_modules/points/package.json", '{ "name": "points", "version": "1.0.0" }');
  box.write("node/node_modules/points/index.js", "exports.points = 3;");
  box.write("node/game.ts", USES_POINTS);

  // reprise has a package of this name too.
  box.write("same/deno.json", '{ "imports": { "valibot": "./points.ts" } }');
  box.write("same/points.ts", "export const points = 4;");
  box.write("same/game.ts", USES_POINTS.replace('"points"', '"valibot"'));

  // A module for the first release may use reprise's packages, whatever folder it is in.
  box.write("old/package.json", "{}");
  box.write("old/game.ts", oneAnswerGame('import width from "string-width";', 'width("12345")'));

  mapped(box, "a #1 é", 1);
  const before = readdirSync(box.dir, { recursive: true });
  for (const [index, folder] of ["a #1 é", "space/game", "node", "same", "old"].entries()) {
    assert.equal(scoreOf(await loadGame(box.path(`${folder}/game.ts`))), index + 1, folder);
  }
  assert.deepEqual(readdirSync(box.dir, { recursive: true }), before);
});

Deno.test("a bundled module has the running reprise, and its own files' places", async () => {
  using box = new Sandbox();
  mapped(box, ".", 1);
  box.write(
    "lib/points.ts",
    `import { ink as byName } from "reprise";
    import { ink as byPackage } from "@reprise/reprise";
    import { ink as byPath } from "${pathToFileURL(join(ROOT, "games/core/frame.ts"))}";
    export const inks = [byName, byPackage, byPath], here = [import.meta.url, "import.meta.url"];
    export class Map {}
    export function fail(): never { throw new Error(import.meta.filename); }`,
  );
  const module = await importModule(box.path(box.write("main.ts", 'export * from "points";')));
  assert.deepEqual(module.inks, [ink, ink, ink]);
  const { href } = pathToFileURL(box.path("lib/points.ts"));
  assert.deepEqual(module.here, [href, "import.meta.url"]);
  assert.equal((module.Map as () => void).name, "Map");
  assert.throws(module.fail as () => void, ({ stack }) => stack.includes(`${href}:6:43`));
});

Deno.test("only a module whose imports depend on a project is bundled", () => {
  using box = new Sandbox();
  const bundled = (source: string, folder: string) => {
    box.write(`${folder}/main.ts`, 'import "./other.ts";');
    box.write(`${folder}/other.ts`, source);
    return needsBundling(box.path(`${folder}/main.ts`));
  };
  box.write("project/deno.json", "{}");
  for (
    const [source, inProject, alone] of [
      ['import { ink } from "reprise"; import "node:fs"; import "./main.ts";', false, false],
      ['import type { A } from "x";\n// import "npm:x";\nsay(`from "the north"`);', false, false],
      ["\uFEFFimport {\r\n  a, // it's\r\n  b,\r\n} from 'x';", true, false],
      ['export * from "./no-extension";', true, false],
      ['import a,{b}from"npm:x"', true, true],
      ['const x = await import("jsr:@a/b");', true, true],
    ] as const
  ) {
    assert.deepEqual(
      [bundled(source, "project"), bundled(source, "alone")],
      [inProject, alone],
      source,
    );
  }
});

Deno.test("a reload gives the files as they are now, or the place of their error", async () => {
  using box = new Sandbox();
  const path = mapped(box, ".", 1);
  assert.equal(scoreOf(await loadGame(path)), 1);
  box.write("lib/points.ts", 'export * from "./more.ts";');
  box.write("lib/more.ts", "export const points = await Promise.resolve(2);");
  const game = await reloadGame(path);
  assert.equal(scoreOf(game), 2);
  const files = ["game.ts", "lib/points.ts", "lib/more.ts", "deno.jsonc"];
  assert.deepEqual(await localFilesOf(path), files.map((name) => box.path(name)));

  for (
    const [last, column, reason] of [
      ["const b = ;", 11, /Expression expected/],
      ['import "./gone.ts";', 8, /Module not found/],
      ['import "gone";', 9, /not in import map/],
      ['import { gone } from "reprise"; gone();', 10, /does not provide an export/],
      ["const points = 2;", 7, /already been declared/],
      ['throw new Error("early");', 7, /^early$/],
    ] as const
  ) {
    box.write("lib/more.ts", `interface A { a: 1 }\n\nexport const points = 1;\n${last}`);
    const error = await reloadGame(path).catch((error) => error);
    assert.ok(error instanceof ModuleError, last);
    assert.match(error.reason, reason);
    assert.deepEqual(error.position, { file: box.path("lib/more.ts"), line: 4, column }, last);
  }
  assert.equal(await loadGame(path), game);
});

Deno.test("threads, sandboxes and check's process get a project's game and bot", async () => {
  using box = new Sandbox();
  mapped(box, "game", 7);
  box.write("bot/deno.json", '{ "imports": { "points": "./word.ts" } }');
  box.write("bot/word.ts", 'export default "go";');
  box.write(
    "bot/bot.ts",
    'import word from "points"; import "reprise"; export default () => () => word;',
  );
  const both = ["game/game.ts", "--bot", "bot/bot.ts"];
  const { bots } = await box.json(["eval", ...both, "--seeds", "1..4", "--jobs", 2]);
  assert.deepEqual([bots[0].endings, bots[0].mean], [{ done: 4 }, 7]);
  assert.equal((await box.json(["check", ...both, "--steps", 3])).fault, null);
});

Deno.test("bundling gives a bot no data and no registry that it was not allowed", async () => {
  using box = new Sandbox();
  box.write("bot/deno.json", '{ "imports": { "data": "../secret.json" } }');
  box.write("secret.json", '"hush"');
  box.write("bot/bot.ts", 'export { default } from "data" with { type: "json" };');
  const load = (...allow: string[]) => import(botUrl(box.path("bot/bot.ts"), allow));
  await assert.rejects(load(), /Requires read access to ".*secret\.json"/);
  assert.equal((await load(`read=${box.path("secret.json")}`)).default, "hush");
  box.write("bot/.npmrc", "");
  await assert.rejects(load("read"), /\.npmrc may name a registry/);
});

Deno.test("a simple module in a project needs no permission to start a process", async () => {
  using box = new Sandbox();
  box.write("deno.json", "{}");
  box.write("game.ts", oneAnswerGame("", "3"));
  const [deno, , , , main] = REPRISE;
  const narrow = ["--no-prompt", `--allow-read=.,${ROOT}`, "--allow-write=.", "--ignore-env"];
  const command = [deno, "run", ...narrow, main, "play", "game.ts", "--db", "x.db", "--json"];
  const { stdout, stderr } = await box.exec(command, { stdin: "go\n" });
  assert.equal(JSON.parse(stdout).score, 3, stderr);
});

Deno.test("two versions of a game are one game, in either order", async () => {
  using box = new Sandbox();
  const old = mapped(box, "old", 1);
  const latest = box.path(box.write("new.ts", oneAnswerGame("", "2", 'id: "one", rules: 2')));
  const scores = (game: Game) => [game, gameWithRules(game, 1)].map(scoreOf);
  for (const names of [[old, latest], [latest, old]]) {
    assert.deepEqual((await loadOwnGames(names)).map(({ game }) => scores(game)), [[2, 1]]);
  }
  const entry = (await GameRegistry.open([old, latest])).find("one")!;
  assert.ok(entry.runsInBrowser);
  // A server's threads load the game by this name.
  assert.deepEqual(scores(await loadGame(entry.name)), [2, 1]);
  const twin = box.path(box.write("twin.ts", box.read("new.ts")));
  await assert.rejects(GameRegistry.open([latest, twin]), /both have the id "one"/);
});

Deno.test("export saves a game's rules once, and without those saved before", async () => {
  using box = new Sandbox();
  mapped(box, ".", 111);
  const { stdout } = await box.ok(["export", "game.ts"]);
  const [line] = /import rules1 from "\.\/earlier\/one-1\.js";/.exec(stdout)!;
  assert.match(stdout, /rules: 2,\n +earlier: \[rules1\],/);
  box.write("lib/points.ts", "export const points = 222;");
  await box.fails(2, /one-1\.js already exists/, ["export", "game.ts"]);

  const second = box.path("second.ts");
  box.write("second.ts", oneAnswerGame(line, "222", 'id: "one", rules: 2, earlier: [rules1]'));
  const game = await loadGame(second);
  assert.deepEqual([game, gameWithRules(game, 1)].map(scoreOf), [222, 111]);
  const text = savedRules(second, "default", game, true);
  assert.doesNotMatch(text, /111|function fromGenerator|one-1/);
  const saved = await loadGame(box.path(box.write("elsewhere/two.ts", text)));
  assert.deepEqual([scoreOf(saved), saved.rules, saved.earlier], [222, 2, undefined]);

  // Rules that are built on earlier ones need them.
  box.write("third.ts", `${line} export default { ...Object.getPrototypeOf(rules1), rules: 3 };`);
  assert.match(savedRules(box.path("third.ts"), "default", game, false), /111/);
});

Deno.test("new writes a project whose test passes, and overwrites nothing", async () => {
  using box = new Sandbox();
  assert.equal((await box.json(["new", "games/Flappy"])).game, "my-flappy");
  assert.match(box.read("games/Flappy/game.ts"), /title: "Flappy"/);
  const tested = await box.ok(["test", "games/Flappy/tests", "--game", "games/Flappy/game.ts"]);
  assert.match(tested.stdout, /1 test passed/);

  box.write("mine/README.md", "Mine");
  await box.fails(2, /already has README\.md, so nothing was written/, ["new", "mine"]);
  assert.deepEqual([box.read("mine/README.md"), existsSync(box.path("mine/game.ts"))], [
    "Mine",
    false,
  ]);
  await box.fails(3, /cannot write mine\/README\.md/, ["new", "mine/README.md"]);
});
