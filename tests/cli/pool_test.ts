import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { LongTask } from "../../cli/process/long-task.ts";
import type { Job } from "../../cli/process/pool-chunk.ts";
import { Pool } from "../../cli/process/pool.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";

/** Enough items for threads to start at once. */
const MANY = 5000;

/**
 * Gives each item and whether the main thread ran it. `fails` throws anywhere; `exits` ends a
 * thread.
 */
const JOB = `import { isMainThread } from "node:worker_threads";
export const job = {
  url: import.meta.url,
  open: async ({ fails, exits }) => ({
    async run(item) {
      if (item === fails) throw new RangeError("item " + item);
      if (item === exits && !isMainThread) Deno.exit();
      return [item, isMainThread];
    },
    close() {},
  }),
};`;

async function runJob(count: number, setup: object, results: [number, boolean][] = []) {
  using box = new Sandbox();
  const { job } = await import(pathToFileURL(box.path(box.write("job.js", JOB))).href);
  using pool = await Pool.open(job as Job<object, number, [number, boolean]>, setup, 2);
  using task = new LongTask(count, "items");
  const items = [...Array(count).keys()];
  for await (const [, result] of pool.map(items, task)) results.push(result);
  assert.deepEqual(results.map(([item]) => item), items);
  return results.map(([, isMain]) => isMain);
}

Deno.test("a pool gives its results in order, and starts no thread for one item", async () => {
  assert.deepEqual(await runJob(1, {}), [true]);
  assert.deepEqual(new Set(await runJob(MANY, {})), new Set([true, false]));
});

Deno.test("what a thread fails to do is done by the main thread, in its place", async () => {
  assert.equal((await runJob(MANY, { exits: 0 }))[0], true);
  const results: [number, boolean][] = [];
  await assert.rejects(runJob(MANY, { fails: 100 }, results), RangeError);
  assert.equal(results.length, 100);
});

Deno.test("verify, test and import print the same with threads as without", async () => {
  using box = new Sandbox();
  const log = played(flappy, 1, { freshSeed: false }, 1);
  const source = box.path("source.db");
  store(source, [log]);
  box.sql(
    `WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ${MANY})
     INSERT INTO sessions (id, game, rules, options, seed, fresh_seed, epoch_ms, started_ms, origin,
       player, unranked, steps, stopped)
     SELECT printf('%08d', i), iif(i % 1500, game, 'lost'), rules, options, i, 0, 0, 0, origin,
       player, unranked, iif(i % 1000, 0, 999), stopped FROM sessions, n`,
    source,
  );
  const commands = (jobs: number) => [
    ["verify", "--all", "--db", source],
    ["test", "--all", "--db", source],
    ["import", source, "--db", `${jobs}.db`],
  ];
  for (let i = 0; i < 3; i++) {
    const one = await box.run([...commands(1)[i], "--jobs", 1]);
    assert.equal(one.code, 1, one.stderr);
    assert.match(one.stdout, /4,?99\d/);
    assert.deepEqual(await box.run([...commands(2)[i], "--jobs", 2]), one);
  }
  const ids = (db: string) => box.sql("SELECT id FROM sessions ORDER BY key", box.path(db));
  assert.deepEqual(ids("2.db"), ids("1.db"));
  assert.throws(() => Deno.statSync(`${source}-wal`));
});
