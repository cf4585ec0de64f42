import assert from "node:assert/strict";
import { flappy, fury, oregon, play, runBot } from "reprise";
import { readBotSpec } from "../../bench/bots/spec.ts";
import { words } from "../../docs/examples/words.ts";
import { builtInBots } from "../../games/core/bot.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { Sandbox } from "../sandbox.ts";
import { botSession, engineOf } from "../sessions.ts";
import { Terminal, terminalTest } from "../terminal.ts";

const GAMES = [flappy, fury, oregon, words];
const random = builtInBots(words).get("random");

async function logOf(game, seed, bot, limits) {
  const session = play(game, { seed });
  await runBot(session, bot, limits);
  const { inputs, draws, checkpoints, ending, score } = engineOf(session).log;
  return { inputs, draws, checkpoints, ending, score };
}

function wreck(value) {
  for (const key in value) {
    if (typeof value[key] === "object") wreck(value[key]);
    value[key] = 0;
  }
}

Deno.test("the random bot finishes any game", async () => {
  for (const game of GAMES) {
    for (let seed = 1; seed <= 20; seed++) {
      assert.ok((await botSession(game, "random", seed, 10_000)).outcome, `${game.id} ${seed}`);
    }
  }
});

Deno.test("a bot's generator follows from the seed, and is not the game's", async () => {
  const drawn = async (seed) => {
    let value;
    const bot = (rng) => (value = rng.int("row", 0, 1e9), () => "A1");
    await logOf(fury, seed, bot, { maxSteps: 1 });
    return value;
  };
  assert.equal(await drawn(1), await drawn(1));
  assert.notEqual(await drawn(1), await drawn(2));
  assert.notEqual(await drawn(1), new SeededRng(1).int("row", 0, 1e9));
});

Deno.test("a bot's own draws move none of the game's", async () => {
  const greedy = (rng) => (view, ask) => {
    for (const label of ["row", "column", "direction", "gap", "secret"]) rng.int(label, 0, 9);
    return random(rng)(view, ask);
  };
  for (const game of GAMES) {
    assert.deepEqual(await logOf(game, 5, greedy), await logOf(game, 5, random));
  }
});

Deno.test("an async bot that wrecks every view and ask plays the same game", async () => {
  const vandal = (rng) => async (view, ask) => {
    const answer = await random(rng)(view, ask);
    wreck([view, ask]);
    return answer;
  };
  for (const game of GAMES) {
    assert.deepEqual(await logOf(game, 5, vandal), await logOf(game, 5, random));
  }
});

Deno.test("a bot gets plain data, and the same on any board until it shoots", async () => {
  const seen = [];
  for (let seed = 1; seed <= 20; seed++) {
    await logOf(fury, seed, () => (...given) => (seen.push(given), "A1"), { maxSteps: 1 });
  }
  assert.equal(seen.length, 20);
  for (const given of seen) assert.deepEqual(given, JSON.parse(JSON.stringify(seen[0])));
});

Deno.test("the runner answers reaction asks, and the bot never sees one", async () => {
  const kinds = new Set(), best = builtInBots(oregon).get("best");
  const bot = (rng) => (view, ask) => (kinds.add(ask.kind), best(rng)(view, ask));
  const { inputs } = await logOf(oregon, 1, bot, { reactionMs: 777 });
  assert.ok(inputs.some(([, input]) => input === "777"));
  assert.deepEqual([...kinds].sort(), ["choice", "number"]);
});

Deno.test("runBot rejects when the bot throws or answers illegally, and keeps the game", async () => {
  for (
    const [player, message] of [
      [() => assert.fail("oops"), /the bot threw: oops/],
      [() => Promise.reject(new Error("later")), /the bot threw: later/],
      [() => "swim", /the bot answered "swim" at step 1/],
      [() => undefined, /a string or a number/],
    ]
  ) {
    const session = play(flappy);
    await assert.rejects(runBot(session, () => player), message);
    assert.equal(session.answer("flap"), undefined);
    assert.equal(session.steps, 1);
  }
});

Deno.test("--bot takes a built-in name in any case, and explains a wrong one", () => {
  assert.deepEqual(readBotSpec(fury, " Best "), { name: "best", player: "best" });
  assert.throws(() => readBotSpec(fury, "bset"), /built-in bots \(random, search, best\)/);
  assert.throws(() => readBotSpec(words, "best"), /built-in bots \(random\)/);
  assert.throws(() => readBotSpec(fury, "missing.ts"), /no bot file missing\.ts/);
});

Deno.test("a bot file plays the game that it plays in the library, and may log", async () => {
  using box = new Sandbox();
  const bot = (rng) => async (_view, { candidates }) =>
    await candidates[rng.int("shot", 0, candidates.length - 1)];
  box.write("my bot.js", `console.log("ready"); export default ${bot}`);
  const { stdout, stderr } = await box.ok(["fury", "--bot", "my bot.js", "--seed", 9, "--json"]);
  const { inputs, score } = await logOf(fury, 9, bot);
  assert.equal(JSON.parse(stdout).score, score);
  assert.deepEqual(
    box.sql("SELECT input FROM inputs ORDER BY step").map(({ input }) => input),
    inputs.map(([, input]) => input),
  );
  assert.deepEqual(box.sql("SELECT player, origin FROM sessions"), [
    { player: "my bot.js", origin: "bot" },
  ]);
  assert.match(stderr, /^ready$/m);
});

Deno.test("a command is sent the view and the ask, and never the seed", async () => {
  using box = new Sandbox();
  box.write(
    "spy.sh",
    `env > seen.env
    while read -r line; do printf '%s\\n' "$line" >> seen; printf '{"input": "A1"}\\r\\n\\r\\n'; done`,
  );
  const seed = 123456789;
  const { bots } = await box.json(["eval", "fury", "--bot", "sh spy.sh", "--seeds", seed]);
  assert.deepEqual(bots[0].endings, { out_of_turns: 1 });
  const requests = box.read("seen").trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(Object.keys(requests[0]), ["game", "first", "botSeed", "view", "ask"]);
  assert.deepEqual(requests[0].view, play(fury, { seed }).view());
  assert.deepEqual(requests.map(({ first }) => first), requests.map((_, i) => i === 0));
  assert.ok(!(box.read("seen") + box.read("seen.env")).includes(seed));
});

terminalTest("flappy's best bot can be watched", async (box) => {
  const args = ["flappy", "--bot", "best", "--seed", 1, "--max-steps", 20];
  await using terminal = new Terminal(box, args);
  assert.match(await terminal.ends(), /Unfinished after 20 steps/);
  assert.ok(terminal.output.includes("\x1b[?1049h"), "it was drawn on the other screen");
});
