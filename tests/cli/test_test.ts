import assert from "node:assert/strict";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import type { Log } from "../../replays/session/log.ts";
import { writeWalk } from "../crashing.ts";
import { played, recordingOf, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";

/** A session as other rules would have recorded it. */
function withOtherScore(log: Log): Log {
  return { ...log, score: log.score! + 1 };
}

Deno.test("test reports a change, and --update rewrites only what it can accept", async () => {
  using box = new Sandbox();
  const files = {
    "tests/same.jsonl": recordingOf(played(fury, 1)),
    "tests/misfit.txt": "@game flappy\n@seed 1\nwait\nglide\n@expect score 5\n",
    "tests/README.txt": "How to add a test.\n",
    "tests/data.jsonl": '{"reward":1}\n',
  };
  for (const [name, text] of Object.entries(files)) box.write(name, text);
  const log = played(flappy, 2);
  box.write("tests/deep/score.jsonl", recordingOf(withOtherScore(log)));
  box.write("tests/rules.jsonl", recordingOf({ ...played(fury, 3), rules: 99 }));

  const { stdout, stderr } = await box.fails(1, /--update accepts/, ["test", "tests"]);
  assert.ok(
    stdout.includes(`Step ${log.steps}: score was ${log.score! + 1}, and is now ${log.score}.`),
  );
  assert.match(stdout, /Line 4: At step 2, the answer "glide" no longer fits/);
  assert.match(stdout, /^4 tests: 2 passed, 2 changed, 1 changed its result, 1 no longer fits\.$/m);
  assert.match(stderr, /Skipped tests\/README.txt.*\nSkipped tests\/data.jsonl/);

  await box.fails(1, /Updated 2 files/, ["test", "tests", "--update"]);
  for (const [name, text] of Object.entries(files)) assert.equal(box.read(name), text);
  await box.ok(["verify", "tests/deep/score.jsonl", "tests/rules.jsonl"]);
  const found = JSON.parse((await box.run(["test", "tests", "--json"])).stdout);
  assert.deepEqual([found.passed, found.differences[0].misfit.answer], [3, "glide"]);
  assert.throws(() => Deno.statSync(box.db));
});

Deno.test("finding no tests is an error, and so is a damaged one", async () => {
  using box = new Sandbox();
  box.write("none/game.md", "");
  box.write("stray/notes.txt", "flap\n");
  box.write("cut/a.jsonl", recordingOf(played(fury, 1)).slice(0, -3));
  box.write("unseeded/a.txt", "@game flappy\nflap\n");
  await box.fails(2, /there is no test in none/, ["test", "none"]);
  await box.fails(2, /Skipped stray.notes.txt[^]*there is no test/, ["test", "stray"]);
  await box.fails(2, /notes.txt: it is no recording/, ["test", "stray/notes.txt"]);
  await box.fails(2, /a.jsonl:\d+: the line is not JSON/, ["test", "cut"]);
  await box.fails(2, /no @seed/, ["test", "unseeded"]);
  await box.fails(2, /tets: no such file or folder/, ["test", "tets"]);
  await box.fails(2, /there is no test in .*reprise.db/, ["test", "--all"]);
  await box.fails(2, /Skipped 1 text file.*`reprise test unseeded`/, ["verify", "unseeded"]);
});

Deno.test("stored sessions are summed up in tables, and never updated", async () => {
  using box = new Sandbox();
  const logs = Array.from({ length: 12 }, (_, i) => played(flappy, i + 1));
  store(box.db, [...logs.map(withOtherScore), played(fury, 20)]);
  const bytes = Deno.readFileSync(box.db);
  const { stdout } = await box.fails(1, /13 tests: 1 passed, 12 changed/, ["test", "--all"]);
  assert.equal(stdout.match(/^CHANGED/gm)!.length, 5);
  assert.match(stdout, /^flappy: a lower score +12 +\d{8}, step \d+$/m);
  await box.ok(["test", "last"]);
  for (const what of ["--all", "last"]) {
    await box.fails(2, /never a stored session/, ["test", what, "--update"]);
  }
  assert.deepEqual(Deno.readFileSync(box.db), bytes);
});

Deno.test("a crash fails until it is mended, and then becomes an ordinary test", async () => {
  using box = new Sandbox();
  const game = ["--game", writeWalk(box)];
  await box.run(["play", "game.ts", "--seed", 1], { stdin: "walk\nboom\n" });
  const crash = (await box.ok(["export", "last"])).stdout;
  box.write("tests/crash.jsonl", crash);
  const verified = await box.ok(["verify", "tests", ...game]);
  assert.match(verified.stdout, /^CRASHES .*still crashes at step 2/);
  assert.doesNotMatch(verified.stdout, /OK/);
  await box.fails(1, /"boom": the bug\n +at move \(rules\/move.ts:2:/, [
    "test",
    "tests",
    "-u",
    ...game,
  ]);
  assert.equal(box.read("tests/crash.jsonl"), crash);

  writeWalk(box, { bug: "none", rules: 1 });
  const { crashes } = await box.json(["verify", "tests", ...game]);
  assert.deepEqual([crashes[0].step, crashes[0].stillCrashes], [2, false]);
  assert.equal((await box.json(["test", "tests", "-u", ...game])).updated, 1);
  assert.match(box.read("tests/crash.jsonl"), /"version":1,[^]*"step":2,"input":"boom"/);
});
