import assert from "node:assert/strict";
import { duel, flappy, fury, oregon, play, runBot } from "reprise";
import { Environment } from "../../bench/env/environment.ts";
import { serveVector } from "../../bench/env/messages.ts";
import { Vector } from "../../bench/env/vector.ts";
import { builtInBots } from "../../games/core/bot.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { requireWellFormed } from "../../replays/formats/recording.ts";
import { reproduceCrash } from "../../replays/session/crash.ts";
import { requireVerified } from "../../replays/session/verify.ts";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { connectFour, SECOND_WINS } from "../seats.ts";
import { engineOf } from "../sessions.ts";

function open(game, { warn = assert.fail, ...setup } = {}) {
  const defaults = { game, options: {}, maxSteps: 100_000, reactionMs: 500 };
  const environment = new Environment({ ...defaults, ...setup }, warn);
  return (request) => environment.answer(JSON.stringify(request));
}

Deno.test("an episode is the game of its seed, and its rewards add up to the score", async () => {
  for (const [game, name] of [[flappy, "simple"], [fury, "best"], [oregon, "best"]]) {
    const bot = builtInBots(game).get(name),
      player = bot(),
      send = open(game, { reactionMs: 6000 });
    let reply = await send({ op: "reset", seed: 4 }), total = reply.score;
    assert.equal(reply.reward, 0);
    while (!reply.terminated) {
      assert.notEqual(reply.ask.kind, "reaction");
      reply = await send({ op: "step", input: player(reply.view, reply.ask) });
      total += reply.reward;
    }
    const session = play(game, { seed: 4 });
    const { ending, score } = await runBot(session, bot, { reactionMs: 6000 });
    assert.deepEqual(
      [reply.ending, reply.score, total, reply.steps, reply.ask, reply.truncated],
      [ending, score, score, session.steps, null, false],
    );
    assert.match((await send({ op: "step", input: "1" })).error, /no episode is running/);
  }
});

Deno.test("the step cap truncates an episode", async () => {
  const send = open(flappy, { maxSteps: 2 }), step = { op: "step", input: "wait" };
  await send({ op: "reset" });
  assert.equal((await send(step)).truncated, false);
  const { terminated, truncated, ending } = await send(step);
  assert.deepEqual([terminated, truncated, ending], [false, true, null]);
  assert.match((await send(step)).error, /no episode is running/);
});

Deno.test("a reset's options are laid over the command's, for that episode alone", async () => {
  const send = open(fury, { options: { level: "medium" } });
  assert.equal((await send({ op: "reset", options: { level: "hard" } })).view.level, "hard");
  assert.equal((await send({ op: "reset", seed: null, options: null })).view.level, "medium");
});

Deno.test("a bad request gets its reason, and the episode goes on", async () => {
  const send = open(fury);
  await send({ op: "reset", seed: 1 });
  for (
    const [request, message] of [
      [null, /"op" is "reset" or "step"/],
      [{ op: "step" }, /"input" must be/],
      [{ op: "step", input: "what?" }, /A shot is/],
      [{ op: "reset", seed: -1 }, /a seed is/],
      [{ op: "reset", options: "hard" }, /"options" must be/],
      [{ op: "reset", options: { levle: "hard" } }, /levle/],
    ]
  ) assert.match((await send(request)).error, message);
  const session = play(fury, { seed: 1 });
  session.answer("A1");
  assert.deepEqual((await send({ op: "step", input: "a1" })).view, session.view());
});

Deno.test("an unknown field is named once, with the known ones", async () => {
  const warnings = [], send = open(fury, { warn: (text) => warnings.push(text) });
  for (const _ of [1, 2]) assert.equal((await send({ op: "reset", sead: 1 })).steps, 0);
  assert.equal((await send({ op: "step", input: "A1", seed: 1 })).steps, 1);
  assert.deepEqual(warnings, [
    'The field "sead" is ignored: a reset has op, seed, options. Did you mean "seed"?',
    'The field "seed" is ignored: a step has op, input, note.',
  ]);
  for (let i = 0; i < 100; i++) await send({ op: "reset", [i]: 0 });
  assert.equal(warnings.length, 20);
});

Deno.test("a game that throws ends its episode with the reason, and the next one runs", async () => {
  const start = (...given) =>
    Object.assign(fury.start(...given), { step: () => assert.fail("oops") });
  const send = open({ ...fury, start });
  await send({ op: "reset" });
  assert.match((await send({ op: "step", input: "A1" })).error, /stopped at step 1: oops/);
  assert.match((await send({ op: "step", input: "A1" })).error, /no episode is running/);
  assert.equal((await send({ op: "reset" })).steps, 0);
});

Deno.test("env answers each line with one line, however it was saved", async () => {
  using box = new Sandbox();
  const stdin =
    '\uFEFF{"op": "reset", "seed": 1}\r\n\r\nreset\r\n {"op": "step", "input": "A1", "note": [NaN]}';
  const { stdout, stderr } = await box.ok(["env", "fury", "--set", "level=hard"], { stdin });
  const [reset, bad, step, ...rest] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([reset.view.level, step.steps, rest, stderr], ["hard", 1, [], ""]);
  assert.match(bad.error, /^the request: /);
  assert.throws(() => Deno.statSync(box.db), "nothing is stored");
});

Deno.test("a reply names its seed, and --record stores every episode that has a step", async () => {
  using box = new Sandbox();
  const wait = { op: "step", input: "wait" };
  const stdin = [{ op: "reset" }, wait, wait, { op: "reset" }, { op: "reset", seed: 5 }, wait]
    .map((request) => JSON.stringify(request)).join("\n");
  const flags = ["--record", "--db", "own.db", "--max-steps", 2];
  const { stdout } = await box.ok(["env", "flappy", ...flags], { stdin });
  const [{ seed }, , { session }] = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(
    box.sql("SELECT seed, steps, stopped, unranked FROM sessions ORDER BY key", box.path("own.db")),
    [
      { seed, steps: 2, stopped: "step_cap", unranked: "bot" },
      { seed: 5, steps: 1, stopped: null, unranked: "bot" },
    ],
  );
  assert.equal((await box.json(["replay", session, "--headless", "--db", "own.db"])).seed, seed);
});

/** The arrays of a reply, read by the table in docs/bots/training.md. */
function decode(bytes, count, size, actions, seats = 1) {
  let at = 0;
  const take = (Type, width = 1) =>
    Array.from(
      new Type(bytes.slice(at, at += count * width * Type.BYTES_PER_ELEMENT).buffer),
      Number,
    );
  const state = {
    seeds: take(BigInt64Array),
    scores: take(Float64Array, seats),
    rewards: take(Float32Array, seats),
    observations: take(Float32Array, seats * size),
    terminated: take(Uint8Array),
    truncated: take(Uint8Array),
    refused: take(Uint8Array),
    masks: take(Uint8Array, actions),
    ...seats > 1 && { turns: take(Uint8Array) },
  };
  assert.equal(at, bytes.length);
  return state;
}

function vectorOf(game, count, setup = {}) {
  const options = game.options({});
  const vector = new Vector({ game, options, maxSteps: 100_000, reactionMs: 500, ...setup }, count);
  const state = () => decode(vector.state, count, vector.size, vector.actions.length, vector.seats);
  return {
    vector,
    reset: (request = {}) => (vector.reset(request), state()),
    step: (...actions) => ({ ...vector.step(Uint16Array.from(actions)), ...state() }),
  };
}

Deno.test("each of many environments is the game of its seed, and is stored as played", () => {
  for (const game of [flappy, fury, oregon]) {
    const logs = [], { observation } = game, rng = new SeededRng(1);
    const { vector, reset, step } = vectorOf(game, 3, { store: (some) => logs.push(...some) });
    const row = (list, i) => list.slice(i * list.length / 3, (i + 1) * list.length / 3);
    let state = reset({ seeds: [7, 8, Number.MAX_SAFE_INTEGER] });
    assert.deepEqual(state.seeds, [7, 8, Number.MAX_SAFE_INTEGER]);
    const sessions = state.seeds.map((seed) => play(game, { seed })), finished = [];
    for (let turn = 0; turn < 300; turn++) {
      const actions = sessions.map((_, i) => {
        const legal = row(state.masks, i).flatMap((on, action) => on ? [action] : []);
        return legal[rng.int("action", 0, legal.length - 1)];
      });
      const before = state;
      state = step(...actions);
      sessions.forEach((session, i) => {
        if (session.outcome) {
          session = sessions[i] = play(game, { seed: state.seeds[i] });
          assert.equal(state.rewards[i], 0);
        } else {
          const answers = observation.answers?.(session.view(), session.ask) ?? observation.actions;
          assert.equal(session.answer(answers[actions[i]]), undefined);
          while (!session.outcome && session.ask.kind === "reaction") session.answer(500);
          assert.equal(state.rewards[i], engineOf(session).score - before.scores[i]);
        }
        assert.deepEqual(
          [
            state.seeds[i],
            state.scores[i],
            state.terminated[i],
            state.truncated[i],
            state.refused[i],
          ],
          [session.seed, engineOf(session).score, session.outcome ? 1 : 0, 0, 0],
        );
        const numbers = Float32Array.from(observation.encode(session.view()));
        assert.deepEqual(row(state.observations, i), [...numbers]);
        if (!session.outcome) return;
        finished.push(engineOf(session).log);
        assert.equal(state.ending.shift(), session.outcome.ending);
        assert.equal(state.session.shift(), logs[finished.length - 1].id);
      });
    }
    assert.ok(new Set(finished.map(({ seed }) => seed)).size === finished.length);
    assert.ok(finished.length > 6, game.id);
    vector.close();
    const running = sessions.filter(({ outcome, steps }) => !outcome && steps > 0);
    const played = (all) =>
      all.map(({ seed, inputs, draws, score }) => ({ seed, inputs, draws, score }))
        .sort((a, b) => a.seed - b.seed);
    assert.deepEqual(
      played(logs),
      played([...finished, ...running.map((one) => engineOf(one).log)]),
    );
  }
});

Deno.test("an illegal action changes nothing, but counts toward the step cap", () => {
  const { reset, step } = vectorOf(fury, 2, { maxSteps: 2 });
  const first = reset({ seeds: [1, 1] }), second = step(99, 0);
  assert.deepEqual([second.refused, second.truncated], [[1, 0], [0, 0]]);
  assert.deepEqual(second.observations.slice(0, 203), first.observations.slice(0, 203));
  const { refused, truncated, terminated, ending } = step(99, 1);
  assert.deepEqual([refused, truncated, terminated, ending], [[1, 0], [1, 1], [0, 0], [
    null,
    null,
  ]]);
  assert.deepEqual(step(99, 99).truncated, [0, 0]);
});

Deno.test("a reset may leave environments out, and its options hold until the next", () => {
  const { reset, step } = vectorOf(fury, 2, { maxSteps: 1 });
  const legal = ({ masks }) =>
    [0, 100].map((at) => masks.slice(at, at + 100).filter(Boolean).length);
  assert.throws(() => reset({ mask: [true, false] }), /no episode is running/);
  reset({ seeds: [1, 2] });
  const state = reset({ seeds: [3, 4], mask: [false, true], options: { level: "medium" } });
  assert.deepEqual([state.seeds, legal(state)], [[1, 4], [25, 49]]);
  for (
    const [request, message] of [
      [{ seeds: [1] }, /"seeds" must be a list of 2/],
      [{ seeds: [1, -1] }, /a seed is/],
      [{ options: { levle: 1 } }, /levle/],
      [{ options: "hard" }, /"options" must be/],
    ]
  ) assert.throws(() => reset(request), message);
  assert.throws(() => step(0, 100), /from 0 to 99, not 100/);
  assert.deepEqual(step(0, 0).seeds, [1, 4]);
  const next = step(0, 0);
  assert.deepEqual(legal(next), [25, 49]);
  reset({ seeds: [1, 4] });
  assert.deepEqual(reset().seeds, next.seeds, "a seed fixes those that follow it");
});

/** A game that asks each of `asks` in turn, and scores 5. */
function quiz(asks, observation) {
  return {
    id: "quiz",
    rules: 1,
    options: () => ({}),
    render: () => [],
    observation: { actions: ["up", "2"], encode: () => [0], ...observation },
    start() {
      let at = 0;
      return {
        get ask() {
          return { id: "q", prompt: "", ...asks[at] };
        },
        get outcome() {
          return at === asks.length ? { ending: "done", score: 5 } : undefined;
        },
        step: () => at++,
        view: () => at,
        checkpoint: () => ({}),
      };
    },
  };
}
const UP = { kind: "choice", choices: ["up"] };

Deno.test("without `answers`, the legal actions are those that the ask takes", () => {
  const { reset, step } = vectorOf(
    quiz([
      { kind: "reaction", limitMs: 900 },
      { kind: "choice", choices: ["upgrade", "2"] },
      { kind: "number", min: 1, max: 3 },
      { kind: "text", candidates: ["a"], parse: (text) => text === "up" ? text : { refused: "" } },
      { kind: "tick", micros: 1, idle: "up", keys: {} },
    ]),
    1,
  );
  const masks = [reset(), step(1), step(1), step(0), step(0)].map(({ masks }) => masks.join(""));
  assert.deepEqual(masks, ["01", "01", "10", "10", "11"]);
});

Deno.test("a game that is over before it asks ends at the first action, with its score", () => {
  const { reset, step } = vectorOf(quiz([{ kind: "reaction", limitMs: 900 }]), 1);
  assert.deepEqual(reset().terminated, [0]);
  const { terminated, rewards } = step(1);
  assert.deepEqual([terminated, rewards], [[1], [5]]);
});

Deno.test("a faulty observation is named, with the seed and the step", () => {
  for (
    const [observation, message] of [
      [{ actions: [] }, /actions must list 1 to 65536 strings/],
      [{ actions: [1, 2] }, /actions must list/],
      [{ encode: undefined }, /has no encode/],
      [{ encode: () => 1 }, /must give a list of numbers, not 1/],
      [{ encode: (at) => [0, 2 * at] }, /seed 9: quiz stopped at step 1: .* gave 2 at index 1$/],
      [{ encode: () => [NaN] }, /gave NaN at index 0/],
      [{ encode: (at) => at ? [0, 0] : [0] }, /always give 1 numbers, and gave 2/],
      [{ actions: ["down"] }, /no action of its observation is legal at the ask "q"/],
      [{ answers: () => ["up"] }, /must give a list of 2/],
      [{ answers: () => ["down", undefined] }, /gave "down", but: Answer up/],
    ]
  ) {
    assert.throws(() => {
      const { reset, step } = vectorOf(quiz([UP, UP], observation), 1);
      reset({ seeds: [9] });
      step(0);
    }, message);
  }
});

Deno.test("a game that throws gives up every episode, and keeps them, until a reset", () => {
  const logs = [], encode = (at) => at === 2 ? assert.fail("oops") : [0];
  const { reset, step } = vectorOf(quiz([UP, UP, UP], { encode }), 2, {
    store: (some) => logs.push(...some),
  });
  reset();
  step(0, 0);
  assert.throws(() => step(0, 0), /stopped at step 2: oops/);
  assert.deepEqual(logs.map(({ steps, error }) => [steps, error?.message]), [
    [2, "oops"],
    [1, undefined],
  ]);
  assert.throws(() => step(0, 0), /no episode is running/);
  reset();
  assert.deepEqual(step(0, 0).refused, [0, 0]);
});

Deno.test("a game of one's own is observed through its view alone", () => {
  const observation = { ...flappy.observation, encode: () => [0.5] };
  const { reset } = vectorOf({ ...flappy, id: "mine", observation }, 2);
  assert.deepEqual(reset().observations, [0.5, 0.5]);
});

/** A list is a step's actions, and anything else is JSON. */
function requests(...all) {
  return Uint8Array.from(all.flatMap((request) => {
    const steps = Array.isArray(request);
    const body = steps
      ? new Uint8Array(Uint16Array.from(request).buffer)
      : new TextEncoder().encode(JSON.stringify(request));
    const head = Uint32Array.from(steps ? [body.length, 0] : [0, body.length]);
    return [...new Uint8Array(head.buffer), ...body];
  }));
}

function* replies(bytes) {
  for (let at = 0; at < bytes.length;) {
    const [binary, json] = new Uint32Array(bytes.slice(at, at += 8).buffer);
    yield {
      binary: bytes.slice(at, at += binary),
      ...json && JSON.parse(new TextDecoder().decode(bytes.slice(at, at += json))),
    };
  }
}

Deno.test("messages may come and go in pieces, and a bad one changes nothing", () => {
  const input = [
    ...requests([0, 0], { op: "reset", seeds: [1, 2] }, { op: "jump" }, [0, 2], [1, 0]),
    ...requests({ op: "render" }, { op: "close" }, [0, 0]),
  ];
  const output = [];
  serveVector(vectorOf(flappy, 2).vector, {
    readSync: (into) => (into[0] = input.shift(), 1),
    writeSync: (bytes) => (output.push(...bytes.subarray(0, 7)), Math.min(7, bytes.length)),
  });
  const [early, , unknown, wild, stepped, { frames }, ...rest] = replies(Uint8Array.from(output));
  assert.match(early.error, /no episode is running/);
  assert.match(unknown.error, /"op" is "reset", "render" or "close"/);
  assert.match(wild.error, /from 0 to 1, not 2/);
  assert.deepEqual(decode(stepped.binary, 2, 9, 2).seeds, [1, 2]);
  assert.match(frames[1], /0\.1s.*Score 0\n/);
  assert.deepEqual(rest, [{ binary: new Uint8Array() }]);
});

Deno.test("env --envs greets, keeps a game's logging apart, and records to the end", async () => {
  using box = new Sandbox();
  box.write(
    "loud.ts",
    `import { fury } from "reprise";
    console.log("loaded");
    export default { ...fury, id: "loud", start: (...all) => (console.log("go"), fury.start(...all)) };`,
  );
  const child = box.spawn([...REPRISE, "env", "loud.ts", "--envs", "2", "--record"]);
  await new Blob([requests({ op: "reset", seeds: [3, 4] }, [0, 1])]).stream().pipeTo(child.stdin);
  const { code, stdout, stderr } = await within(child.output(), "reprise to exit"),
    end = stdout.indexOf(10) + 1;
  assert.match(new TextDecoder().decode(stderr), /^loaded\n(go\n)+$/);
  const { actions, ...greeting } = JSON.parse(new TextDecoder().decode(stdout.slice(0, end)));
  assert.deepEqual([code, greeting, actions[11]], [0, { game: "loud", envs: 2, size: 203 }, "B2"]);
  assert.equal([...replies(stdout.slice(end))].length, 2);
  assert.deepEqual(box.sql("SELECT seed, input FROM sessions JOIN inputs ON session = key"), [
    { seed: 3, input: "A1" },
    { seed: 4, input: "A2" },
  ]);
});

Deno.test("env says why it cannot serve a game, or read a request", async () => {
  using box = new Sandbox();
  box.write(
    "bare.ts",
    `import { fury } from "reprise";
    export default { ...fury, id: "bare", observation: undefined };`,
  );
  await Promise.all([
    box.fails(2, /fury takes --player once, not 2/, ["env", "fury", "--player=a", "--player=b"]),
    box.fails(2, /{"error":"bare declares no observation/, [
      "env",
      "bare.ts",
      "--envs",
      2,
      "--json",
    ]),
    box.fails(2, /two lengths and then 4 bytes/, ["env", "fury", "--envs", 2], {
      stdin: '{"op": "reset"}\n',
    }),
  ]);
});

/** Returns a `store` for a setup, and the logs that it has been given. */
function recording() {
  const logs = [];
  return { logs, store: (some) => logs.push(...some.map((log) => (requireWellFormed(log), log))) };
}

const withoutTimes = ({ notes }) => notes?.map(([step, { thinkMs: _, ...rest }]) => [step, rest]);

Deno.test("in a match, each reply is for the seat to move, and the last has every score", async () => {
  const { logs, store } = recording(), game = { ...duel, instructions: "Sink them." };
  const send = open(game, { store, text: true, players: ["new", "old"] });
  const session = play(duel, { seed: 3 }), instructed = [];
  let reply = await send({ op: "reset", seed: 3 });
  while (!reply.terminated) {
    const { seat, ask, view, screen, instructions, scores, reward, views } = reply;
    assert.deepEqual([seat, view], [session.ask.seat, session.view(seat)]);
    assert.deepEqual([scores, reward, views], [null, 0, undefined]);
    assert.match(screen, /Yours/);
    assert.ok(!screen.includes("\x1b"));
    if (instructions) instructed.push(seat);
    session.answer(ask.candidates.at(-1));
    reply = await send({ op: "step", input: ask.candidates.at(-1), note: `by ${seat}` });
  }
  const { scores } = session.outcome;
  assert.deepEqual([reply.scores, reply.reward, instructed], [scores, scores[reply.seat], [0, 1]]);
  assert.deepEqual(reply.views, [session.view(0), session.view(1)]);
  const [{ id, seats, notes }] = logs;
  assert.deepEqual([id, seats.map(({ player }) => player)], [reply.session, ["new", "old"]]);
  assert.equal(notes.filter(([, { seat, note }]) => note === `by ${seat}`).length, reply.steps);
});

Deno.test("many matches give each seat its own observation, and its score at the end", () => {
  const { reset, step } = vectorOf(duel, 2);
  reset({ seeds: [1, 1] });
  // The two games differ only in where seat 0 hides a tank.
  const { observations, turns } = step(100, 101);
  const [first, firstOther, second, secondOther] = [0, 1, 2, 3].map((row) =>
    observations.slice(row * 406, row * 406 + 406)
  );
  assert.notDeepEqual(first, second);
  assert.deepEqual([firstOther, turns], [secondOther, [0, 0]]);
  assert.deepEqual(step(300, 100).turns, [1, 0]);

  const { logs, store } = recording(), four = vectorOf(connectFour, 1, { store });
  four.reset();
  const states = [...SECOND_WINS].map((column) => four.step(column - 1)), last = states.pop();
  assert.ok(states.every(({ rewards, turns }, i) => !rewards.some(Boolean) && turns[0] !== i % 2));
  assert.deepEqual([last.rewards, last.scores, logs[0].scores], [[0, 1], [0, 1], [0, 1]]);
  assert.deepEqual(four.step(0).rewards, [0, 0]);
});

Deno.test("an episode keeps notes, refused answers and times, and none if it had none", async () => {
  const { logs, store } = recording(), send = open(fury, { store });
  const step = (input, note) => send({ op: "step", input, note });
  await send({ op: "reset", seed: 1 });
  await step("A1");
  await send({ op: "reset", seed: 1 });
  const { error } = await step("what?", "first try");
  await step("A1");
  await step("A2", { why: "x".repeat(70_000) });
  await step("A3");
  await step("what?", "lost");
  await send({ op: "reset" });
  const refused = [{ answer: "what?", reason: error }];
  assert.equal(logs[0].notes, undefined);
  assert.deepEqual(withoutTimes(logs[1]), [
    [1, { note: "first try", refused }],
    [2, { note: `{"why":"${"x".repeat(65_528)}`, cut: true }],
    [3, {}],
    [4, { note: "lost", refused }],
  ]);
  assert.ok(logs[1].notes.every(([, { thinkMs }]) => thinkMs >= 0));
  assert.deepEqual([logs[1].stopped, logs[1].error.input], ["bot_illegal", "what?"]);
});

Deno.test("a match that is given up verifies, and is forfeited after a refused answer", async () => {
  const { logs, store } = recording(), send = open(duel, { store });
  for (const input of ["A1 down", "nowhere"]) {
    await send({ op: "reset" });
    await send({ op: "step", input, note: "here" });
  }
  await send({ op: "reset" });
  const { vector, reset } = vectorOf(duel, 1, { store, maxSteps: 1 });
  for (const notes of [undefined, ["too soon"]]) reset(), vector.step(Uint16Array.of(0), notes);
  for (const log of logs) requireVerified(duel, log);
  assert.deepEqual(logs.map(({ stopped, scores }) => [stopped, scores]), [
    [null, undefined],
    ["bot_illegal", [0, 1]],
    ["step_cap", undefined],
    ["bot_illegal", [0, 1]],
  ]);
});

Deno.test("many environments keep notes, and the illegal actions of those that send any", () => {
  const { logs, store } = recording(), { vector, reset } = vectorOf(fury, 2, { store });
  reset({ seeds: [1, 1] });
  assert.throws(() => vector.step(Uint16Array.of(0, 0), ["one"]), /"notes" must be a list of 2/);
  vector.step(Uint16Array.of(99, 99), [{ p: 0.5 }, null]);
  vector.step(Uint16Array.of(0, 0));
  vector.close();
  const refused = [{ answer: "J10", reason: "That action is not legal now." }];
  assert.deepEqual(logs.map(withoutTimes), [[[1, { note: { p: 0.5 }, refused }]], undefined]);
});

/** A quiz that throws in `start` on the options `{ bad: true }`, or else in `method` at step 2. */
function crashing(method) {
  const game = quiz([UP, UP, UP]);
  return {
    ...game,
    options: (given) => given,
    start({ bad }) {
      if (bad) throw new Error("oops");
      const run = game.start(), { view, [method]: original } = run;
      const at = method === "step" ? 1 : 2;
      return Object.assign(run, {
        [method]: () => view() === at ? assert.fail("oops") : original(),
      });
    },
  };
}

Deno.test("a crash is stored with its fatal answer and error, singly or among many", async () => {
  for (
    const [method, bad, where] of [
      ["step", true, { source: "start", step: 0, input: null }],
      ["step", false, { source: "step", step: 2, input: "up" }],
      ["view", false, { source: "render", step: 2, input: null }],
    ]
  ) {
    const { logs, store } = recording(), game = crashing(method), send = open(game, { store });
    let reply = await send({ op: "reset", options: { bad } });
    while (!reply.error) reply = await send({ op: "step", input: "up" });
    assert.equal(reply.session, logs[0].id);
    const { reset, step } = vectorOf(game, 1, { store });
    assert.throws(
      () => (reset({ options: { bad } }), step(0), step(0)),
      ({ message }) => message.includes("oops") && message.endsWith(logs[1].id),
    );
    assert.equal(logs.length, 2);
    for (const log of logs) {
      const { source, step, input, message } = log.error;
      assert.deepEqual([{ source, step, input }, log.stopped], [where, "game_threw"]);
      assert.match(message, /oops/);
      requireVerified(game, log);
      assert.match(reproduceCrash(game, log).message, /oops/);
    }
  }
});

Deno.test("a slow agent's steps are stored before their replies, and survive a kill", async () => {
  using box = new Sandbox();
  const lines = (request) => new TextEncoder().encode(`${JSON.stringify(request)}\n`);
  const long = "y".repeat(200_000);
  for (
    const [flags, ...messages] of [
      [[], lines({ op: "reset", seed: 1 }), lines({ op: "step", input: "A1", note: long })],
      [["--envs=1"], new Uint8Array(), requests({ op: "reset", seeds: [2] }), requests([1])],
    ]
  ) {
    const child = box.spawn([...REPRISE, "env", "fury", "--record", "--player=Slow", ...flags]);
    const input = child.stdin.getWriter(), output = child.stdout.getReader();
    for (const message of messages) {
      await new Promise((resolve) => setTimeout(resolve, 100));
      await input.write(message);
      await within(output.read(), "a reply");
    }
    child.kill("SIGKILL");
    await Promise.all([child.status, input.abort(), output.cancel(), child.stderr.cancel()]);
  }
  const sql = `SELECT player, input, cut, think_ms >= 50 slow FROM sessions
    JOIN inputs ON inputs.session = key LEFT JOIN step_notes ON step_notes.session = key ORDER BY seed`;
  assert.deepEqual(box.sql(sql), [
    { player: "Slow", input: "A1", cut: 1, slow: 1 },
    { player: "Slow", input: "A2", cut: null, slow: null },
  ]);
});
