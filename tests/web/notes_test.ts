import assert from "node:assert/strict";
import { fury } from "../../games/fury/fury.ts";
import { unpackFrames } from "../../replays/screen/rendered-frames.ts";
import type { Log } from "../../replays/session/log.ts";
import { notedBattle, notedDuel } from "../noted.ts";
import { played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { replayDataOf, Server } from "./server.ts";

/** Returns `log` with a checkpoint at `step` that the game does not give. */
function changedAt(log: Log, step: number): Log {
  log.checkpoints[step][1].hits = 77;
  return log;
}

Deno.test("a page has the notes, the error and the difference that it may show", async (t) => {
  using box = new Sandbox();
  const notes: Log["notes"] = [[1, { note: "a running secret" }], [3, { note: "and another" }]];
  const open = [
    notedBattle(2 ** 41),
    notedDuel(2, true),
    { ...played(fury, 3, { freshSeed: false }, 3), notes },
  ];
  const inHiddenBatch = played(fury, 2 ** 40, { origin: "bot", freshSeed: false }, 3);
  const sealed = [notedDuel(4, false), { ...played(fury, 5, {}, 3), notes }, {
    ...inHiddenBatch,
    notes,
  }];
  const changed = changedAt(played(fury, 6), 4), running = changedAt(played(fury, 7, {}, 5), 4);
  running.inputs[4][1] = "no shot";
  store(box.db, [...open, ...sealed, changed, running]);
  await using server = await Server.start(box);
  const visitor = server.visitor();
  const served = async ({ id }: Log) => replayDataOf((await visitor.get(`sessions/${id}`)).text);

  await t.step("the server's page and an exported one", async () => {
    for (const log of [...open, ...sealed]) {
      const { stdout } = await box.ok(["export", log.id, "--format", "html"]);
      assert.ok(!stdout.includes("onerror=alert"));
      for (const data of [await served(log), replayDataOf(stdout)]) {
        if (sealed.includes(log)) assert.doesNotMatch(JSON.stringify(data), /secret|"notes"/);
        else assert.deepEqual([data.log.notes, data.log.error], [log.notes, log.error]);
      }
    }
  });

  await t.step("a live spectator", async () => {
    for (const log of [open[2], ...sealed]) {
      await using socket = await visitor.socket(`sessions/${log.id}`, {
        session: log.id,
        after: 1,
      });
      const update = await socket.next();
      assert.equal(update.steps, log.steps);
      assert.deepEqual(update.notes, sealed.includes(log) ? undefined : notes.slice(1));
    }
  });

  await t.step("a session that no longer verifies", async () => {
    const { log, mismatch } = await served(changed);
    assert.deepEqual([log.steps, log.score, mismatch.mark], [3, null, "differs"]);
    assert.match(mismatch.lines[0], /first difference is at step 4: checkpoint hits was 77/);
    assert.deepEqual((await served(running)).mismatch.lines, [
      "It does not verify from here on.",
    ]);
    const { text } = await visitor.get(`sessions/${running.id}?frames=0`);
    assert.equal(unpackFrames(JSON.parse(text)).length, 5, "frames end where the answers do");
  });
});
