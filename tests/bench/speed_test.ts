import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { CASES, median, Workload } from "../../bench/speed/workload.ts";
import { GAMES } from "../../games/catalog.ts";
import { Sandbox } from "../sandbox.ts";

for (const game of GAMES) {
  Deno.test(`each case of ${game.id}'s benchmark plays the same whole games`, async () => {
    using workload = await Workload.prepare(game, {});
    const games = workload.games.slice(0, 5);
    for (const name of CASES) {
      assert.deepEqual(games.map(() => workload.run(name)), games.map((g) => g.inputs.length));
    }
  });
}

Deno.test("bench reports four rates and flappy's sizes, and stores nothing", async () => {
  using box = new Sandbox();
  const report = await box.json(["bench", "flappy"]);
  for (const name of CASES) assert(report[name].perSecond > 0, name);
  assert(report.render.bytesPerFrame > 10 && report.render.bytesPerFrame < 400);
  assert(report.record.bytesPerStep > 1);
  assert(!existsSync(box.db));
});

Deno.test("a median is the middle value, or the mean of the middle two", () => {
  assert.equal(median([9, 1, 30]), 9);
  assert.equal(median([10, 1, 30, 2]), 6);
});
