import assert from "node:assert/strict";
import { Sandbox } from "../sandbox.ts";

const BATTLE = ["fury", "--level", "hard", "--seed", 1];

/** Every stored row of one session, up to a step. */
function rows(box: Sandbox, key: number, step = 1e9) {
  return ["inputs", "draws", "checkpoints"].map((table) =>
    box.sql(`SELECT * FROM ${table} WHERE session = ${key} AND step <= ${step}`)
      .map((row) => ({ ...row, session: null }))
  );
}

for (const game of ["flappy", "fury", "oregon"]) {
  Deno.test(`a bot's branch of ${game} copies the start, and leaves its parent alone`, async () => {
    using box = new Sandbox();
    const parent = await box.json([game, "--bot", "best", "--seed", 2, "--max-steps", 150]);
    const whole = () => [box.sql("SELECT * FROM sessions WHERE key = 1"), rows(box, 1)];
    const before = whole();
    const branch = await box.json(["resume", parent.id, "--at", 3, "--bot", "random"]);
    assert.ok(branch.id !== parent.id && branch.steps > 3 && branch.ending);
    assert.deepEqual(whole(), before);
    assert.deepEqual(rows(box, 2, 3), rows(box, 1, 3));
    assert.deepEqual(
      box.sql("SELECT seed, parent, parent_step, origin, unranked FROM sessions WHERE key = 2"),
      [{ seed: 2, parent: parent.id, parent_step: 3, origin: "bot", unranked: "branch" }],
    );
    await box.ok(["verify", "--all"]);
  });
}

Deno.test("a script goes on where a game stopped, and list and show give the lineage", async () => {
  using box = new Sandbox();
  const parent = await box.json(BATTLE, { stdin: "A1\nB2\n" });
  const branch = await box.json(["resume", "last", "--script", box.write("more.txt", "C3\nD4\n")]);
  await box.ok([...BATTLE], { stdin: "A1\nB2\nC3\nD4\n" });
  assert.deepEqual(rows(box, 2), rows(box, 3));
  const listed = new RegExp(
    `${branch.id.slice(0, 8)} .*\n.* ${parent.id.slice(0, 8)} after step 2`,
  );
  assert.match((await box.ok(["list"])).stdout, listed);
  const shown = async (id: string) => (await box.ok(["show", id])).stdout;
  assert.match(await shown(branch.id), new RegExp(`Parent +${parent.id}, after step 2`));
  assert.match(await shown(parent.id), new RegExp(`Branch +${branch.id}, after step 2`));
});

Deno.test("a branch of a ranked battle adds nothing to the leaderboard", async () => {
  using box = new Sandbox();
  await box.ok(["fury"], { stdin: `y\n3\nAda\nLondon\nn\n1\n1\n${"Z9\n".repeat(15)}` });
  const { score } = await box.json(["resume", "last", "--at", 0, "--bot", "best", "--player=Ada"]);
  assert.ok(score > 0);
  assert.match((await box.ok(["scores", "fury"])).stdout, /Ada +London +100 /);
});

Deno.test("a branch keeps its parent's rules version", async () => {
  using box = new Sandbox();
  const version = (rules: number, earlier = "") =>
    `{ id: "sum", rules: ${rules}, earlier: [${earlier}], options: () => ({}), render: () => [],
      start() {
        let sum = 0, steps = 0;
        return {
          ask: { id: "add", prompt: "Add?", kind: "number", min: 1, max: 9 },
          step(input) {
            sum += input * ${rules};
            if (++steps === 2) this.outcome = { ending: "done", score: sum };
          },
          view: () => sum,
          checkpoint: () => ({ sum }),
        };
      } }`;
  await box.ok(["play", box.write("sum.js", `export default ${version(1)}`)], { stdin: "3\n" });
  box.write("sum.js", `export default ${version(2, version(1))}`);
  const { score } = await box.json(["resume", "last", "--game", "sum.js"], { stdin: "4\n" });
  assert.equal(score, 7);
  assert.deepEqual(box.sql("SELECT rules FROM sessions"), [{ rules: 1 }, { rules: 1 }]);
});

Deno.test("resume refuses a step or a set-up that the parent does not have", async () => {
  using box = new Sandbox();
  await box.ok(["fury", "--level", "easy", "--seed", 1], { stdin: "Z9 x15\n" });
  await box.fails(2, /ended \(out_of_turns\) at step 15; give --at .* 0 to 14/, ["resume", "last"]);
  const resume = ["resume", "last", "--at", 5];
  await box.fails(2, /--max-steps counts the 5 steps/, [...resume, "--max-steps", 5]);
  await box.fails(2, /keeps its parent's seed and options/, resume, { stdin: "@seed 2\nA1\n" });
  assert.equal(box.sql("SELECT * FROM sessions").length, 1);
});
