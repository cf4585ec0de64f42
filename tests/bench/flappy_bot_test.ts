import assert from "node:assert/strict";
import type { Bot } from "../../games/core/bot.ts";
import type { Run } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { best, simple } from "../../games/flappy/bots.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import type { FlappyView } from "../../games/flappy/view.ts";

function start(options: unknown, seed: number): Run<FlappyView> {
  return flappy.start(flappy.options(options), { rng: new SeededRng(seed), epochMs: 0 });
}

/** Lets a fresh player of `bot` fly for at most `ticks`, and gives the score. */
function fly(bot: Bot<FlappyView>, run: Run<FlappyView>, ticks: number): number {
  const player = bot(new SeededRng(0));
  for (let tick = 0; tick < ticks && !run.outcome; tick++) {
    const input = player(run.view(), run.ask);
    assert.ok(input === "wait" || input === "flap");
    run.step(input);
  }
  return run.view().score;
}

function median(bot: Bot<FlappyView>, options: unknown, ticks: number): number {
  const scores = [1, 2, 3, 4, 5].map((seed) => fly(bot, start(options, seed), ticks));
  return scores.sort((a, b) => a - b)[2];
}

Deno.test("simple flaps below the next gap, or the middle, unless a lift is pending", () => {
  const run = start({}, 1);
  const answer = (view: Partial<FlappyView>) =>
    simple(new SeededRng(0))({ ...run.view(), ...view }, run.ask);
  assert.equal(answer({ high: 8 }), "flap");
  assert.equal(answer({ high: 9 }), "wait");
  assert.equal(answer({ high: 8, lifts: 1 }), "wait");
  assert.equal(answer({ high: 2, rolls: [{ column: 5, gap: 1 }] }), "flap");
  assert.equal(
    answer({ high: 12, rolls: [{ column: 0, gap: 11 }, { column: 17, gap: 13 }] }),
    "flap",
  );
});

Deno.test("best passes hundreds of rolls in a typical game", () => {
  assert.ok(median(best, {}, 10_000) >= 500);
});

Deno.test("best takes over with a flap held, and again among the rolls", () => {
  const run = start({}, 1);
  fly(simple, run, 40);
  while (!run.view().held) run.step("flap");
  for (let handover = 0; handover < 20; handover++) fly(best, run, 101);
  assert.equal(run.outcome, undefined);
  assert.ok(run.view().score >= 90);
});

Deno.test("best beats simple at other speeds, in a wide field and under expressions", () => {
  const settings = [
    { speed_v: 10 },
    { speed_h: 12 },
    { width: 1000 },
    { speed_v: "15 + score % 5" },
    { speed_h: "4 + (time.time() - start_time) / 100" },
    { roll_range: "max(2, 4 - score // 5)" },
  ];
  for (const options of settings) {
    assert.ok(median(best, options, 2000) > median(simple, options, 2000), JSON.stringify(options));
  }
});

Deno.test("best keeps answering where no flight survives", () => {
  const settings = [
    { cooldown_tile: 0, roll_range: 1, width: 1000 },
    { speed_v: 0.01, speed_h: 1000, high: 1e6 },
    { speed_v: 1e5, speed_h: 1e-6 },
    { width: 1 },
  ];
  for (const options of settings) {
    const run = start(options, 1);
    fly(best, run, 5000);
    assert.equal(run.outcome?.ending, "crashed");
  }
});
