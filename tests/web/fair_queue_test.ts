import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { LruCache } from "../../cli/web/lru-cache.ts";
import { FairQueue } from "../../cli/web/server/fair-queue.ts";
import { threadFor } from "../../cli/web/server/pages.ts";
import { runInSlices } from "../../cli/web/time-slices.ts";
import { GAMES } from "../../games/catalog.ts";
import { DEADLINE_MS } from "../deadline.ts";

/** A queue whose jobs last until the test ends them. A request's first letter is its client. */
function testQueue(maxJobs: number) {
  const started: string[] = [];
  const ends: (() => void)[] = [];
  const queue = new FairQueue<string, string>(maxJobs, async (requests) => {
    started.push(requests.join("+"));
    await new Promise<void>((resolve) => ends.push(resolve));
    if (requests.includes("a fails")) throw new Error("failed");
    return requests.map((request) => request.toUpperCase());
  });
  return {
    started,
    add: (request: string, key?: string, signal?: AbortSignal) =>
      queue.add(request, { client: request[0], key, signal }),
    async finish() {
      for (; ends.length > 0; await setImmediate()) ends.shift()!();
    },
  };
}

Deno.test("a queue's clients take turns, with one job each", async () => {
  const one = testQueue(1), three = testQueue(3);
  for (const { add } of [one, three]) ["a1", "a2", "a3", "b1", "b2", "c1"].forEach((r) => add(r));
  assert.deepEqual(one.started, ["a1"]);
  assert.deepEqual(three.started, ["a1", "b1", "c1"]);
  await Promise.all([one.finish(), three.finish()]);
  assert.deepEqual(one.started, ["a1", "b1", "c1", "a2", "b2", "a3"]);
});

Deno.test("equal requests share the next job, and leave room for others", async () => {
  const { add, started, finish } = testQueue(2);
  const replies = Promise.all([add("a", "x"), add("b", "x"), add("c", "x"), add("d", "y")]);
  assert.deepEqual(started, ["a", "d"]);
  await finish();
  assert.deepEqual(started, ["a", "d", "b+c"]);
  assert.deepEqual(await replies, ["A", "B", "C", "D"]);
});

Deno.test("a request that is given up is not worked on, and a failed job stops no other", async () => {
  const { add, started, finish } = testQueue(1);
  const leaving = new AbortController();
  const replies = Promise.allSettled([
    add("a fails"),
    add("b", "x", leaving.signal),
    add("c", "x"),
    add("d", "x", AbortSignal.abort()),
  ]);
  leaving.abort();
  await finish();
  assert.deepEqual(started, ["a fails", "c"]);
  const statuses = (await replies).map(({ status }) => status);
  assert.deepEqual(statuses, ["rejected", "rejected", "fulfilled", "rejected"]);
});

Deno.test("no slow route shares a thread with a way into a game, or with a list", () => {
  const routes = {
    quick: ["login", "register", "lobby", "play/flappy"],
    lists: [
      "",
      "me",
      "sessions",
      "scores/flappy",
      "challenges",
      "challenges/week-1",
      "scores/duel.csv",
    ],
    reports: ["stats/flappy", "scores/flappy.csv", "scores/fury.best.json", "challenges.csv"],
    replays: ["sessions/0123abcd"],
  };
  for (const [thread, own] of Object.entries(routes)) {
    for (const route of own) assert.equal(threadFor(route, GAMES), thread, route);
  }
});

Deno.test("work in slices lets a request through", async () => {
  let hasOtherRun = false;
  await using host = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(),
  );
  fetch(`http://127.0.0.1:${host.addr.port}/`).then((response) => response.text()).then(() =>
    hasOtherRun = true
  );
  function* work() {
    for (const deadline = Date.now() + DEADLINE_MS; !hasOtherRun && Date.now() < deadline;) yield;
    return hasOtherRun;
  }
  assert.equal(await runInSlices(work()), true);
});

Deno.test("a cache drops what was used longest ago", () => {
  const cache = new LruCache<number>(30, (size) => size);
  for (const key of "abc") cache.set(key, 9);
  cache.get("a");
  cache.set("d", 9);
  assert.deepEqual([..."abcd"].map((key) => cache.get(key)), [9, undefined, 9, 9]);
  cache.set("e", 100);
  assert.deepEqual([..."ade"].map((key) => cache.get(key)), [undefined, undefined, 100]);
});
