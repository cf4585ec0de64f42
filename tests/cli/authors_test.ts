import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { loadGame } from "../../bench/load-game.ts";
import { play, runBot } from "../../mod.ts";
import { REPRISE, ROOT, Sandbox } from "../sandbox.ts";

const SNAKE = join(ROOT, "docs/examples/snake.ts"), TILES = join(ROOT, "docs/examples/2048.ts");

/** Snake, with `from` replaced by `to`. */
function snakeWith(box: Sandbox, from: string, to: string) {
  const text = Deno.readTextFileSync(SNAKE);
  assert.ok(text.includes(from));
  return box.write("snake.ts", text.replace(from, to));
}

Deno.test("2048 merges each pair once, and adds a tile after each move", async () => {
  const session = play(await loadGame(TILES), { seed: 3, options: { goal: 64 } });
  const sum = () => session.view().cells.reduce((a, b) => a + b);
  while (!session.outcome) {
    const before = sum(), { cells, score } = session.view();
    const way = ["left", "down", "right", "up"].find((way) => session.ask.choices.includes(way));
    session.answer(way);
    if (!session.outcome) assert.ok([2, 4].includes(sum() - before));
    assert.ok(Math.max(...session.view().cells) <= 2 * Math.max(...cells, 2));
    assert.ok(session.view().score >= score);
  }
  assert.equal(session.outcome.ending, "won");
  assert.equal(Math.max(...session.view().cells), 64);
});

Deno.test("a snake that goes straight on meets the wall, and its bot eats", async () => {
  const snake = await loadGame(SNAKE), straight = play(snake, { seed: 1 });
  await runBot(straight, () => () => "left");
  assert.deepEqual([straight.outcome.ending, straight.steps], ["crashed", 14]);
  assert.ok((await runBot(play(snake, { seed: 1 }), snake.bots.greedy)).score > 10);
});

Deno.test("check --bot reaches a fault that chance does not", async () => {
  using box = new Sandbox();
  const game = snakeWith(
    box,
    "snake.unshift(head);",
    "snake.unshift(head); if (score() > 3) null.x;",
  );
  assert.equal((await box.json(["check", game, "--steps", 300])).fault, null);
  const check = [...REPRISE, "check", game, "--bot", "greedy", "-o", "fault.txt"];
  const { code, stderr } = await box.exec(check);
  assert.equal(code, 1);
  assert.match(stderr, /exception at step \d+: Cannot read properties of null/);

  const rude = box.write("rude.ts", `export default () => () => "sideways";`);
  await box.fails(2, /the bot answered "sideways" at step 1/, ["check", SNAKE, "--bot", rude]);
});

Deno.test("check warns of a frame that does not fit, which is no fault", async () => {
  using box = new Sandbox();
  const game = snakeWith(box, "WIDTH = 19, HEIGHT = 14", "WIDTH = 40, HEIGHT = 20");
  const { fault, warnings } = await box.json(["check", game, "--steps", 50]);
  assert.equal(fault, null);
  assert.deepEqual(warnings, [
    "a frame has 82 columns, and an 80 × 24 terminal has room for 79",
    "a frame has 23 lines, and an 80 × 24 terminal has room for 21",
  ]);
  const few = ["--steps", 50, "--max-steps", 50];
  const { steps, games: _, ...rest } = await box.json(["check", TILES, ...few]);
  assert.ok(steps >= 50);
  assert.deepEqual(rest, { game: "2048", fault: null });
});

Deno.test("REPRISE_GAMES names a user's modules once, for every command", async () => {
  using box = new Sandbox();
  const own = { env: { REPRISE_GAMES: ` ${TILES}${delimiter}${SNAKE}${delimiter}` } };
  const { score } = await box.json(["play", "Snake", "--bot", "greedy", "--headless"], own);
  await box.fails(2, /name its module/, ["verify", "last"]);
  await box.ok(["verify", "last"], own);
  await box.ok(["verify", "last", "--game", "snake"], own);
  await box.fails(2, /Did you mean "snake"/, ["play", "snaek"], own);
  assert.equal((await box.json(["scores", "snake", "--all"], own))[0].score, score);
  await box.ok(["challenge", "create", "tiles", "--game", "2048"], own);
  await box.ok(["eval", "2048", "--bot", "random", "--seeds", "1..2", "--jobs", 1], own);
  const broken = { env: { REPRISE_GAMES: "gone.ts" } };
  await box.fails(2, /REPRISE_GAMES names gone.ts, which is not/, ["play", "snake"], broken);
});
