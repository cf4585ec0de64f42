import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { MAX_OPERATIONS } from "../../games/core/work-limit.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { play } from "../../mod.ts";
import { played, recordingOf, sample } from "../recordings.ts";
import { Sandbox, until } from "../sandbox.ts";
import { engineOf } from "../sessions.ts";
import { idle, Terminal, terminalTest } from "../terminal.ts";

const LIFT = "--no-work-limit";
const REFUSAL = /past the work limit of 200,000,000 operations.*--no-work-limit lifts it/;
/** One tick of 3,200 falls, which together are just past the limit. */
const COSTLY = { speed_v: 1.25, high: 3000, speed_h: `1000+0*(high${"+0**5e-324".repeat(15)})` };
/** One tick of several minutes. */
const ENDLESS = { speed_v: 0.01, speed_h: `1000+0*(high${"+2**5e-324".repeat(95)})` };

const sets = (options: object) =>
  Object.entries(options).flatMap(([key, value]) => ["--set", `${key}=${value}`]);

Deno.test("a costly session is refused by name, is no mismatch, and runs with the flag", async () => {
  using box = new Sandbox();
  const session = play(flappy, { options: COSTLY });
  session.answer("wait");
  assert.equal(session.outcome?.ending, "crashed", "the library has no limit");
  box.write("slow.jsonl", recordingOf(engineOf(session).log));
  const { stdout, stderr } = await box.fails(2, REFUSAL, ["import", "slow.jsonl", sample("fury")]);
  assert.match(stderr, /refused slow.jsonl: flappy stopped at step 1: speed_h/);
  assert.match(stdout, /Added 1,.*refused 1/);
  const verified = await box.fails(2, REFUSAL, ["verify", "slow.jsonl", "--json"]);
  assert.match(JSON.parse(verified.stdout).failed[0].error, /^slow.jsonl: flappy stopped/);
  assert.equal((await box.json(["import", "slow.jsonl", LIFT])).added, 1);
});

Deno.test("the limit and its flag reach the workers of eval and check", async () => {
  using box = new Sandbox();
  const evaluate = ["eval", "flappy", "--bot", "simple", "--seeds", "1", ...sets(COSTLY)];
  await box.fails(2, REFUSAL, evaluate);
  await box.ok([...evaluate, LIFT]);
  const check = ["check", "flappy", "--steps", "1", ...sets(COSTLY)];
  await box.fails(2, REFUSAL, check);
  await box.ok([...check, LIFT]);
});

Deno.test("an hour of ordinary expressions takes under a fiftieth of the limit", () => {
  const options = flappy.options({
    speed_v: "20 + (time.time() - start_time) / 600",
    speed_h: "round(4 + score ** 0.3 / 100, 2)",
    roll_range: "1000000 - score // 10",
  });
  const run = flappy.start(options, { rng: { int: (_label, _min, max) => max }, epochMs: 0 });
  const { meter } = run as unknown as { meter: { spend(operations: number): void } };
  let spent = 0;
  meter.spend = (operations) => void (spent += operations);
  for (let tick = 0; tick < 72_000; tick++) run.step(run.view().high < 9 ? "flap" : "wait");
  assert.equal(run.outcome, undefined);
  assert.ok(spent > 72_000 && spent < MAX_OPERATIONS / 50, String(spent));
});

Deno.test("a huge frame or cast is refused, and leaves no file", async () => {
  using box = new Sandbox();
  const field = { width: 1000, height: 500, high: 250, speed_h: 1e-6, roll_range: 1000 };
  const write = (name: string, options: object, steps: number) =>
    box.write(name, recordingOf(played(flappy, 1, { options: { ...field, ...options } }, steps)));
  write("wide.jsonl", { blank_skin: "é".repeat(100) }, 10);
  for (const args of [["export", "-o", "w.cast"], ["replay"], ["diff", sample("flappy")]]) {
    await box.fails(2, /1,000,000 characters for a frame; --no-work-limit/, [
      ...args,
      "wide.jsonl",
    ]);
  }
  write("long.jsonl", {}, 5000);
  await box.fails(2, /characters for a cast/, ["export", "long.jsonl", "-o", "w.cast"]);
  assert.ok(!existsSync(box.path("w.cast")));
  write("over.jsonl", { blank_skin: "..." }, 1);
  assert.ok((await box.ok(["replay", "over.jsonl", LIFT])).stdout.length > 1_500_000);
});

terminalTest("with the limit lifted, SIGTERM ends a step of minutes", async (box) => {
  box.write("s.txt", "wait");
  const args = ["flappy", "--script", "s.txt", "--headless", LIFT, ...sets(ENDLESS)];
  await using term = new Terminal(box, args);
  await until(() => existsSync(box.db), "the database");
  await idle(1000);
  await term.signal("SIGTERM");
  assert.match(await term.ends(143), /stopped by force/);
});

terminalTest("the end frame is cropped to the window, as in play", async (box) => {
  const skins = { p_skin: "漢", roll_skin: "字", blank_skin: "." };
  await using term = new Terminal(box, [
    "flappy",
    "--bot",
    "best",
    "--seed",
    "1",
    "--headless",
    "--max-steps",
    "70",
    ...sets(skins),
  ]);
  await term.ends();
  const floor = term.lines.findIndex((line) => line.startsWith("-----"));
  const rows = term.lines.slice(floor - 18, floor);
  assert.match(term.lines[floor - 19], /Score/);
  assert.ok(rows.some((row) => /字.*字/.test(row)));
  for (const row of rows) assert.ok(row.length > 70, row);
});
