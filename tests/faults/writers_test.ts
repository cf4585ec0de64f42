import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { until } from "../sandbox.ts";
import { terminalTest } from "../terminal.ts";
import { assertSound, contents, LiveGame, storeFlights, TICKS_A_SECOND } from "./fixtures.ts";

const LIVE = "SELECT coalesce(max(steps), 0) steps FROM sessions WHERE origin = 'live'";

terminalTest("eight writers and a live game share a new file, and lose nothing", async (box) => {
  await using game = new LiveGame(box);
  const played = await Promise.all(Array.from({ length: 8 }, async (_, seed) => {
    const play = ["flappy", "--bot", "best", "--headless", "--max-steps", 2000, "--seed", seed];
    const { stdout, stderr } = await box.ok([...play, "--json"]);
    assert.equal(stderr, "");
    return JSON.parse(stdout);
  }));
  await game.playFor(0.2);
  const { steps } = await game.quit();

  assert.equal(await assertSound(box), 9);
  assert.deepEqual(box.sql(LIVE), [{ steps }]);
  const lengths = (sessions: Record<string, unknown>[]) =>
    sessions.map(({ id, steps }) => `${id} ${steps}`).sort();
  assert.deepEqual(lengths(contents(box)), lengths(played));
});

terminalTest("a live game plays on and saves during a bulk import", async (box) => {
  const source = box.path("many.db");
  storeFlights(source, [150_000, ...Array(500).fill(100), 150_000]);
  await using game = new LiveGame(box);
  await game.playFor(0.2);

  let done = false;
  const imported = box.json(["import", source]).finally(() => done = true);
  const saves = new Set();
  await until(() => {
    const [{ others, steps }] = box.sql(
      `SELECT count(*) - 1 others, (${LIVE}) steps FROM sessions`,
    );
    if (Number(others) > 0 && Number(others) < 502) saves.add(steps);
    return done;
  }, "the import");
  assert.equal((await imported).added, 502);
  assert.ok(saves.size > 1, "the game saved between the import's first session and its last");

  const { steps } = await game.quit();
  assert.deepEqual(box.sql(LIVE), [{ steps }]);
  assert.deepEqual(contents(box), contents(box, source));
  await assertSound(box);
});

terminalTest("a live game never waits for a writer that keeps the lock", async (box) => {
  await using game = new LiveGame(box);
  await game.playFor(0.3);
  {
    using hog = new DatabaseSync(box.db, { timeout: 30_000 });
    hog.exec("BEGIN IMMEDIATE");
    await game.playFor(1);
  }
  const shown = game.seconds * TICKS_A_SECOND;
  await until(() => Number(box.sql(LIVE)[0].steps) >= shown, "the saves to catch up");
  const { steps } = await game.quit();
  assert.deepEqual(box.sql(LIVE), [{ steps }]);
  await assertSound(box);
});
