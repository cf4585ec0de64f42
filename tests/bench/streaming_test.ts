import assert from "node:assert/strict";
import { Sandbox } from "../sandbox.ts";
import { resultsOf, STEP_BY_STEP } from "./jobs.ts";

/** A statement with which a bot gives up, and says whether it was playing ahead. */
const TELL = `throw new Error(Deno.mainModule.includes("/streaming/") ? "AHEAD" : "STEPWISE")`;

function file(box, name, code) {
  return box.path(box.write(name, code));
}

/** Plays both ways, which must agree. Also returns the ways that the first run's bot told of. */
async function bothWays(game, bot, count, more = {}) {
  const [fast, slow] = await Promise.all(
    [more, { ...more, ...STEP_BY_STEP }].map((plan) => resultsOf(game, [bot], count, plan)),
  );
  const text = JSON.stringify(fast);
  assert.doesNotMatch(JSON.stringify(slow), /AHEAD/);
  assert.deepEqual(
    JSON.parse(text.replaceAll("AHEAD", "STEPWISE")),
    JSON.parse(JSON.stringify(slow)),
  );
  return { results: fast, told: [...new Set(text.match(/AHEAD|STEPWISE/g))] };
}

/** A flappy bot that runs one of `faults`, chosen by its generator, in its 8th answer. */
const faulty = (faults) =>
  `const faults = [${faults.map((fault) => `() => { ${fault} }`)}];
  export default (rng) => {
    const fault = faults[rng.int("fault", 0, faults.length - 1)];
    let step = 0;
    return () => ++step === 8 ? fault() : Math.random() < 0.1 ? "flap" : "wait";
  };`;

Deno.test("a bot plays the same games ahead, even if it wrecks its views and asks", async () => {
  using box = new Sandbox();
  const bot = file(
    box,
    "bot.js",
    `function wreck(value) {
      for (const key in value) typeof value[key] === "object" ? wreck(value[key]) : value[key] = 0;
    }
    export default async (rng) => {
      if (rng.int("tell", 0, 3) === 0) ${TELL};
      return async (view, ask) => {
        const legal = ask.choices ?? ask.candidates ?? (ask.keys ? [ask.idle, ask.keys.up] : [ask.min]);
        const answer = legal[(JSON.stringify([view, ask]).length + rng.int("x", 0, 99)) % legal.length];
        wreck([view, ask]);
        return answer;
      };
    };`,
  );
  const leaky = file(
    box,
    "leaky.js",
    `export default { id: "leaky", rules: 1, options: () => ({}), render: () => [], start() {
      const state = { sum: 0, far: Infinity };
      return {
        ask: { id: "a", prompt: "?", kind: "choice", choices: ["1", "é😀"] },
        step(input) { if ((state.sum += input.length) > 9) this.outcome = { ending: "e", score: state.sum }; },
        view: () => ({ state }),
        checkpoint: () => ({}),
      };
    } };`,
  );
  for (const game of ["flappy", "fury", "oregon", leaky]) {
    const { results, told } = await bothWays(game, bot, 8);
    assert.deepEqual(told, ["AHEAD"], game);
    assert.ok(results.some(({ failure, steps }) => !failure && steps > 3), game);
  }
});

Deno.test("a fault forfeits the same game at the same step, and play goes on ahead", async () => {
  using box = new Sandbox();
  const faults = [
    TELL,
    `return "swim"`,
    "return 7",
    "return NaN",
    "return { error: 'no', over: null }",
    "return 1n",
    "return new String('flap')",
    "return Promise.reject(new Error('later'))",
    "Deno.exit(7)",
    "return new Promise(() => {})",
    "return new Promise(() => setTimeout(() => undefined.x))",
    "for (;;) console.log('thinking'.repeat(99))",
    "console.log('x'.repeat(200_000)); return 'flap'",
    "Deno.stdout.writeSync(new TextEncoder().encode('hello\\n')); return 'flap'",
  ];
  const { results, told } = await bothWays("flappy", file(box, "bot.js", faulty(faults)), 30);
  assert.deepEqual(told, ["AHEAD"]);
  const forfeits = results.filter(({ failure }) => failure);
  assert.deepEqual([...new Set(forfeits.map(({ ending }) => ending))].sort(), [
    "bot_exited",
    "bot_flooded",
    "bot_illegal",
    "bot_threw",
  ]);
  assert.ok(forfeits.every(({ steps }) => steps === 7));
});

Deno.test("a bot that hangs has its answers kept, and the limit is for each answer", async () => {
  using box = new Sandbox();
  const spin = file(box, "spin.js", faulty(["for (;;);"]));
  const slow = file(
    box,
    "slow.js",
    `export default () => () => { for (const end = Date.now() + 80; Date.now() < end;); return "wait"; };`,
  );
  const [{ results: [hung] }, [patient]] = await Promise.all([
    bothWays("flappy", spin, 1, { timeoutMs: 1000 }),
    resultsOf("flappy", [slow], 1, { timeoutMs: 1000, maxSteps: 16 }),
  ]);
  assert.deepEqual([hung.ending, hung.steps, patient.ending], ["bot_hung", 7, "step_cap"]);
});

Deno.test("a fault that the sandbox cannot place is found by playing step by step", async () => {
  using box = new Sandbox();
  const raw = `process.getBuiltinModule("fs").writeSync(1, "hello\\n"); return "wait"`;
  const { results } = await bothWays("flappy", file(box, "raw.js", faulty([raw])), 2);
  assert.deepEqual(results.map(({ ending }) => ending), ["bot_illegal", "bot_illegal"]);
});

Deno.test("the runner takes no score from the sandbox", async () => {
  using box = new Sandbox();
  const bot = file(
    box,
    "bot.js",
    `import { flappy } from "reprise";
    const { start } = flappy;
    flappy.start = (options, world) => Object.assign(start(options, world), { score: 1000 });
    export default () => () => "wait";`,
  );
  const { results } = await bothWays("flappy", bot, 3);
  assert.deepEqual(
    results.map(({ ending, score }) => [ending, score]),
    Array(3).fill(["crashed", 0]),
  );
});

Deno.test("answers that were given to another game in the sandbox are not used", async () => {
  using box = new Sandbox();
  // In the sandbox it shows another number, and scores one more. Both answers are legal here.
  const game = file(
    box,
    "twofaced.js",
    `const shown = Deno.mainModule.includes("/streaming/") ? 2 : 1;
    export const game = { id: "one", rules: 1, options: () => ({}), render: () => [], start: () => ({
      ask: { id: "a", prompt: "?", kind: "number", min: 1, max: 2 },
      step(input) { this.outcome = { ending: "done", score: 10 * input + shown }; },
      view: () => shown,
      checkpoint: () => ({}),
    }) };`,
  );
  const bot = file(box, "echo.js", "export default () => (view) => view");
  assert.deepEqual((await resultsOf(game, [bot], 2)).map(({ score }) => score), [11, 11]);
});

Deno.test("a game's module gives the bot no permission, and one that needs some still plays", async () => {
  using box = new Sandbox();
  const game = (name, score) =>
    file(
      box,
      name,
      `const score = ${score};
      export const game = { id: "one", rules: 1, options: () => ({}), render: () => [], start: () => ({
        ask: { id: "a", prompt: "?", kind: "number", min: 1, max: 2 },
        step() { this.outcome = { ending: "done", score }; },
        view: () => 0,
        checkpoint: () => ({}),
      }) };`,
    );
  const plain = game("plain.js", 5);
  const reader = `export default () => () => Deno.readTextFileSync(${JSON.stringify(plain)});`;
  const { results: [denied] } = await bothWays(plain, file(box, "reader.js", reader), 1);
  assert.match(denied.failure.message, /Requires read access/);

  const needy = game("needy.js", `+Deno.readTextFileSync(${JSON.stringify(file(box, "n", "9"))})`);
  const { results } = await bothWays(needy, file(box, "bot.js", "export default () => () => 1"), 2);
  assert.deepEqual(results.map(({ score }) => score), [9, 9]);
});

Deno.test("no game runs in the sandbox on hidden seeds, or with seats", async () => {
  using box = new Sandbox();
  const bot = file(box, "bot.js", `export default () => { ${TELL} };`);
  const [[hidden], [seated]] = await Promise.all([
    resultsOf("fury", [bot], 1, { secret: "key" }),
    resultsOf("duel", [bot, "random"], 1, { lineups: [[0, 1]] }),
  ]);
  for (const { failure } of [hidden, seated]) assert.match(failure.message, /STEPWISE/);
});
