import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { oneAnswerGame, useNewProject } from "../projects.ts";
import { REPRISE, ROOT, Sandbox } from "../sandbox.ts";
import { NETWORK } from "./registry.ts";

const SCORE = "ROT.RNG.clone().setSeed(1234).getUniformInt(1, 1000)";

/** Plays, checks, evaluates, publishes and saves a game that uses rot-js. */
async function useRotJs(box: Sandbox, reprise: string[]) {
  const lock = Deno.readTextFileSync(join(ROOT, "deno.lock"));
  const succeed = async (command: string[], stdin = "") => {
    const { code, stdout, stderr } = await box.exec(command, { env: NETWORK, stdin });
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  };
  const json = async (...args: string[]) =>
    JSON.parse(await succeed([...reprise, ...args, "--json"], args[0] === "play" ? "go\n" : ""));
  const imports = { "rot-js": "npm:rot-js@2.2.1", reprise: pathToFileURL(join(ROOT, "mod.ts")) };
  box.write("map/deno.json", JSON.stringify({ imports }));
  box.write("map/game.ts", oneAnswerGame('import * as ROT from "rot-js";', SCORE));
  box.write("map/bot.ts", 'import { RNG } from "rot-js"; export default () => () => RNG && "go";');
  box.write("package/package.json", '{ "dependencies": { "rot-js": "2.2.1" } }');
  box.write("package/game.ts", box.read("map/game.ts"));
  // Under Deno, the default export of this package is the whole of it.
  box.write("alone.ts", oneAnswerGame('import ROT from "npm:rot-js@2.2.1";', SCORE));

  const { score } = await json("play", "map/game.ts");
  assert.equal((await json("play", "package/game.ts")).score, score);
  assert.equal((await json("play", "alone.ts")).score, score);
  const crash = await box.exec([...reprise, "play", "alone.ts"], { stdin: "boom\n" });
  assert.match(crash.stderr, /alone\.ts:7:66/);
  const both = ["map/game.ts", "--bot", "map/bot.ts"];
  assert.equal((await json("eval", ...both, "--seeds", "1..2")).bots[0].mean, score);
  assert.equal((await json("check", ...both, "--steps", "3")).fault, null);
  await succeed([...reprise, "site", "--game", "map/game.ts", "--output", "site"]);
  assert.match(box.read("site/assets/game-one.js"), /getUniformInt/);

  await json("export", "map/game.ts", "--output", "saved/one.ts");
  assert.doesNotMatch(box.read("saved/one.ts"), /from "(npm:)?rot-js/);
  assert.equal((await json("play", "saved/one.ts")).score, score);
  assert.equal(Deno.readTextFileSync(join(ROOT, "deno.lock")), lock);
  assert.equal(existsSync(box.path("map/deno.lock")), false);
  return { json, succeed };
}

Deno.test("a game and a bot use an npm package, and saved rules type-check", async () => {
  using box = new Sandbox();
  const { json, succeed } = await useRotJs(box, REPRISE);
  await json("export", "map/game.ts");
  const imports = 'import js from "./earlier/one-1.js"; import ts from "../saved/one.ts";';
  box.write("map/next.ts", oneAnswerGame(imports, "1", 'id: "one", rules: 2, earlier: [js, ts]'));
  await succeed([Deno.execPath(), "check", "--config", "map/deno.json", "map/next.ts"]);
});

Deno.test("the oldest Deno that runs reprise loads a project's packages", async () => {
  using box = new Sandbox();
  const deno = Deno.env.get("OLDEST_DENO");
  assert.ok(deno, "set OLDEST_DENO to the path of Deno 2.8.0, as .ci/run does");
  Deno.mkdirSync(box.path("cache"));
  Deno.symlinkSync(`${box.env.DENO_DIR}/npm`, box.path("cache/npm"));
  box.env.DENO_DIR = box.path("cache");
  await useRotJs(box, [deno, ...REPRISE.slice(1)]);
});

Deno.test("a new project's tasks work from a clone", async () => {
  using box = new Sandbox();
  await useNewProject(box, REPRISE, NETWORK);
});
