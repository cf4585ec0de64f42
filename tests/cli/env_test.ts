import assert from "node:assert/strict";
import { flappy, fury, oregon, play, runBot } from "reprise";
import { Environment } from "../../bench/env/environment.ts";
import { serveVector } from "../../bench/env/messages.ts";
import { Vector } from "../../bench/env/vector.ts";
import { builtInBots } from "../../games/core/bot.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { engineOf } from "../sessions.ts";

function open(
  game,
  { options = {}, maxSteps = 100_000, reactionMs = 500, warn = assert.fail } = {},
) {
  const environment = new Environment({ game, options, maxSteps, reactionMs }, warn);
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
    'The field "seed" is ignored: a step has op, input.',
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
  const stdin = '\uFEFF{"op": "reset", "seed": 1}\r\n\r\nreset\r\n {"op": "step", "input": "A1"}';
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

/** The arrays of a reply, read by the table in docs/training.md. */
function decode(bytes, count, size, actions) {
  let at = 0;
  const take = (Type, width = 1) =>
    Array.from(
      new Type(bytes.slice(at, at += count * width * Type.BYTES_PER_ELEMENT).buffer),
      Number,
    );
  const state = {
    seeds: take(BigInt64Array),
    scores: take(Float64Array),
    rewards: take(Float32Array),
    observations: take(Float32Array, size),
    terminated: take(Uint8Array),
    truncated: take(Uint8Array),
    refused: take(Uint8Array),
    masks: take(Uint8Array, actions),
  };
  assert.equal(at, bytes.length);
  return state;
}

function vectorOf(game, count, setup = {}) {
  const options = game.options({});
  const vector = new Vector({ game, options, maxSteps: 100_000, reactionMs: 500, ...setup }, count);
  const state = () => decode(vector.state, count, vector.size, vector.actions.length);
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
  assert.deepEqual(logs.map(({ steps }) => steps), [2, 1]);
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
    box.fails(2, /duel has 2 seats, and env trains games for one/, ["env", "duel"]),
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
