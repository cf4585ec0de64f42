import assert from "node:assert/strict";
import { join } from "node:path";
import { CrossTable, pairings } from "../../replays/reports/tournament.ts";
import { ROOT, Sandbox } from "../sandbox.ts";

const FOUR = ["eval", join(ROOT, "docs/examples/connect-four.ts")];
const LEFT = "export default () => (_, { choices }) => choices[0];";

function rows(box, name) {
  const [header, ...lines] = box.read(name).trim().split(/\r?\n/).map((line) => line.split(","));
  return lines.map((cells) => Object.fromEntries(header.map((key, i) => [key, cells[i]])));
}

Deno.test("Connect Four gets a tournament with no other code, alike for any jobs", async () => {
  using box = new Sandbox();
  const quitter = box.write("quit.js", `export default () => () => "9";`);
  const args = [
    ...FOUR,
    "--bot",
    quitter,
    "random",
    box.write("left.js", LEFT),
    "--seeds",
    "1..10",
  ];
  const report = await box.json([...args, "--jobs", 1, "-o", "one.csv"]);
  const { stdout, stderr } = await box.ok([...args, "--jobs", 2, "-o", "two.csv"]);
  assert.equal(box.read("two.csv"), box.read("one.csv"));

  const games = rows(box, "one.csv");
  assert.equal(new Set(games.map((game) => [game.seed, game.bot_0, game.bot_1].join())).size, 60);
  assert.deepEqual([report.games, report.pairs.length, report.endings.bot_illegal], [60, 6, 40]);
  for (const { name, against, mean, wins, interval: [low, high] } of report.pairs) {
    const scores = games.flatMap(({ bot_0, bot_1, score_0, score_1 }) =>
      bot_0 === name && bot_1 === against
        ? +score_0
        : bot_1 === name && bot_0 === against
        ? +score_1
        : []
    );
    assert.equal(mean, scores.reduce((a, b) => a + b) / 20);
    assert.equal(wins, scores.filter((score) => score === 1).length);
    assert.ok(low <= mean && mean <= high && low < high);
  }
  assert.deepEqual(report.ranking.map(({ rank, name, forfeits }) => [rank, name, forfeits]), [
    [1, "left.js", 0],
    [2, "random", 0],
    [3, "quit.js", 40],
  ]);
  assert.match(stdout, /^ +3 +quit\.js +0\.0% +0\.0 to [\d.]+ +0 +0 +40 +40$/m);
  assert.match(
    stdout,
    /^1 +left\.js +- +[\d.]+ \([\d.]+ to [\d.]+\) +100\.0 \([\d.]+ to 100\.0\)$/m,
  );
  assert.match(stderr, /^quit\.js, seed 1, in seat 0 against random: the bot answered "9".*\n$/);
});

Deno.test("a recorded tournament continues, and a new bot plays only its own games", async () => {
  using box = new Sandbox();
  const duel = (seeds, ...bots) =>
    box.ok(["eval", "duel", "--seeds", seeds, "--jobs", 1, "--record", "--bot", ...bots]);
  await duel("1..3", "random", "best");
  const quitter = box.write("quit.js", "export default () => () => 'nowhere';");
  const more = await duel("1..4", "best", quitter, "random");
  assert.match(more.stderr, /^6 of these games/m);
  const again = await duel("1..4", "best", quitter, "random");
  assert.match(again.stderr, /^8 of these games/m);
  assert.equal(again.stdout, more.stdout);
  assert.match((await box.ok(["verify", "--all"])).stdout, /OK: 24 sessions/);
});

Deno.test("a seated bot gets its own seat's view and generator, on hidden seeds too", async () => {
  using box = new Sandbox();
  const game = box.write(
    "three.js",
    `export default { id: "three", rules: 1, seats: 3, options: () => ({}), render: () => [], start() {
      const scores = [];
      return {
        get ask() { return { id: "a", prompt: "?", seat: scores.length, kind: "number", min: 0, max: 2 ** 32 }; },
        step(input) { if (scores.push(+input) === 3) this.outcome = { ending: "done", score: scores[0], scores }; },
        view: (seat) => ({ seat }),
        checkpoint: () => ({}),
      };
    } };`,
  );
  const bot = box.write(
    "bot.js",
    `export default (rng) => (view, ask) => view.seat === ask.seat && rng.int("n", 0, 2 ** 31);`,
  );
  const args = ["eval", game, "--bot", bot, "random", "--seeds", 1, "--hidden", "-o", "g.csv"];
  assert.deepEqual((await box.json(args)).endings, { done: 2 });
  const [a, b] = rows(box, "g.csv");
  assert.deepEqual([a.bot_0, a.bot_1, a.bot_2, b.bot_1, b.seed], [bot, "random", bot, bot, a.seed]);
  assert.equal(new Set([a.score_0, a.score_2, b.score_1]).size, 3);
});

Deno.test("the step cap is a draw, and one bot is no tournament", async () => {
  using box = new Sandbox();
  const args = ["eval", "duel", "--seeds", "1..2", "--max-steps", 3, "--jobs", 1, "--bot", "best"];
  const { ranking } = await box.json([...args, "random"]);
  assert.deepEqual(ranking.map(({ rank, draws }) => [rank, draws]), [[1, 4], [1, 4]]);
  await box.fails(2, /against each other, so name two or more/, args);
});

Deno.test("an interval takes a seed as one sample, beside two won and two lost", () => {
  const table = new CrossTable(2, pairings(2, 2));
  for (let seed = 0; seed < 16; seed++) {
    table.add([{ ending: "won", scores: [7, 3] }, { ending: "won", scores: [7, 3] }]);
  }
  // Twenty samples with the mean ½, of which four lie ½ away.
  const half = 2.093 * Math.sqrt(1 / 19 / 20), [low, high] = table.against[0][1].interval;
  assert.ok(Math.hypot(low - 0.5 + half, high - 0.5 - half) < 0.001);
});
