import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Mean, ScoreStats } from "../../replays/reports/statistics.ts";
import { SeededRng } from "../../games/core/rng.ts";

function tally(scores) {
  const tally = new ScoreStats();
  scores.forEach((score, seed) => tally.record({ seed, score, steps: 1, ending: "done" }));
  return tally;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const scores = fc.oneof(
  fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: 1, size: "large" }),
  fc.array(fc.integer({ min: -20, max: 20 }), { minLength: 1, size: "large" }),
  fc.array(fc.nat(30).map((n) => n / 10), { minLength: 1, size: "large" }),
);

Deno.test("the interval is Student's, at any number of games", () => {
  // The 97.5% points of t, from the standard tables.
  const table = { 1: 12.706, 4: 2.776, 7: 2.365, 8: 2.306, 10: 2.228, 29: 2.045, 1000: 1.962 };
  for (const [freedom, t] of Object.entries(table)) {
    // The numbers 0 to f have the variance (f + 1)(f + 2) / 12. The offset tests for cancellation.
    const f = Number(freedom), offset = 1e9;
    const { mean, interval } = tally(Array.from({ length: f + 1 }, (_, i) => offset + i));
    assert.equal(mean, offset + f / 2);
    for (const half of [mean - interval[0], interval[1] - mean]) {
      assert.equal(Number((half / Math.sqrt((f + 2) / 12)).toFixed(3)), t);
    }
  }
  assert.equal(tally([5]).interval, null);
  assert.deepEqual(tally([5, 5, 5]).interval, [5, 5]);
});

Deno.test("95% of intervals hold the true mean", () => {
  const rng = new SeededRng(1);
  let held = 0;
  for (let batch = 0; batch < 4000; batch++) {
    const mean = new Mean();
    for (let game = 0; game < 30; game++) mean.add(rng.int("score", 0, 100));
    if (mean.interval[0] < 50 && mean.interval[1] > 50) held++;
  }
  assert.ok(held > 3760 && held < 3840, `${held} of 4000`);
});

Deno.test("mean, median, best and worst are those of the list, and ties go to the first", () => {
  const property = fc.property(scores, (values) => {
    const { mean, median, best, worst } = tally(values);
    const sorted = values.toSorted((a, b) => a - b), n = values.length;
    assert.equal(mean, sum(values) / n);
    assert.equal(median, (sorted[(n - 1) >> 1] + sorted[n >> 1]) / 2);
    assert.equal(best.seed, values.indexOf(sorted.at(-1)));
    assert.equal(worst.seed, values.indexOf(sorted[0]));
  });
  fc.assert(property, { seed: 1 });
});

Deno.test("a histogram has at most 12 bins, and each counts the scores that it names", () => {
  const property = fc.property(scores, (values) => {
    const { histogram } = tally(values);
    assert.ok(histogram.length <= 12);
    assert.equal(sum(histogram.map(({ count }) => count)), values.length);
    for (const { from, to, count } of histogram) {
      const inside = values.filter((v) => to === undefined ? v === from : v >= from && v < to);
      assert.equal(count, inside.length);
    }
  });
  fc.assert(property, { seed: 1 });
});
