import assert from "node:assert/strict";
import { flappy, fury, openStore, play, readRecording, runBot, writeRecording } from "reprise";
import { GAMES } from "../../games/catalog.ts";
import { played, recordingOf } from "../recordings.ts";
import { playRandomly } from "../sessions.ts";

const drawsOf = (session, after = 0) =>
  [...session.transitions()].slice(after).flatMap(({ draws }) => draws.map(({ value }) => value));

function flown(session, ticks) {
  for (let i = 0; i < ticks; i++) session.answer(session.view().high < 9 ? "flap" : "wait");
  return session;
}

Deno.test("a fork has its parent's steps and future, and leaves the parent alone", () => {
  for (const game of GAMES) {
    const parent = playRandomly(play(game, { seed: 5 }), 40), text = writeRecording(parent);
    const steps = [...parent.transitions()], at = steps.length >> 1;
    assert.deepEqual([...parent.fork().transitions()], steps);
    const fork = parent.fork({ at });
    assert.deepEqual([fork.steps, fork.view(fork.ask.seat)], [at, steps[at].view]);
    for (const { input } of steps.slice(at)) fork.answer(input);
    assert.deepEqual([...fork.transitions()], steps);
    playRandomly(parent.fork({ at, seed: 1 }), 60);
    assert.equal(writeRecording(parent), text);
  }
});

Deno.test("a fork is stored as a program's branch, which verifies without its parent", () => {
  using store = openStore(":memory:");
  for (const game of GAMES) {
    const parent = readRecording(recordingOf(played(game, 2, { city: "Oslo" }, 10)));
    store.save(playRandomly(parent.fork({ at: 3 }), 50));
    assert.equal(store.verify("last"), undefined);
    const [row] = store.list();
    assert.deepEqual([row.parent, row.parentStep, row.unranked], [parent.id, 3, "branch"]);
    for (const { origin, city } of [row, ...row.seats ?? []]) {
      assert.deepEqual([origin, city], ["library", null]);
    }
  }
});

Deno.test("a seed keeps the past, and draws a future that depends on that seed", () => {
  const parent = flown(play(flappy, { seed: 1 }), 40);
  const fork = (seed) => flown(parent.fork({ at: 20, seed }), 20);
  assert.deepEqual([...fork(2).transitions()].slice(0, 20), [...parent.transitions()].slice(0, 20));
  assert.deepEqual(drawsOf(fork(2)), drawsOf(fork(2)));
  assert.equal(fork(2).seed, 2);
  // Even the parent's own seed repeats neither its future nor its beginning.
  const futures = [parent, fork(1), fork(2)].map((session) => drawsOf(session, 20));
  const all = [...futures, drawsOf(parent)];
  assert.equal(new Set(all.map((draws) => draws.slice(0, 10).join())).size, 4);
});

Deno.test("a fork of a fork keeps the seeds that came before its step", () => {
  const parent = flown(play(flappy, { seed: 1 }), 40);
  const first = flown(parent.fork({ at: 10, seed: 2 }), 30);
  const second = flown(first.fork({ at: 20, seed: 3 }), 20);
  assert.deepEqual(second.fork().view(), second.view());
  assert.deepEqual(drawsOf(flown(second.fork({ at: 20 }), 20)), drawsOf(second));
  assert.deepEqual(drawsOf(flown(second.fork({ at: 15 }), 25)), drawsOf(first));
  assert.deepEqual(drawsOf(flown(second.fork({ at: 10, seed: 2 }), 30)), drawsOf(first));
  const plain = flown(second.fork({ at: 9 }), 31);
  assert.deepEqual(drawsOf(readRecording(writeRecording(plain))), drawsOf(parent));
});

Deno.test("a seed does not move what was hidden already", async () => {
  const parent = play(fury, { seed: 7 }), forks = [parent.fork(), parent.fork({ seed: 99 })];
  for (const fork of forks) await runBot(fork, () => (_, ask) => ask.candidates[0]);
  assert.ok(forks[0].view().hits > 0);
  assert.deepEqual(forks[1].view(), forks[0].view());
});

Deno.test("a fork with a seed is not stored, and a bad step or seed is refused", () => {
  const parent = flown(play(flappy, { seed: 1 }), 5), fork = parent.fork({ seed: 2 });
  using store = openStore(":memory:");
  for (const keep of [store.save, writeRecording]) {
    for (const one of [fork, fork.fork()]) assert.throws(() => keep(one), /has one seed/);
  }
  assert.deepEqual(store.list(), []);
  assert.throws(() => parent.fork({ at: 6 }), /has 5 steps/);
  for (const at of [-1, 1.5]) assert.throws(() => parent.fork({ at }), /at must be/);
  assert.throws(() => parent.fork({ seed: -1 }), /a seed is/);
});
