import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Case, CASES, median, Workload } from "../../bench/speed/workload.ts";
import { GAMES } from "../../games/catalog.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { Flight } from "../../games/flappy/flight.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { botSession } from "../sessions.ts";

for (const game of GAMES) {
  Deno.test(`each case of ${game.id}'s benchmark counts the steps of the bot's games`, async () => {
    using workload = await Workload.prepare(game, {}, 3);
    const { log } = await botSession(game, workload.bot, 1);
    assert.ok(log.steps > 1 && workload.games[0].bytes > log.steps);
    for (const name of CASES) assert.equal(workload.run(name), log.steps, name);
  });
}

/** Runs `work` while a method of `owner` is replaced. */
function broken<T extends object>(owner: T, name: keyof T, stub: unknown, work: () => void) {
  const sound = owner[name];
  Object.assign(owner, { [name]: stub });
  try {
    work();
  } finally {
    owner[name] = sound;
  }
}

Deno.test("the benchmark notices a case that does less than it counts", async () => {
  using workload = await Workload.prepare(flappy, {}, 1);
  workload.run("record");
  const fails = (names: readonly Case[], message: RegExp) => () => {
    for (const name of names) assert.throws(() => workload.run(name), message, name);
  };
  const played = ["simulate", "record", "render"] as const;
  broken(SessionEngine.prototype, "answer", () => {}, fails(played, /went wrong/));
  broken(Flight.prototype, "step", () => {}, fails(CASES, /went wrong|does not verify/));
  broken(Flight.prototype, "checkpoint", () => ({}), fails(played, /its high is undefined/));
  broken(Painter.prototype, "paint", () => "", fails(["render"], /bytes painted is 0/));
  broken(flappy, "render", () => ["still"], fails(["render"], /bytes painted is \d\d?,/));
  for (const name of CASES) assert.equal(workload.run(name), workload.games[0].inputs.length);
});

Deno.test("flappy's frames and ticks are small", async () => {
  using workload = await Workload.prepare(flappy, {}, 3);
  for (const name of CASES) workload.run(name);
  assert(workload.bytesPerFrame > 10 && workload.bytesPerFrame < 400);
  assert(workload.bytesPerStep > 1);
});

Deno.test("bench reports a module's four rates and its sizes, and stores nothing", async () => {
  using box = new Sandbox();
  const report = await box.json(["bench", join(ROOT, "docs/examples/words.ts")]);
  for (const name of CASES) assert(report[name].perSecond > 0, name);
  assert(report.render.bytesPerFrame > 1 && report.record.bytesPerStep > 1);
  assert(!existsSync(box.db));
});

Deno.test("a median is the middle value, or the mean of the middle two", () => {
  assert.equal(median([9, 1, 30]), 9);
  assert.equal(median([10, 1, 30, 2]), 6);
});
