import assert from "node:assert/strict";
import { flappy, play } from "reprise";
import { Sandbox } from "../sandbox.ts";
import { resultsOf, STEP_BY_STEP } from "./jobs.ts";

/** Plays a bot file with and without `many`, which must agree. */
async function bothWays(code, count, more = {}, game = "flappy", others = []) {
  using box = new Sandbox();
  const [many, one] = await Promise.all(["export const many = 8;", ""].map((line, i) => {
    const bot = box.path(box.write(`bot${i}.js`, `${line}\n${code}`));
    return resultsOf(game, [bot, ...others], count, { ...STEP_BY_STEP, ...more });
  }));
  assert.deepEqual(many, one);
  return many;
}

/** Runs `fault` in the 5th answer of about one game in six. */
const faulty = (fault) =>
  `export default (rng) => {
    const fails = rng.int("fails", 0, 5) === 0;
    let step = 0;
    return async (_, { candidates }) => {
      if (fails && ++step === 5) { ${fault} }
      return candidates?.[rng.int("pick", 0, candidates.length - 1)] ?? (Math.random() < 0.1 ? "flap" : "wait");
    };
  };`;

/** A command that replies to its first line with `wish`, and to each later one with `reply`. */
function command(box, wish, reply) {
  const script = `read -r line; echo '{"many": ${wish}}'
    while read -r line; do printf '%s\\n' "$line" >> '${box.path("seen")}'; echo '${reply}'; done`;
  return `sh ${box.path(box.write("bot.sh", script))}`;
}

for (
  const [fault, ending] of [
    ["throw new Error('no')", "bot_threw"],
    ["return 'swim'", "bot_illegal"],
    ["Deno.exit(3)", "bot_exited"],
  ]
) {
  Deno.test(`among many games, ${ending} forfeits only the game that caused it`, async () => {
    const results = await bothWays(faulty(fault), 14, { maxSteps: 40 });
    const forfeits = results.filter(({ failure }) => failure);
    assert.ok(forfeits.length > 0 && forfeits.length < 7);
    for (const result of forfeits) assert.deepEqual([result.ending, result.steps], [ending, 4]);
  });
}

Deno.test("a tournament is the same with many games a message", async () => {
  const lineups = [[0, 1], [1, 0]];
  const results = await bothWays(faulty("Deno.exit(3)"), 8, { lineups }, "duel", ["random"]);
  const endings = new Set(results.map(({ ending }) => ending));
  assert.ok(endings.has("bot_exited") && endings.has("won"));
});

Deno.test("a bot that is too slow for many games at once loses none by it", async () => {
  const slow = `let open = 0;
    export default () => {
      let step = 0;
      open++;
      return () => { if (++step === 2) { while (open > 1); open--; } return "wait"; };
    };`;
  const results = await bothWays(slow, 4, { maxSteps: 2, timeoutMs: 1000 });
  assert.deepEqual(results.map(({ ending }) => ending), Array(4).fill("step_cap"));
});

Deno.test("a bot gains no second try by ending its process", async () => {
  using box = new Sandbox();
  const code = `export const many = 4;
    let open = 0;
    export default () => {
      let step = 0;
      open++;
      return () => {
        if (++step < 3) return open > 1 ? "flap" : "wait";
        if (open-- > 1) Deno.exit(1);
        return "wait";
      };
    };`;
  const bot = box.path(box.write("bot.js", code));
  const results = await resultsOf("flappy", [bot], 3, { ...STEP_BY_STEP, maxSteps: 3 });
  assert.deepEqual(results.map(({ ending }) => ending), ["step_cap", "bot_exited", "bot_exited"]);
});

Deno.test("a command is sent a list for each field that it names", async () => {
  using box = new Sandbox();
  const wish =
    `{"games": 2, "fields": ["view.high", "view.rolls.9.gap", "ask.keys", "view.constructor"]}`;
  await resultsOf("flappy", [command(box, wish, '{"inputs": ["wait"]}')], 3, { maxSteps: 2 });
  const [first, second, both] = box.read("seen").trim().split("\n").map((line) => JSON.parse(line));
  const values = [[15], [null], [play(flappy).ask.keys], [null]];
  assert.deepEqual(second, { game: "flappy", slots: [0], botSeeds: [null], values });
  assert.ok(Number.isInteger(first.botSeeds[0]));
  assert.deepEqual([both.slots, both.values[0]], [[0, 1], [15, 15]]);
});

Deno.test("a wrong wish or reply is explained", async () => {
  using box = new Sandbox();
  for (
    const [wish, reply, message] of [
      ["64", "", /with 64, not "games" from 1 to 1024/],
      ['{"games": 2000}', "", /not "games" from 1 to 1024/],
      ['{"games": 2, "feilds": []}', "", /"feilds", not "games" or "fields"/],
      ['{"games": 2, "fields": ["high"]}', "", /"high", not a list of fields such as "view.score"/],
      ['{"games": 2, "fields": null}', "", /null, not a list of fields/],
      ['{"games": 2}', '{"inputs": []}', /gave the inputs \[\], not a list of 1/],
      ['{"games": 2}', '{"input": "wait"}', /not a line such as {"inputs": \["wait"\]}/],
      ['{"games": 2}', '{"inputs": [null]}', /An answer is a string or a number/],
      ['{"games": 2}', '{"error": "no model"}', /threw: no model/],
    ]
  ) {
    const [{ failure }] = await resultsOf("flappy", [command(box, wish, reply)], 1);
    assert.match(failure.message, message);
  }
});
