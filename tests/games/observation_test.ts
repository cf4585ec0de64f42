import assert from "node:assert/strict";
import { duel, flappy, fury, oregon, play } from "reprise";
import { SeededRng } from "../../games/core/rng.ts";
import { simple } from "../../games/flappy/bots.ts";

const near = (numbers) => Array.from(numbers, (number) => Math.round(number * 1000) / 1000);

/** The actions that are legal now, each with its answer. */
function legal({ observation }, session) {
  const answers = observation.answers?.(session.view(), session.ask) ?? observation.actions;
  assert.equal(answers.length, observation.actions.length);
  return Object.fromEntries(
    answers.flatMap((answer, i) => answer === undefined ? [] : [[observation.actions[i], answer]]),
  );
}

const FLAPPIES = [
  {},
  { width: 1, height: 1, high: 1000 },
  { width: 300, height: 49, cooldown_tile: 0, roll_range: 500 },
  { speed_v: "20 + score", speed_h: 0.001 },
];

Deno.test("every observation has its size and range, and every legal action is taken", () => {
  for (
    const [game, size, settings] of [
      [flappy, 9, FLAPPIES],
      [fury, 203, [{}, { level: "medium", nuke: true }, { level: "hard", nuke: true }]],
      [oregon, 28, [{}, { hard_hunting: true }]],
    ]
  ) {
    const rng = new SeededRng(1), used = new Set();
    for (let seed = 0; seed < 120; seed++) {
      const session = play(game, { seed, options: settings[seed % settings.length] });
      while (session.steps < 400) {
        const numbers = Array.from(game.observation.encode(session.view()));
        assert.equal(numbers.length, size);
        assert.ok(numbers.every((number) => Math.abs(number) <= 1), `${game.id}: ${numbers}`);
        if (session.outcome) break;
        const choices = Object.entries(legal(game, session));
        const [name, answer] = choices[rng.int("action", 0, choices.length - 1)];
        assert.equal(session.answer(answer), undefined);
        used.add(name);
        while (!session.outcome && session.ask.kind === "reaction") session.answer(500);
      }
    }
    assert.deepEqual(used, new Set(game.observation.actions));
  }
});

Deno.test("flappy's short cut gives what its view gives", () => {
  const { encode, encodeRun } = flappy.observation, rng = new SeededRng(2), player = simple();
  for (let seed = 0; seed < 40; seed++) {
    const options = flappy.options(FLAPPIES[seed % FLAPPIES.length]);
    const run = flappy.start(options, { rng: new SeededRng(seed), epochMs: 0 });
    for (let step = 0; step < 400 && !run.outcome; step++) {
      run.step(rng.int("stray", 0, 30) === 0 ? "flap" : player(run.view()));
      const numbers = new Float32Array(11);
      encodeRun(run, numbers, 1);
      assert.deepEqual([...numbers], [0, ...encode(run.view()), 0]);
    }
  }
});

Deno.test("flappy observes the bird and the two rolls ahead", () => {
  const { encode } = flappy.observation;
  const bird = { high: 5, pull: 2, fallIn: 100_000, lifts: 1, liftIn: 25_000, held: true };
  const view = { ...play(flappy).view(), ...bird, width: 50, height: 20 };
  const rolls = [{ column: 0, gap: 4 }, { column: 10, gap: 15 }, { column: 30, gap: 1 }];
  assert.deepEqual(near(encode({ ...view, rolls })), [-.75, .5, .5, .75, .2, .2, .5, .6, -.2]);
  assert.deepEqual(near(encode(view)).slice(5), [1, .25, 1, .25]);
});

Deno.test("FURY observes a board in the corner of the largest, and never a tank", () => {
  const { encode, answers } = fury.observation;
  const view = { ...play(fury).view(), board: ["X!~", "*~~", "XXX"], hits: 1, turnsLeft: 6 };
  const numbers = encode(view), set = (list) => list.flatMap((on, i) => on ? [i] : []);
  assert.deepEqual(set(numbers.slice(0, 200)), [2, 11, 12, 101]);
  assert.deepEqual(numbers.slice(200), [.2, .3, 0]);
  assert.deepEqual(answers(view).filter(Boolean), ["A3", "B2", "B3"]);
  assert.deepEqual(encode({ ...view, board: ["X!T", "*N~", "XXX"] }), numbers);
});

Deno.test("an action of Oregon's means the same in every menu, and buys a share", () => {
  const session = play(oregon, { seed: 1 });
  assert.deepEqual(legal(oregon, session), { begin: "no" });
  for (const answer of ["no", "hopeless"]) session.answer(answer);
  const prices = legal(oregon, session);
  assert.deepEqual([prices["spend 0%"], prices["spend 15%"], prices["spend 100%"]], [
    200,
    215,
    300,
  ]);
  for (const answer of [300, 20, 20, 50, 100]) session.answer(answer);
  assert.deepEqual(legal(oregon, session), { hunt: "1", travel: "2" });
  assert.deepEqual(
    near(oregon.observation.encode(session.view())),
    [0, 0, .04, .1, .1, .2, 1, .3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0],
  );
  session.answer("travel");
  assert.deepEqual(legal(oregon, session), { poorly: "1", moderately: "2" });
});

Deno.test("a seat of the duel observes its own tanks, and only its shots at the other's", () => {
  const { encode, actions, answers } = duel.observation;
  const session = play(duel, { seed: 1, options: { level: "easy" } });
  const ones = (seat, at) =>
    encode(session.view(seat)).slice(at, at + 100).flatMap((on, i) => on ? [i] : []);
  const open = () => answers(session.view(session.ask.seat), session.ask).filter(Boolean);
  assert.deepEqual([actions.length, open().length], [301, 41]);
  for (const answer of ["A1 across", "B1 down"]) session.answer(answer);
  while (session.ask.id === "place") session.answer("random");
  assert.ok([0, 1, 10, 20].every((cell) => ones(0, 0).includes(cell)));
  assert.deepEqual([ones(1, 200).length, open().length], [25, 25]);
  for (const _ of [0, 1]) session.answer("A1");
  assert.deepEqual([ones(0, 100), ones(1, 300), ones(0, 0).includes(0)], [[0], [0], false]);
  const before = [0, 100, 200, 300].map((at) => ones(0, at));
  session.answer("resign");
  assert.deepEqual([0, 100, 200, 300].map((at) => ones(0, at)), before, "the end reveals nothing");
  assert.equal(encode(session.view(1)).length, 406);
});
