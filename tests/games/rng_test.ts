import assert from "node:assert/strict";
import { readSeed, type Rng, SeededRng } from "../../games/core/rng.ts";

const take = (rng: Rng, count: number, label: string, min: number, max: number) =>
  Array.from({ length: count }, () => rng.int(label, min, max));

// Every stored session depends on these numbers. They must never change.
const FROZEN: [number, string, number, number, number[]][] = [
  [0, "roll", 0, 53, [23, 3, 35, 22, 37]],
  [1, "roll", 0, 53, [42, 39, 11, 35, 27]],
  [4294967297, "roll", 0, 53, [5, 19, 28, 3, 46]],
  [9007199254740991, "roll", 0, 53, [34, 23, 39, 1, 4]],
  [42, "événement", -5, 5, [4, 3, 0, 4, 4]],
  [42, "word", 0, 4294967295, [2298890964, 509282983, 2169331637, 3113499935, 1527215389]],
  [42, "wide", 0, 3221225471, [1691556204, 2979137682, 1838727801, 1869099274, 2683630523]],
];

Deno.test("the generator gives its frozen numbers", () => {
  for (const [seed, label, min, max, expected] of FROZEN) {
    assert.deepEqual(take(new SeededRng(seed), 5, label, min, max), expected, `seed ${seed}`);
  }
});

Deno.test("drawing under one label moves no other label", () => {
  const busy = new SeededRng(7);
  const weather = Array.from({ length: 50 }, (_, turn) => {
    take(busy, turn % 3, "hunt", 1, 6);
    return busy.int("weather", 1, 100);
  });
  assert.deepEqual(weather, take(new SeededRng(7), 50, "weather", 1, 100));
});

function chiSquare(values: number[], kinds: number) {
  const counts = Array(kinds).fill(0), expected = values.length / kinds;
  for (const value of values) counts[value]++;
  return counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
}

Deno.test("a range that does not divide 2^32 has no bias", () => {
  // A plain remainder would make the lowest third twice as likely as either other.
  const thirds = take(new SeededRng(1), 30_000, "x", 0, 3 * 2 ** 30 - 1).map((n) => n >>> 30);
  assert.ok(chiSquare(thirds, 3) < 13.8);
});

Deno.test("the first draws of adjacent seeds are unrelated", () => {
  const first = (seed: number) => new SeededRng(seed).int("roll", 0, 7);
  const pairs = Array.from({ length: 20_000 }, (_, n) => 8 * first(2 * n) + first(2 * n + 1));
  assert.ok(chiSquare(pairs, 64) < 103.4);
});

Deno.test("a draw with an invalid range or label throws", () => {
  const rng = new SeededRng(1);
  for (const [min, max] of [[2, 1], [0.5, 3], [0, NaN], [0, 2 ** 32], [0, Infinity]]) {
    assert.throws(() => rng.int("die", min, max), /"die" has the invalid range/);
  }
  for (const label of ["", "a\x1b[2J", "x".repeat(101)]) {
    assert.throws(() => rng.int(label, 1, 6), /1 to 100 printable characters/);
  }
});

Deno.test("a seed is a whole number from 0 to 2^53 - 1", () => {
  assert.deepEqual([0, "0", " 42 ", "9007199254740991"].map(readSeed), [0, 0, 42, 2 ** 53 - 1]);
  for (const seed of [-1, "-1", 1.5, "1e3", "0x10", "", "9007199254740992", null, NaN]) {
    assert.throws(() => readSeed(seed), /a seed is a whole number from 0 to 9007199254740991/);
  }
});
