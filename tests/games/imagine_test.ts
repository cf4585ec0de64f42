import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readAnswer, withoutParser } from "../../games/core/ask.ts";
import { randomInput } from "../../games/core/legal.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { deploy, emptyBoard, SHOT, TANK } from "../../games/fury/board.ts";
import { fury } from "../../games/fury/fury.ts";
import { guessCells } from "../../games/fury/imagine.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { dealt, vectors } from "../vectors.ts";

const world = (seed) => ({ rng: new SeededRng(seed), epochMs: 0 });
const NO_DRAWS = { rng: { int: (label) => assert.fail(`a draw of ${label}`) }, epochMs: 0 };

function stateOf(run, seat?) {
  const { outcome } = run, ask = outcome ? null : withoutParser(run.ask);
  return { view: run.view(seat), checkpoint: run.checkpoint(), outcome, ask };
}

/** Checks `holds` for each of `settings` with `runs` seeds. */
function forAll(settings, runs, holds) {
  for (const given of settings) {
    fc.assert(fc.property(fc.nat(), (seed) => void holds(given, seed)), { seed: 1, numRuns: runs });
  }
}

/**
 * For a game that hides only its future: at each step of a real game, an imagined one that is dealt
 * the same draws from there on is the same game, for `ahead` steps.
 */
function assertSameFuture(game, options, rng, next, ahead) {
  const draws = [], steps = [];
  const int = (label, min, max) => {
    draws.push([min, max, rng.int(label, min, max)]);
    return draws.at(-1)[2];
  };
  const real = game.start(game.options(options), { rng: { int }, epochMs: 1_767_225_600_123 });
  while (true) {
    const input = real.outcome ? undefined : next(real, steps.length);
    steps.push({ state: JSON.stringify(stateOf(real)), drawn: draws.length, input });
    if (input === undefined) break;
    real.step(input);
  }
  steps.slice(0, -1).forEach(({ state, drawn }, from) => {
    const run = game.imagine(JSON.parse(state).view, {
      rng: dealt(draws.slice(drawn)),
      epochMs: 0,
    });
    for (const { state, input } of steps.slice(from, from + ahead)) {
      assert.equal(JSON.stringify(stateOf(run)), state);
      if (input !== undefined) run.step(input);
    }
  });
  return steps.map(({ state }) => JSON.parse(state).view);
}

Deno.test("an imagined flight goes on as the real one does, under expressions too", () => {
  const settings = [
    { width: 20 },
    { width: 9, cooldown_tile: 0, roll_range: 30, speed_h: 9 },
    { width: 1, roll_range: 12, cooldown_tile: "score % 7" },
    { width: 20, speed_v: "15 + high % 5", speed_h: "4 + sum(checkerboard) / 20", roll_range: 9 },
    { width: 12, roll_range: "9 + int(time.time() * 3) % 4", cooldown_tile: 3 },
  ];
  let held = 0, scored = 0;
  forAll(settings, 3, (options, seed) => {
    const dice = new SeededRng(seed + 1);
    const next = (run, step) =>
      step === 100 ? undefined : run.view().high < dice.int("aim", 5, 12) ? "flap" : "wait";
    const views = assertSameFuture(flappy, options, new SeededRng(seed), next, 25);
    held += views.filter((view) => view.held).length;
    scored += views.at(-1).score;
  });
  assert.ok(held > 20 && scored > 100, `${held} held, ${scored} scored`);
});

Deno.test("an imagined journey goes on as the real one does, from every kind of question", () => {
  const seen = new Set();
  for (const { draws, inputs } of vectors("oregon")) {
    // An eighth of the vectors is enough to meet every question.
    if (draws.length % 8 > 0) continue;
    for (const view of assertSameFuture(oregon, {}, dealt(draws), (_, i) => inputs[i], 5)) {
      seen.add(view.facing ?? view.asking);
    }
  }
  // 14 questions and the end, two kinds of riders, and five kinds of shot.
  assert.equal(seen.size, 15 + 2 + 5, [...seen].join());
  forAll([{ hard_hunting: true }], 10, (options, seed) => {
    const player = oregon.bots.best();
    const next = ({ ask, view }) =>
      ask.kind === "reaction" ? "500" : readAnswer(ask, String(player(view(), ask)));
    assertSameFuture(oregon, options, new SeededRng(seed), next, 8);
  });
});

Deno.test("flappy and Oregon imagine without a draw, and leave the view alone", () => {
  for (const game of [flappy, oregon]) {
    const real = game.start(game.options({}), world(1)), dice = new SeededRng(2);
    for (let step = 0; step < 30 && !real.outcome; step++) {
      const view = real.view(), input = randomInput(real.ask, dice);
      game.imagine(view, NO_DRAWS);
      game.imagine(view, world(3)).step(input);
      assert.deepEqual(view, real.view());
      real.step(input);
    }
  }
});

/** Whether `count` tanks, and no more, cover the tank cells of an uncovered board. */
function isFleet(board, count) {
  const size = board.length, cells = [...board.join("")].flatMap((m, i) => /[T!]/.test(m) ? i : []);
  const pairs = ([first, ...rest]) =>
    first === undefined ||
    [(first + 1) % size ? first + 1 : -1, first + size].some((second) =>
      rest.includes(second) && pairs(rest.filter((cell) => cell !== second))
    );
  return cells.length === 2 * count && pairs(cells);
}

Deno.test("an imagined battle agrees with its view, and hides a lawful fleet and nuke", () => {
  const settings = ["easy", "medium", "hard"].flatMap((
    level,
  ) => [{ level }, { level, nuke: true }]);
  forAll(settings, 8, (options, seed) => {
    const real = fury.start(fury.options(options), world(seed)), dice = new SeededRng(seed + 1);
    const aim = fury.bots.best();
    while (!real.outcome) {
      const run = fury.imagine(real.view(), { rng: dice, epochMs: 0 });
      assert.deepEqual(stateOf(run), stateOf(real));
      while (!run.outcome) run.step(randomInput(run.ask, dice));
      const { board, tanks, hits } = run.view();
      assert.ok(isFleet(board, tanks), board.join("\n"));
      assert.equal(board.join("").split("!").length - 1, hits);
      assert.equal(board.join("").split(/[N*]/).length - 1, options.nuke ? 1 : 0);
      // A row letter alone, and a wasted shot, now and then.
      const odd = real.ask.id === "shot" && ["B", "Z9", "A1"][dice.int("odd", 0, 12)];
      real.step(odd || String(aim(real.view())));
    }
  });
});

Deno.test("an imagined duel agrees with each seat's view and a spectator's", () => {
  forAll([{ level: "easy" }, { level: "medium" }], 4, (options, seed) => {
    const real = duel.start(options, world(seed)), dice = new SeededRng(seed + 1);
    while (!real.outcome) {
      for (const seat of [0, 1, undefined]) {
        const view = real.view(seat), run = duel.imagine(view, { rng: dice, epochMs: 0 });
        assert.deepEqual(run.view(seat), view);
        if (seat === real.ask.seat) assert.deepEqual(stateOf(run, seat), stateOf(real, seat));
        run.step(randomInput(run.ask, dice));
        assert.deepEqual(view, real.view(seat));
        if (!run.outcome) run.step("resign");
        const { boards, placed } = run.view();
        assert.ok(boards.every((board, owner) => isFleet(board, placed[owner])));
      }
      real.step(randomInput(real.ask, dice));
    }
  });
});

Deno.test("imagined tanks lie in each cell as often as real ones do under the same marks", () => {
  const rng = new SeededRng(1), samples = 6000;
  for (const board of [["~~~~", "~~~~", "~~~~", "~~~~"], ["~~~~", "~!!~", "~~~~", "X~~~"]]) {
    const marks = [...board.join("")], real = marks.map(() => 0), imagined = [...real];
    for (let found = 0; found < samples;) {
      const cells = emptyBoard(4);
      deploy(cells, 4, 3, rng);
      if (marks.some((mark, i) => mark !== "~" && (mark === "!") !== (cells[i] === TANK))) continue;
      found++;
      cells.forEach((held, i) => real[i] += Number(held === TANK));
      guessCells(board, 3, rng).forEach((held, i) => imagined[i] += Number(held % SHOT === TANK));
    }
    // Chance gives a difference with a deviation of 55 at most.
    real.forEach((count, i) =>
      assert.ok(Math.abs(count - imagined[i]) < 190, `${real} ${imagined}`)
    );
  }
});

Deno.test("a board that no tanks agree with is refused", () => {
  for (const board of [["!X", "X~"], ["~~", "XX"]]) {
    assert.throws(() => guessCells(board, 2, new SeededRng(1)), /no layout of 2 tanks/);
  }
});
