import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { InputError } from "../../games/core/errors.ts";
import { type Rng, SeededRng } from "../../games/core/rng.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { DEFAULTS, type FlappyOptions } from "../../games/flappy/options.ts";
import { render } from "../../games/flappy/view.ts";
import { dealt, vectors } from "../vectors.ts";

const NO_ROLLS: Rng = { int: () => 0 };

/** A roll with its gap at `gap` whenever the cooldown allows one. */
function rollsAt(gap: number): Rng {
  return { int: (_label, _min, max) => (max + 1) / 3 * 2 - 1 + gap };
}

function start(options: Partial<FlappyOptions> = {}, rng = NO_ROLLS, epochMs = 0) {
  return flappy.start(flappy.options(options), { rng, epochMs });
}

function heights(flaps: number[], ticks: number): number[] {
  const run = start();
  return Array.from({ length: ticks }, (_, tick) => {
    run.step(flaps.includes(tick) ? "flap" : "wait");
    return run.view().high;
  });
}

// The second start shows that an expression on the time played does not depend on the date.
for (const epochMs of [0, 1_767_225_600_123]) {
  Deno.test(`all 150 games of the original play out alike, begun at ${epochMs} ms`, () => {
    const games = vectors("flappy");
    assert.equal(games.length, 150);
    for (const [index, game] of games.entries()) {
      const rng = dealt(game.draws);
      const run = start(game.config, rng, epochMs);
      const flaps = new Set(game.flaps);
      for (const [tick, high] of game.heights.entries()) {
        const place = `game ${index}, tick ${tick}`;
        assert.equal(run.outcome, undefined, place);
        run.step(flaps.has(tick) ? "flap" : "wait");
        assert.equal(run.checkpoint().high, high, place);
        if (game.frame?.tick === tick + 1) {
          assert.deepEqual(flappy.render(run.view()).slice(1), game.frame.rows, place);
        }
      }
      assert.deepEqual(
        [rng.left, run.view().score, run.outcome],
        [[], game.score, game.over ? { ending: "crashed", score: game.score } : undefined],
        `game ${index}`,
      );
    }
  });
}

// By default a tick is 50 ms, lifts are 62.5 ms apart, and the first fall is due at 250 ms.
Deno.test("a flap raises the bird at once and twice more, and the fall stays due", () => {
  assert.deepEqual(heights([0], 10), [16, 17, 18, 18, 17, 17, 17, 17, 17, 16]);
});

Deno.test("a flap during a lift starts at the moment of the last lift", () => {
  // It starts at 125 ms and lifts at 187.5 and 250 ms. From the tick's end it would be a tick late.
  assert.deepEqual(heights([0, 1], 10), [16, 17, 19, 20, 20, 20, 20, 20, 20, 19]);
});

Deno.test("only one flap is held", () => {
  assert.deepEqual(heights([0, 1, 2], 10), [16, 17, 19, 20, 20, 20, 20, 20, 20, 19]);
});

Deno.test("a flap can be held again once the held one has started", () => {
  // At 250 ms come the last lift, the held flap and then the fall; lifts follow at 312.5 and 375.
  assert.deepEqual(heights([0, 1, 3], 10), [16, 17, 19, 20, 21, 21, 22, 23, 23, 22]);
});

Deno.test("a value that turns invalid stops step with its key and value, but not view or ask", () => {
  const cases = [
    ["speed_v", "20 if high == 15 else -2", "speedV", /speed_v must be .*, not -2$/],
    ["speed_h", "4 if high == 15 else 0", "speedH", /speed_h must be .*, not 0$/],
    ["roll_range", "9 if high == 15 else 2.5", "rollRange", /roll_range must be .*, not 2.5$/],
    ["cooldown_tile", "high - 15", undefined, /cooldown_tile must be .*, not -1$/],
    ["speed_v", "20 / (high - 14)", "speedV", /speed_v: division by zero/],
  ] as const;
  for (const [key, source, field, message] of cases) {
    const run = start({ width: 1, cooldown_tile: 0, [key]: source }, rollsAt(15));
    assert.throws(() => {
      while (!run.outcome) run.step("wait");
    }, (error) => error instanceof InputError && message.test(error.message));
    assert.equal(run.ask.kind, "tick");
    if (field) assert.equal(run.view()[field], null);
    assert.equal(flappy.render(run.view())[0].includes("?"), field !== undefined);
  }
});

Deno.test("the length of a tick follows speed_v's expression", () => {
  const run = start({ speed_v: "10 if time.time() == start_time else 128" });
  assert.partialDeepStrictEqual(run.ask, { micros: 100_000 });
  run.step("wait");
  assert.partialDeepStrictEqual(run.ask, { micros: 7813 }, "7812.5 rounds up");
});

Deno.test("missing options take their defaults, and expressions stay as written", () => {
  assert.deepEqual(flappy.options(undefined), DEFAULTS);
  const given = { speed_v: "10*2", speed_h: "1/score" };
  assert.deepEqual(flappy.options(given), { ...DEFAULTS, ...given });
});

Deno.test("bad options are refused on loading, by key and cause", () => {
  const cases: [unknown, RegExp][] = [
    [{ widht: 5 }, /unknown option "widht". Did you mean "width"/],
    [{ width: 0 }, /width must be a whole number from 1 to 1000, not 0/],
    [{ height: 2.5 }, /height must be a whole number/],
    [{ high: "score" }, /high must be a whole number/],
    [{ speed_h: NaN }, /speed_h must be a number/],
    [{ cooldown_tile: -1 }, /cooldown_tile must be a whole number from 0/],
    [{ p_skin: 1 }, /p_skin must be text/],
    [{ p_skin: "O".repeat(101) }, /p_skin must be text of at most 100/],
    [{ speed_v: "scor" }, /speed_v: unknown name "scor"/],
    [{ speed_v: "0" }, /speed_v must be a number .*, not 0/],
    [{ speed_v: "1/0" }, /speed_v: division by zero/],
    [{ speed_h: "9**9**9" }, /speed_h: overflow/],
    [{ roll_range: "5/2" }, /roll_range must be a whole number .*, not 2.5/],
  ];
  for (const [given, message] of cases) {
    assert.throws(() => flappy.options(given), InputError);
    assert.throws(() => flappy.options(given), message);
  }
});

Deno.test("a tick ends at the most extreme speeds", () => {
  // In 100 s, falls come at 1000, 1500 and 1833 µs, and then every 250 µs.
  const falling = start({ speed_v: 0.01, speed_h: 1000 });
  falling.step("wait");
  assert.equal(falling.view().high, 15 - 3 - Math.floor((1e8 - 1833) / 250));
  assert.equal(falling.outcome?.ending, "crashed");

  const floating = start({ speed_v: 1e5, speed_h: 1e-6 });
  floating.step("flap");
  assert.partialDeepStrictEqual(floating.view(), { clock: 10, high: 16, fallIn: 1e12 - 10 });
});

Deno.test("the title bar shows the time in UTC, the speeds, the range and the score", () => {
  const run = start({ speed_v: 0.5, speed_h: 0.25 }, NO_ROLLS, Date.UTC(2026, 0, 31, 23, 59, 59));
  run.step("wait");
  assert.equal(
    flappy.render(run.view())[0],
    "2026-02-01 00:00:01 UTC  2.0s  Speed v0.5 h0.25  Range 3  Score 0",
  );
});

const SMALL = { width: 3, height: 3, high: 2, roll_range: 1 };

Deno.test("skins may be coloured or several characters long, and change no rule", () => {
  const green = "\x1b[42m  \x1b[0m";
  const skins = { roll_skin: green, p_skin: "🐦", blank_skin: "..", v_border: "#", h_border: "=-" };
  const plain = start(SMALL, rollsAt(3)), fancy = start({ ...SMALL, ...skins }, rollsAt(3));
  for (const run of [plain, fancy]) run.step("wait");
  assert.deepEqual(flappy.render(plain.view()).slice(1), ["   ", "O |", "  |", "---"]);
  assert.deepEqual(
    flappy.render(fancy.view()).slice(1),
    ["......#", `🐦..${green}#`, `....${green}#`, "=-=-=-"],
  );
  assert.deepEqual(fancy.checkpoint(), plain.checkpoint());
});

Deno.test("a crashed bird is drawn, on the floor or at the top if it was above the field", () => {
  const fallen = start(SMALL), soaring = start({ ...SMALL, high: 9 }, rollsAt(1));
  assert.ok(!flappy.render(soaring.view()).slice(1).join().includes("O"));
  for (const run of [fallen, soaring]) while (!run.outcome) run.step("wait");
  for (const draw of [flappy.render, flappy.renderNarrow]) {
    assert.deepEqual(draw(fallen.view()).slice(1), ["   ", "   ", "O  ", "---"]);
    assert.deepEqual(draw(soaring.view()).slice(1), ["O  ", "|  ", "   ", "---"]);
  }
});

Deno.test("an empty h_border draws no floor", () => {
  const view = start({ ...SMALL, h_border: "" }).view();
  assert.deepEqual(flappy.render(view).slice(1), ["   ", "O  ", "   "]);
});

Deno.test("the ghost is a dim bird, hidden behind the player and outside the field", () => {
  const view = start(SMALL).view();
  const frame = render(view, 3);
  assert.deepEqual(frame.slice(1).map(stripVTControlCharacters), ["o  ", "O  ", "   ", "---"]);
  assert.ok(frame[1].startsWith("\x1b[2m"));
  for (const ghost of [0, 2, 4]) assert.deepEqual(render(view, ghost), render(view));
});

Deno.test("a speed given as an expression plays the game that the number does", () => {
  const speeds = fc.tuple(fc.integer({ min: 5, max: 60 }), fc.integer({ min: 1, max: 12 }));
  const inputs = fc.array(fc.constantFrom("flap", "wait", "wait", "wait"), { minLength: 60 });
  const same = fc.property(speeds, inputs, ([v, h], inputs) => {
    const [fixed, live] = [[v, h], [`${v} + 0 * score`, `${h} + 0 * high`]].map(
      ([speed_v, speed_h]) =>
        flappy.start(flappy.options({ speed_v, speed_h }), { rng: new SeededRng(1), epochMs: 0 }),
    );
    for (const input of inputs) {
      if (fixed.outcome) break;
      fixed.step(input);
      live.step(input);
      const { settings } = fixed.view();
      assert.deepEqual([{ ...live.view(), settings }, live.ask], [fixed.view(), fixed.ask]);
    }
  });
  fc.assert(same, { seed: 1, numRuns: 200 });
});
