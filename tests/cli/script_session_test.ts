import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { sample } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";

Deno.test("replay and diff take a script that has a seed, and store nothing", async () => {
  using box = new Sandbox();
  await box.ok(["export", sample("duel"), "-o", "run.txt"]);
  const result = await box.json(["replay", "run.txt"]);
  const recorded = await box.json(["replay", sample("duel")]);
  assert.deepEqual(result, { ...recorded, id: null, seats: result.seats });
  const { step, setup, b } = await box.json(["diff", sample("duel"), "run.txt"]);
  assert.deepEqual([step, setup, b], [null, [], { id: null, steps: result.steps }]);
  assert.ok(!existsSync(box.db));
});

Deno.test("diff shows an edit even if the script then stops at another ask", async () => {
  using box = new Sandbox();
  const { stdout } = await box.ok(["export", sample("oregon"), "--format", "script"]);
  box.write("edited", stdout.replace(/^(@ask action:) \d/m, "$1 1"));
  const message = /edited:\d+: step \d+: the answer is for/;
  const diff = await box.fails(2, message, ["diff", sample("oregon"), "edited", "--json"]);
  const { step, b } = JSON.parse(diff.stdout);
  assert.deepEqual([b.input, b.steps], ["1", step]);
  await box.fails(2, message, ["oregon", "--script", "edited"]);
});

Deno.test("a script needs a seed and a game, and a recording may still be called .txt", async () => {
  using box = new Sandbox();
  await box.fails(2, /a.txt: the script has no @seed/, ["replay", box.write("a.txt", "flap")]);
  await box.fails(2, /names its game/, ["replay", box.write("b.txt", "@seed 1\nzzzz")]);
  const words = ["--game", `${ROOT}docs/examples/words.ts`];
  assert.equal((await box.json(["replay", "b.txt", ...words])).game, "words");
  box.write("c.txt", `\ufeff\n${Deno.readTextFileSync(sample("fury"))}`);
  assert.equal((await box.json(["replay", "c.txt"])).score, 72);
});
