import assert from "node:assert/strict";
import { readAnswer } from "../../games/core/ask.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { best } from "../../games/oregon/bots.ts";
import { oregon } from "../../games/oregon/oregon.ts";

/** How many of the seeds from 1 to `seeds` reach Oregon. Fails on any refused answer. */
async function arrivals(seeds: number, reactionMs: number): Promise<number> {
  let count = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const run = oregon.start({}, { rng: new SeededRng(seed), epochMs: 0 });
    const player = best(new SeededRng(0));
    while (!run.outcome) {
      const typed = run.ask.kind === "reaction" ? reactionMs : await player(run.view(), run.ask);
      const input = readAnswer(run.ask, String(typed));
      assert.ok(typeof input === "string", `seed ${seed}: ${run.ask.id} refused ${typed}`);
      run.step(input);
    }
    if (run.outcome.ending === "arrived") count++;
  }
  return count;
}

Deno.test("the best Oregon bot arrives in at least 87% of games", async () => {
  const count = await arrivals(1000, 500);
  assert.ok(count >= 870, `${count} of 1000 arrived`);
});

Deno.test("the best Oregon bot starves, by legal answers, if it can never hit", async () => {
  assert.equal(await arrivals(20, 15001), 0);
});
