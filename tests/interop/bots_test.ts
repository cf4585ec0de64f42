import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT, Sandbox } from "../sandbox.ts";
import { shellWords } from "../terminal.ts";

const EXAMPLES = join(ROOT, "docs/examples");

/** The block of code in docs/bots/bots.md that holds `text`. */
function recipe(text) {
  const blocks = Deno.readTextFileSync(join(ROOT, "docs/bots/bots.md")).split(/^```.*\n/m);
  return blocks.find((block, i) => i % 2 === 1 && block.includes(text));
}

Deno.test("the Python bot plays, and alike for any number of jobs", async () => {
  using box = new Sandbox();
  const bot = `python3 ${shellWords([join(EXAMPLES, "flappy_bot.py")])}`;
  const args = ["eval", "flappy", "--bot", bot, "--seeds", "1..12"];
  const report = await box.json([...args, "--jobs", 1]);
  assert.deepEqual(report.bots[0].endings, { crashed: 12 });
  assert.ok(report.bots[0].mean > 10);
  assert.deepEqual(await box.json([...args, "--jobs", 3]), report);

  const single = `python3 ${box.write("bot.py", recipe('request["first"]'))}`;
  const { differences } = await box.json([...args, "--bot", single]);
  assert.deepEqual(differences[0].interval, [0, 0], "a step a message plays the same games");
});

Deno.test("a Node.js or Python bot that throws shows its error", async () => {
  using box = new Sandbox();
  const node = `node ${box.write("bot.cjs", 'require("fs").readFileSync("model.json");')}`;
  const python = `python3 ${box.write("bot.py", '{}["move"]')}`;
  const { stderr } = await box.ok(["eval", "fury", "--seeds", 1, "--bot", node, python]);
  assert.match(
    stderr,
    /code 1: Error: ENOENT.*model\.json.*\n.*code 1: KeyError: 'move' \(bot\.py:1\)\n/,
  );
});
