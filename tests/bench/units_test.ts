import assert from "node:assert/strict";
import { readBotSpec } from "../../bench/bots/spec.ts";
import { playBatch, playUnits } from "../../bench/eval/batch.ts";
import { blockSize, unitsOf } from "../../bench/eval/units.ts";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { botRng, drawBotSeed } from "../../replays/play/bot.ts";
import { Sandbox } from "../sandbox.ts";
import { resultsOf } from "./jobs.ts";

const signal = () => AbortSignal.timeout(60_000);

function planOf(game, bots: string[], more) {
  return {
    game: game.id,
    options: game.options({}),
    bots: bots.map((bot) => readBotSpec(game, bot, ["read", "write"])),
    first: 1,
    maxSteps: 4,
    reactionMs: 500,
    timeoutMs: 20_000,
    ...more,
  };
}

Deno.test("units cover each lineup's rounds once, in blocks that depend on the rounds alone", () => {
  assert.deepEqual([1, 200, 1000, 100_000].map(blockSize), [25, 25, 125, 1000]);
  const units = [...unitsOf({ first: 1, last: 30, lineups: [[0, 1], [1, 0]] })];
  assert.deepEqual(units.map(Object.values), [[0, 1, 25], [1, 1, 25], [0, 26, 5], [1, 26, 5]]);
});

/** A command that takes four games a message, and logs each game. With `crash`, exits once. */
const SPY = `import { createInterface } from "node:readline";
  import { appendFileSync, existsSync } from "node:fs";
  const [log, crash] = Deno.args;
  for await (const line of createInterface({ input: process.stdin })) {
    const { slots, botSeeds, values } = JSON.parse(line);
    if (!slots) {
      console.log('{"many": {"games": 4, "fields": ["ask.id", "ask.candidates.0"]}}');
      continue;
    }
    for (const seed of botSeeds) if (seed !== null) appendFileSync(log, Deno.pid + " " + seed + "\\n");
    if (crash && slots.length > 1 && values[0].includes("shot") && !existsSync(crash)) {
      appendFileSync(crash, "");
      Deno.exit(1);
    }
    const inputs = values[0].map((id, i) => id === "place" ? "random" : values[1][i]);
    console.log(JSON.stringify({ inputs }));
  }`;

Deno.test("no process sees a hidden seed twice, if named twice or after a crash", async () => {
  using box = new Sandbox();
  const spy = `${Deno.execPath()} run -A ${box.path(box.write("spy.js", SPY))} ${box.path("log")}`;
  const bots = [spy, spy, `${spy} ${box.path("crashed")}`];
  const plan = planOf(duel, bots, { lineups: [[0, 1], [1, 0], [0, 2]], last: 5, secret: "s" });
  const games = (await Array.fromAsync(playBatch(plan, 1, signal()))).flat(2);
  assert.deepEqual(games.map(({ ending }) => ending), Array(15).fill("step_cap"));
  const seeds = new Map(
    games.flatMap(({ seed }) => [0, 1].map((seat) => [`${drawBotSeed(botRng(seed, seat))}`, seed])),
  );
  const seen = box.read("log").trim().split("\n")
    .map((line) => line.replace(/\d+$/, (botSeed) => `${seeds.get(botSeed)}`));
  assert.ok(seen.length > 30, "some games were played again");
  assert.equal(new Set(seen).size, seen.length);
});

Deno.test("a contest's forfeit stands, and half a unit is played again from its start", async () => {
  using box = new Sandbox();
  const bot = box.write(
    "counter.ts",
    `let games = 0;
    export default () => {
      if (++games === 2) throw new Error("my second game");
      return () => "wait";
    };`,
  );
  const plan = planOf(flappy, [box.path(bot)], {
    lineups: [[0]],
    last: 3,
    contestSeeds: [70, 80, 90],
    record: { db: box.db, identities: ["counter"] },
  });
  const play = async () => {
    const [{ results }] = await Array.fromAsync(playUnits(plan, unitsOf(plan), 2, signal()));
    const outcomes = results.map(({ seed, ending }) => `${seed} ${ending}`);
    assert.deepEqual(outcomes, ["70 step_cap", "80 bot_threw", "90 step_cap"]);
    return results.filter(({ reused }) => reused).length;
  };
  assert.deepEqual([await play(), await play()], [0, 3]);
  box.sql("DELETE FROM sessions WHERE seed > 70");
  assert.equal(await play(), 0);
});

Deno.test("a bot's answers share one game's time, also when a message has many games", async () => {
  using box = new Sandbox();
  const slow = `export default () => async () => {
    await new Promise((resolve) => setTimeout(resolve, 40));
    return "wait";
  };`;
  const bots = [
    box.write("slow.ts", slow),
    box.write("many.ts", `${slow} export const many = 4;`),
    box.write(
      "stuck.ts",
      `let games = 0; export default () => (games++, () => {
      while (games === 2);
      return "wait";
    });`,
    ),
  ];
  const results = await resultsOf("flappy", bots.map((bot) => box.path(bot)), 2, {
    gameTimeMs: 100,
    timeoutMs: 3_600_000,
  });
  assert.deepEqual(
    results.slice(0, 2).map(({ ending }) => ending),
    Array(2).fill("bot_out_of_time"),
  );
  assert.equal(results.at(-1)!.ending, "bot_out_of_time");
  assert.match(results[0].failure!.message, /took over 0.1 s in one game, .* --game-time/);
});
