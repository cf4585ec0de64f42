// `kill -9` at seeded random moments. `deno task soak` runs 100 rounds of each test.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SeededRng } from "../../games/core/rng.ts";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox, until } from "../sandbox.ts";
import { assertSound, contents, LiveGame, storeFlights, TICKS_A_SECOND } from "./fixtures.ts";

const ROUNDS = Number(Deno.env.get("KILL_ROUNDS") ?? 2);

/** A number from 0 to 1 for each round. */
function moments(label: string) {
  const rng = new SeededRng(9);
  return Array.from({ length: ROUNDS }, () => rng.int(label, 0, 1000) / 1000);
}

Deno.test("a killed live game has lost at most its last quarter second", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  let worst = 0;
  for (const moment of moments("live")) {
    using box = new Sandbox();
    await using game = new LiveGame(box);
    await until(() => existsSync(box.db), "the database");
    await sleep(1500 * moment);
    await game.signal("SIGKILL");
    assert.equal(await game.exit(), 137);
    const [session] = await assertSound(box) ? await box.json(["list"]) : [{ steps: 0 }];
    const lost = game.seconds - session.steps / TICKS_A_SECOND;
    assert.ok(lost <= 0.25, `${game.seconds} s were shown, and ${session.steps} steps stored`);
    worst = Math.max(worst, lost);
  }
  console.log(`${ROUNDS} kills; the worst lost ${worst.toFixed(2)} s of play`);
});

/** Kills `args` somewhere in its work on a new database, and then lets it finish the job. */
async function killAndRepeat(args: string[]) {
  const start = async (box: Sandbox) => {
    const child = box.spawn([...REPRISE, ...args]);
    await child.stdin.close();
    await until(() => existsSync(box.db), "the database");
    return child;
  };
  using undisturbed = new Sandbox();
  const whole = await start(undisturbed), began = performance.now();
  const { stdout, code } = await within(whole.output(), "reprise to exit");
  const length = performance.now() - began, expected = contents(undisturbed);
  assert.equal(code, 0);
  assert.ok(expected.length > 0);

  let kills = 0;
  for (const moment of moments(args[0])) {
    // A kill that comes after the end does not count, and is tried again sooner.
    for (let delay = length * moment, killed = false; !killed; delay /= 2) {
      using box = new Sandbox();
      const child = await start(box);
      const timer = setTimeout(() => {
        try {
          child.kill("SIGKILL");
        } catch {
          // It ended in this very moment.
        }
      }, delay);
      await within(child.status, "reprise to exit").then(() => clearTimeout(timer));
      killed = (await within(child.output(), "reprise to exit")).signal === "SIGKILL";
      if (!killed) continue;
      kills++;
      await assertSound(box);
      const again = await box.ok(args);
      assert.deepEqual(contents(box), expected);
      if (args[0] === "eval") assert.equal(again.stdout, new TextDecoder().decode(stdout));
    }
  }
  console.log(`${kills} kills`);
  return expected;
}

Deno.test("a killed import leaves valid sessions, and the same command completes it", async () => {
  using box = new Sandbox();
  storeFlights(box.db, [50, 50_000, ...Array(50).fill(500), 50_000]);
  assert.deepEqual(await killAndRepeat(["import", box.db]), contents(box));
});

Deno.test("a killed eval --record leaves valid sessions, and gives the same report later", async () => {
  const bots = ["--bot", "random", "--bot", "simple", "--max-steps", "20000"];
  await killAndRepeat(["eval", "flappy", ...bots, "--seeds", "1..300", "--jobs", "2", "--record"]);
});
