import assert from "node:assert/strict";
import { writeWalk } from "../crashing.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const GAME = ["--game", "game.ts"];
/** A process keeps the modules that it has loaded, so an edited game needs a new one. */
const FRESH = { env: {} };

Deno.test("a crash is kept with its answer, replays into its stack, and travels as a file", async () => {
  using box = new Sandbox();
  const played = await box.fails(2, /step 2: the bug \(move\.ts:2:/, ["play", writeWalk(box)], {
    stdin: "walk\nboom\n",
  });
  const [, ...send] = played.stderr.match(/reprise (export .*)/)![0].split(" ");
  await box.ok(send);
  const file = send.at(-1)!;
  assert.doesNotMatch(box.read(file), new RegExp(box.dir));
  assert.equal(JSON.parse(box.read(file).split("\n")[0]).version, 3);

  const { error, stopped, steps, draws } = await box.json(["show", "last"]);
  assert.deepEqual([stopped, steps, draws.length], ["game_threw", 1, 2]);
  assert.deepEqual({ ...error, trace: error.trace.replace(/:\d+\)/g, ")") }, {
    step: 2,
    source: "step",
    seat: null,
    input: "boom",
    message: "the bug",
    trace: "at move (rules/move.ts:2)\nat Object.step (game.ts:14)",
  });
  const shown = (await box.ok(["show", file, ...GAME])).stdout;
  assert.match(shown, /^Crash +at step 2, on the answer "boom"\n +the bug\n +at move /m);
  assert.match(shown, /^ +2 +go +boom +\(crashed\)$/m);

  const replayed = await box.fails(2, /crashes at step 2, on the answer "boom": the bug/, [
    "replay",
    file,
    ...GAME,
  ]);
  assert.match(replayed.stdout, /Distance 1[^]*at move \(rules\/move\.ts:2:\d+\)\n.*game\.ts:14/);
  assert.doesNotMatch(replayed.stdout, /engine\.ts/);

  await box.ok(["import", file, "--db", "other.db", ...GAME]);
  const copy = await box.ok(["export", "last", "--db", "other.db"]);
  assert.equal(copy.stdout.trimEnd(), box.read(file));
  await box.ok(["delete", "last", "--db", "other.db"]);
  assert.deepEqual(box.sql("SELECT * FROM session_errors", box.path("other.db")), []);

  await box.ok(["export", "last", "--output", "crash.txt", ...GAME]);
  await box.fails(2, /the bug/, ["play", "game.ts", "--script", "crash.txt", "--no-record"]);
  writeWalk(box, { bug: "none" });
  await box.ok(["play", "game.ts", "--script", "crash.txt", "--no-record"], FRESH);
  const mended = await box.ok(["replay", "last", ...GAME], FRESH);
  assert.match(mended.stderr, /no longer crashes at step 2/);
});

Deno.test("a crash in setting up, or in drawing the last frame, is kept too", async () => {
  const cases = [["start", "start", 0, /no ground/], ["frame", "render", 2, /no ink/]] as const;
  for (const [bug, source, step, message] of cases) {
    using box = new Sandbox();
    await box.fails(2, /reprise export/, ["play", writeWalk(box, { bug })], {
      stdin: "run\nsmudge\n",
    });
    const { error, stopped } = await box.json(["show", "last"]);
    assert.deepEqual([stopped, error.source, error.step], ["game_threw", source, step]);
    const { stdout } = await box.fails(2, message, ["replay", "last", ...GAME]);
    assert.match(stdout, /at .*\(game\.ts:\d+:\d+\)/);
    await box.ok(["export", "last", "--output", "crash.jsonl"]);
    await box.ok(["import", "crash.jsonl", "--db", "other.db", ...GAME]);
  }
});

Deno.test("eval and env store the session that crashed", async () => {
  using box = new Sandbox();
  await box.fails(2, /the bug.*stored as session/, [
    ...["eval", writeWalk(box), "--bot", "random", "--seeds", "1..9", "--record", "--jobs", 1],
  ]);
  assert.deepEqual(box.sql("SELECT input FROM session_errors"), [{ input: "boom" }]);
  const stdin = '{"op":"reset"}\n{"op":"step","input":"boom"}\n';
  await box.exec([...REPRISE, "env", "game.ts", "--record"], { stdin });
  assert.deepEqual(box.sql("SELECT step FROM session_errors ORDER BY session").at(-1), { step: 1 });
  assert.equal(box.sql("SELECT * FROM session_errors").length, 2);
});

Deno.test("a session outlives a change of rules, up to its first difference", async () => {
  using box = new Sandbox();
  const stdin = "walk\nwalk\nrun\nrun\nrun\nrun\n";
  const { id } = await box.json(["play", writeWalk(box)], { stdin });
  writeWalk(box, { stride: 3 });
  const difference = /first difference is at step 3: checkpoint distance was 4, and is now 5/;

  const whole = await box.fails(1, difference, ["replay", id, ...GAME], FRESH);
  assert.match(whole.stdout, /Distance 2\n\nStep 2 of 2/);
  const early = await box.json(["replay", id, "--from", 1, ...GAME], FRESH);
  assert.deepEqual([early.frame, early.ending, early.mismatch.step], [["Distance 1"], null, 3]);
  await box.fails(1, /Give --at a step from 0 to 2/, ["resume", id, "--at", 3, ...GAME], FRESH);

  const branch = await box.json(["resume", id, ...GAME], { stdin: "run\nrun\nrun\n", ...FRESH });
  assert.deepEqual([branch.steps, branch.score], [5, 11]);
  const rows = box.sql(`SELECT parent_step, unranked FROM sessions WHERE id = '${branch.id}'`);
  assert.deepEqual(rows, [{ parent_step: 2, unranked: "branch" }]);

  const script = await box.ok(["export", id, "--format", "script", ...GAME], FRESH);
  assert.match(script.stderr, difference);
  assert.match(script.stdout, /^#.*step 3/m);
  await box.fails(
    1,
    /Only a recording or a script/,
    ["export", id, "--format", "cast", ...GAME],
    FRESH,
  );

  writeWalk(box, { rules: 2 });
  await box.fails(1, /under version 1 .* No step differs/s, ["replay", id, ...GAME], FRESH);
  const raised = await box.json(["resume", id, "--at", 5, ...GAME], { stdin: "walk\n", ...FRESH });
  assert.equal((await box.json(["show", raised.id])).rules, 2);
});

terminalTest("the viewer marks a crash, and shows its stack at the last step", async (box) => {
  await box.run(["play", writeWalk(box, { bug: "frame" })], { stdin: "run\nsmudge\n" });
  await using term = new Terminal(box, ["replay", "last", "--speed", 0.0001, ...GAME]);
  await term.see(/Distance 0[^]*crashes at the end\n.*Home End .* i info/);
  term.type(KEYS.end);
  await term.see(/crashes while drawing step 2: no ink\n +at .*game\.ts:22/);
  term.type(KEYS.left);
  await term.see(/Distance 2/);
});
