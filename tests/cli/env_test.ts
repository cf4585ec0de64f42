import assert from "node:assert/strict";
import { flappy, fury, oregon, play, runBot } from "reprise";
import { Environment } from "../../bench/env/environment.ts";
import { builtInBots } from "../../games/bot.ts";
import { Sandbox } from "../sandbox.ts";

function open(
  game,
  { options = {}, maxSteps = 100_000, reactionMs = 500, warn = assert.fail } = {},
) {
  const environment = new Environment(game, options, maxSteps, reactionMs, warn);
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
