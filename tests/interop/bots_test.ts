import assert from "node:assert/strict";
import { join } from "node:path";
import { REPRISE, ROOT, Sandbox } from "../sandbox.ts";
import { shellWords } from "../terminal.ts";

const EXAMPLES = join(ROOT, "docs/examples");

/** The block of code in docs/bots/bots.md that holds `text`. */
function recipe(text) {
  const blocks = Deno.readTextFileSync(join(ROOT, "docs/bots/bots.md")).split(/^```.*\n/m);
  return blocks.find((block, i) => i % 2 === 1 && block.includes(text));
}

/** Runs a program that must succeed, with `reprise` on its path. */
async function run(box, command, env = {}) {
  box.write("bin/reprise", `#!/bin/sh\nexec ${shellWords(REPRISE)} "$@"\n`);
  Deno.chmodSync(box.path("bin/reprise"), 0o755);
  const PATH = `${box.path("bin")}:${box.env.PATH}`;
  const result = await box.exec(command, { env: { PATH, ...env } });
  assert.equal(result.code, 0, result.stderr);
  return result;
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

const batch = (seeds) => ["eval", "fury", "--bot", "random", "best", "--seeds", seeds, "--record"];

Deno.test("the GNU parallel recipe gives the table of one run", async () => {
  using box = new Sandbox(), single = new Sandbox();
  const { stdout, stderr } = await run(box, ["sh", "-ec", recipe("parallel reprise")]);
  assert.match(stderr, /^2,000 of these games were in the database already/m);
  const one = await single.ok([...batch("1..1000"), "--db", "all.db"]);
  assert.equal(stdout.slice(-one.stdout.length), one.stdout);
});

Deno.test("the Slurm script plays its task's part", async () => {
  using box = new Sandbox();
  const env = { SLURM_ARRAY_TASK_ID: "7", SLURM_CPUS_PER_TASK: "2", TMPDIR: box.path("local") };
  Deno.mkdirSync(env.TMPDIR);
  await run(box, ["sh", "-ec", recipe("#SBATCH")], env);
  assert.deepEqual(
    box.sql("SELECT min(seed) a, max(seed) b, count(*) n FROM sessions", box.path("parts/7.db")),
    [{ a: 7001, b: 8000, n: 2000 }],
  );
  assert.deepEqual([...Deno.readDirSync(env.TMPDIR)], []);
});

Deno.test("a Node.js or Python bot that throws shows its error", async () => {
  using box = new Sandbox();
  const node = `node ${box.write("bot.cjs", 'require("fs").readFileSync("model.json");')}`;
  const python = `python3 ${box.write("bot.py", '{}["move"]')}`;
  const { stderr } = await box.ok(["eval", "fury", "--seeds", 1, "--bot", node, python]);
  assert.match(stderr, /code 1: Error: ENOENT.*model\.json.*\n.*code 1: KeyError: 'move'\n/);
});
