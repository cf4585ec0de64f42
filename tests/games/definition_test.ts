import assert from "node:assert/strict";
import { completeGame } from "../../games/core/definition.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { fury, ink, pick, shuffle } from "../../mod.ts";

const bare = { id: "bare", rules: 2, start: fury.start, render: fury.render };

Deno.test("options that are left out are none", () => {
  const game = completeGame(bare);
  assert.deepEqual([game.id, game.options({})], ["bare", {}]);
  assert.throws(() => game.options({ size: 1 }), /unknown option "size". This game has none/);
  assert.equal(completeGame(bare), game);
  assert.equal(completeGame(fury), fury);
  const [earlier] = completeGame({ ...fury, earlier: [{ ...bare, rules: 0 }] }).earlier!;
  assert.deepEqual(earlier.options({}), {});
});

Deno.test("options given as defaults take values of the same types", () => {
  const defaults = { size: 4, name: "x", walls: false, deck: [1], any: null };
  const { options } = completeGame({ ...bare, options: defaults });
  assert.deepEqual(options(undefined), defaults);
  assert.notEqual(options({}).deck, defaults.deck);
  const given = { size: 2.5, name: "", walls: "Yes", deck: [], any: 3 };
  assert.deepEqual(options(given), { ...given, walls: true });
  assert.throws(() => options({ size: "big" }), /size must be a number, not "big"/);
  assert.throws(() => options({ size: NaN }), /size must be a number/);
  assert.throws(() => options({ deck: {} }), /deck must be a list/);
  assert.throws(() => options({ walls: 2 }), /walls must be true or false/);
  assert.throws(() => options({ sise: 1 }), /Did you mean "?size/);
  assert.throws(() => completeGame({ ...bare, options: 3 }), /a function or their defaults, not 3/);
});

Deno.test("pick and shuffle are even, and their draws are frozen", () => {
  const rng = new SeededRng(1), items = Object.freeze([..."abc"]);
  const tally = (draw: () => string) =>
    [...Map.groupBy(Array.from({ length: 6000 }, draw), String).values()].map((all) => all.length);
  const picks = tally(() => pick(rng, "p", items));
  const orders = tally(() => shuffle(rng, "s", items).join(""));
  assert.ok(picks.length === 3 && picks.every((count) => Math.abs(count - 2000) < 150), `${picks}`);
  assert.ok(orders.length === 6 && orders.every((n) => Math.abs(n - 1000) < 120), `${orders}`);

  const asked: unknown[] = [];
  const lowest = { int: (...draw: [string, number, number]) => (asked.push(draw), draw[1]) };
  assert.deepEqual([pick(lowest, "p", items), shuffle(lowest, "s", items)], ["a", [..."bca"]]);
  assert.deepEqual(asked, [["p", 0, 2], ["s", 0, 2], ["s", 0, 1]]);
  assert.throws(() => pick(rng, "none", []), /the draw "none" has the invalid range/);
});

Deno.test("ink names its styles when it is given another", () => {
  assert.equal(ink(["bold", "blue"], "x"), "\x1b[1m\x1b[34mx\x1b[39m\x1b[22m");
  assert.throws(() => ink("pink", "x"), /the inks are bold, .*, not pink/);
});
