import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { ROOT, Sandbox } from "./sandbox.ts";

const EXAMPLES = join(ROOT, "docs/examples");

function run(box, name) {
  return box.exec([Deno.execPath(), "run", "-q", "-A", join(EXAMPLES, name)]);
}

async function output(box, name) {
  const { code, stdout, stderr } = await run(box, name);
  assert.equal(code, 0, stderr);
  return stdout;
}

Deno.test("every example is short, imports only the public API, and has a test", () => {
  const tests = globSync("tests/**/*_test.ts", { cwd: ROOT })
    .map((name) => Deno.readTextFileSync(join(ROOT, name))).join();
  for (const { name, isFile } of Deno.readDirSync(EXAMPLES)) {
    if (!isFile) continue;
    const text = Deno.readTextFileSync(join(EXAMPLES, name));
    assert.ok(text.split("\n").length < 90, name);
    for (const [, from] of text.matchAll(/\bfrom "(.*)"/g)) assert.equal(from, "reprise", name);
    assert.ok(tests.includes(name), `no test runs ${name}`);
  }
});

Deno.test("step-by-step.ts plays a battle to its end", async () => {
  using box = new Sandbox();
  assert.match(await output(box, "step-by-step.ts"), /^\w[^]*ending: "\w+", score: \d+ }\n$/);
});

Deno.test("run-bot.ts passes some rolls on each seed", async () => {
  using box = new Sandbox();
  assert.match(await output(box, "run-bot.ts"), /^(seed \d: [1-9]\d+\n){3}$/);
});

Deno.test("record.ts stores a game that scores.ts lists and verify.ts checks", async () => {
  using box = new Sandbox();
  const [, ...replay] = (await output(box, "record.ts")).trim().split(" ");
  const { score } = await box.json(replay);
  assert.equal(await output(box, "scores.ts"), `1. example ${score}\n`);
  assert.equal(await output(box, "verify.ts"), "verified\n");
  box.sql("UPDATE sessions SET score = 99", box.path("games.db"));
  const { code, stdout } = await run(box, "verify.ts");
  assert.match(stdout, new RegExp(`score: expected ${score}, found 99`));
  assert.equal(code, 1);
});

Deno.test("read-back.ts prints each stored flap", async () => {
  using box = new Sandbox();
  await output(box, "record.ts");
  const flaps = box.sql("SELECT step FROM inputs", box.path("games.db"));
  assert.deepEqual(
    (await output(box, "read-back.ts")).match(/(?<=^step )\d+(?=: flapped at height \d)/gm),
    flaps.map(({ step }) => String(step)),
  );
});

Deno.test("regression.ts is three lines, and fails once the game differs", async () => {
  using box = new Sandbox();
  assert.equal(Deno.readTextFileSync(join(EXAMPLES, "regression.ts")).match(/.+/g).length, 3);
  const text = Deno.readTextFileSync(join(ROOT, "replays/samples/fury.jsonl"));
  box.write("game.jsonl", text);
  await output(box, "regression.ts");
  box.write("game.jsonl", text.replace('"turnsLeft":19', '"turnsLeft":18'));
  const { code, stderr } = await run(box, "regression.ts");
  assert.match(stderr, /"step":1,"field":"checkpoint turnsLeft"/);
  assert.equal(code, 1);
});

Deno.test("fork.ts finds that some futures arrive and some do not", async () => {
  using box = new Sandbox();
  assert.match(await output(box, "fork.ts"), /^[1-9]\d of 100 futures arrive\n$/);
});

Deno.test("fury-bot.ts beats random shots", async () => {
  using box = new Sandbox();
  const bot = join(EXAMPLES, "fury-bot.ts");
  const { bots, differences } = await box.json(["eval", "fury", "--bot", "random", bot]);
  assert.deepEqual(Object.keys(bots[1].endings).sort(), ["out_of_turns", "won"]);
  assert.ok(differences[0].interval[0] > 0);
});

Deno.test("the manual shows the examples as they are", () => {
  const read = (name) => Deno.readTextFileSync(join(EXAMPLES, name));
  const code = (page) => read(page).match(/(?<=^```ts\n)[^]*?(?=^```)/gm);
  assert.deepEqual(
    code("../authors/library.md"),
    "step-by-step run-bot fork record read-back regression verify scores".split(" ")
      .map((name) => read(`${name}.ts`)),
  );
  assert.equal(code("../authors/game-reference.md").join("\n"), read("words.ts"));
  for (const excerpt of code("../authors/your-own-game.md")) {
    assert.ok(read("roguelike/rules.ts").includes(excerpt));
  }
});
