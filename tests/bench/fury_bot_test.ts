import assert from "node:assert/strict";
import { readAnswer } from "../../games/core/ask.ts";
import type { Run } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { best } from "../../games/fury/bots.ts";
import { fury, type FuryView } from "../../games/fury/fury.ts";

function start(options: unknown, seed: number, opening: string[] = []): Run<FuryView> {
  const run = fury.start(fury.options(options), { rng: new SeededRng(seed), epochMs: 0 });
  for (const input of opening) run.step(input);
  return run;
}

/** Lets the bot finish the battle, and gives the result of each of its shots. */
async function finish(run: Run<FuryView>): Promise<string[]> {
  const player = best(new SeededRng(0));
  const results: string[] = [];
  while (!run.outcome) {
    const input = readAnswer(run.ask, String(await player(run.view(), run.ask)));
    assert.ok(typeof input === "string");
    run.step(input);
    results.push(run.view().last!.result);
  }
  return results;
}

Deno.test("the bot wins most easy battles and a fair share of medium ones", async () => {
  for (const [level, least] of [["easy", 850], ["medium", 210]] as const) {
    let wins = 0;
    for (let seed = 1; seed <= 1000; seed++) {
      const run = start({ level }, seed);
      await finish(run);
      if (run.outcome?.ending === "won") wins++;
    }
    assert.ok(wins >= least, `${wins} wins on ${level}`);
  }
});

Deno.test("the bot takes over at the column question and wastes no shot, nuke or not", async () => {
  for (const level of ["easy", "medium", "hard"]) {
    for (let seed = 1; seed <= 60; seed++) {
      const run = start({ level, nuke: seed % 2 === 0 }, seed, ["B1", "Z9", "B1", "D4", "B"]);
      for (const result of await finish(run)) assert.match(result, /^(hit|miss|nuke)$/);
    }
  }
});

Deno.test("the bot loses only one turn to a row that is spent or off the grid", async () => {
  for (const opening of [["Z"], ["A1", "A2", "A3", "A4", "A5", "A6", "A7", "A"]]) {
    const results = await finish(start({ level: "medium" }, 1, opening));
    assert.equal(results.filter((result) => !/^(hit|miss)$/.test(result)).length, 1);
  }
});

Deno.test("the bot shoots the only cell that can complete a tank", async () => {
  const run = start({}, 1);
  const view = { ...run.view(), board: ["~~~~~", "~~~~~", "~~~~~", "~~~~X", "~~~~!"], hits: 1 };
  assert.equal(await best(new SeededRng(0))(view, run.ask), "E4");
});
