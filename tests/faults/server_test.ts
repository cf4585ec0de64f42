// A server whose file goes away, is locked, is shared or cannot grow, and one whose clock is set.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { CLOSED } from "../../cli/web/protocol.ts";
import { GameRegistry } from "../../cli/web/registry.ts";
import { Checkpointer } from "../../cli/web/server/checkpointer.ts";
import { PageAnswers } from "../../cli/web/server/page-answers.ts";
import { reopenSession } from "../../cli/web/server/reopen-session.ts";
import { startService } from "../../cli/web/server/service.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { isInForce, newHolder } from "../../replays/store/sessions/holders.ts";
import { findSession } from "../../replays/store/sessions/sessions.ts";
import { within } from "../deadline.ts";
import { Sandbox, until } from "../sandbox.ts";
import { assertClosed, Server, textOf, Visitor } from "../web/server.ts";
import { assertSound, storeFlights, TICKS_A_SECOND } from "./fixtures.ts";

Deno.test("a server and its file", async (t) => {
  using box = new Sandbox();
  await using server = await Server.start(box);
  const said = (pattern: RegExp) =>
    until(() => pattern.test(server.complaints), () => `${pattern} in: ${server.complaints}`);
  const ann = server.member("Ann"), away = box.path("away.db");
  let game = await ann.play("oregon");
  const { id } = await game.playOn(3);
  const resume = async (steps: number) => {
    await said(/is back, and the server has carried on/);
    server.complaints = "";
    game = await ann.play("oregon", { session: id });
    assert.equal((await game.playOn(1)).steps, steps + 1);
    assert.equal((await ann.get("me")).status, 200);
  };

  await t.step("it pauses when the file goes, and says so to everyone", async () => {
    assert.equal((await ann.get("me")).status, 200);
    Deno.renameSync(box.db, away);
    await assertClosed(game, CLOSED.later, /database file has gone/);
    await said(/has paused\. Move the file back/);
    const { status, text } = await ann.get("scores/flappy");
    assert.equal(status, 503);
    assert.match(textOf(text), /file has gone\. Tell the organiser/);
    assert.ok(!existsSync(box.db));
  });

  await t.step("it does not take another file for its own", async () => {
    storeFlights(box.db, [1]);
    await said(/is now another file\. Restart the server/);
    assert.equal((await ann.get("")).status, 503);
  });

  await t.step("it carries on when the file is back, with every answer", async () => {
    Deno.renameSync(away, box.db);
    await resume(3);
  });

  await t.step("it warns of a second server, which cannot open its games", async () => {
    await using second = await Server.start(box);
    await until(() => /another server \(process \d+/.test(second.complaints), "a warning");
    const visitor = new Visitor(second.url);
    for (const [name, value] of ann.cookies) visitor.cookies.set(name, value);
    const socket = await visitor.socket("play/oregon", { session: id });
    await assertClosed(socket, CLOSED.elsewhere, /open on another server/);
  });

  await t.step("it obeys a signal while an answer waits for a lock", async () => {
    using sqlite = new DatabaseSync(box.db, { timeout: 30_000 });
    sqlite.exec("BEGIN IMMEDIATE");
    const { ask } = game.state.picture;
    game.send({ from: 4, to: 5, inputs: [[5, String(ask.min), 5]] });
    // The answer was sent first, so it is waiting by the time a page has been served.
    await ann.get("me");
    assert.equal(await server.stop(), 143);
    await game.closed;
    assert.match(server.complaints, /keeps it busy/);
  });

  assert.deepEqual(box.sql("SELECT steps FROM sessions"), [{ steps: 4 }]);
  await assertSound(box);
});

Deno.test("a form on a full disk says so, to the visitor and to the organiser", async () => {
  using box = new Sandbox();
  const db = new Database(box.db, "write"), complaints: string[] = [];
  const tell = (message: string) => void complaints.push(message);
  await using service = startService(db, {
    registry: await GameRegistry.open(undefined),
    host: "127.0.0.1",
    turnMs: 60_000,
    reportError: tell,
    warn: tell,
    note: tell,
  });
  // SQLite takes this limit for a full disk.
  db.all("PRAGMA max_page_count = 1");
  assert.throws(() => {
    for (let i = 0; i < 1000; i++) register(db, { name: `${i}`, city: "A", password: null });
  }, /disk is full/);
  const body = new URLSearchParams({ name: "Ann", city: "Leeds", password: "open sesame" });
  const response = await service.fetch(
    new Request("http://127.0.0.1/register", { method: "POST", body }),
    { remoteAddr: { hostname: "127.0.0.1" } },
  );
  const page = await response.text();
  assert.match(textOf(page), /disk is full, so that could not be saved\. Tell the organiser/);
  assert.match(page, /value="Leeds"/);
  assert.equal(response.status, 503);
  assert.match(complaints.join(), /\/register: .*disk is full/);
});

Deno.test("a server's long WAL is emptied by another thread, and not by a commit", async () => {
  using box = new Sandbox();
  using db = new Database(box.db, "write");
  db.avoidBlocking(50);
  db.run("CREATE TABLE filler AS SELECT zeroblob(17000000)");
  assert.ok(Deno.statSync(box.db).size < 1e6);
  using _checkpointer = new Checkpointer(box.db);
  await until(() => Deno.statSync(`${box.db}-wal`).size === 0, "a checkpoint");
  assert.ok(Deno.statSync(box.db).size > 17e6);
});

Deno.test("a long flight is reopened whole, with pauses in which other games can go on", () => {
  using box = new Sandbox();
  storeFlights(box.db, [6000]);
  using db = new Database(box.db, "read");
  const stored = findSession(db, "last"), work = reopenSession(db, flappy, stored.id);
  let step = work.next(), pauses = 0;
  for (; !step.done; step = work.next()) pauses++;
  const { session: { log }, ticksMs } = step.value;
  for (const field of ["steps", "inputs", "draws", "checkpoints"] as const) {
    assert.deepEqual(log[field], stored[field]);
  }
  assert.equal(ticksMs, 6000 * 1000 / TICKS_A_SECOND);
  assert.ok(pauses >= 12);
});

async function withClockSet(byMs: number, work: () => unknown) {
  const { now } = Date;
  Date.now = () => now() + byMs;
  try {
    await work();
  } finally {
    Date.now = now;
  }
}

Deno.test("a flight goes on when the clock is set back or forward under it", async () => {
  const options = { high: 100_000, roll_range: 1_000_000 };
  const startedMs = Date.now() - 60_000;
  const session = new SessionEngine(flappy, { origin: "live", player: "Ann", options, startedMs });
  const answers = new PageAnswers(session, true);
  for (const byMs of [-3_600_000, 3_600_000, -60_000]) {
    const ticks = { from: session.steps, to: session.steps + 200, inputs: [] };
    await withClockSet(byMs, () => within(answers.play(0, ticks), "the ticks"));
  }
  assert.equal(session.steps, 600);
});

Deno.test("setting the clock back neither ends a live lock nor revives a lost one", async () => {
  const untilMs = Date.now() + 5000;
  const holders = [newHolder("server"), "id 1 another-machine server"];
  const inForce = () => holders.map((holder) => isInForce({ holder, untilMs }, 5000));
  await withClockSet(untilMs - 5000 - Date.now(), () => assert.deepEqual(inForce(), [true, true]));
  await withClockSet(-3_600_000, () => assert.deepEqual(inForce(), [true, false]));
});
