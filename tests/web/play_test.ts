import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { CLOSED, SIGNAL_ACTION } from "../../cli/web/protocol.ts";
import { send } from "../../cli/web/server/socket.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { rowsOf } from "../../replays/session/log.ts";
import { Sandbox, until } from "../sandbox.ts";
import { rawRequest } from "./network.ts";
import { assertClosed, dataOf, replayDataOf, Server } from "./server.ts";

/** A game of three timed shots. */
const SHOOTER = `export default { id: "shooter", rules: 1, render: () => [], start() {
  let shots = 0;
  return {
    ask: { id: "shoot", prompt: "Ready", kind: "reaction", limitMs: 3000 },
    step() { if (++shots === 3) this.outcome = { ending: "done", score: 0 }; },
    view: () => ({}),
    checkpoint: () => ({}),
  };
} };`;

/** The message with the steps after `from`, up to `to`, of the bot `best`'s flight. */
async function flightOf(header, from: number, to: number) {
  const session = new SessionEngine(flappy, header);
  await playOn(session, new BotDriver(session, flappy.bots!.best), { maxSteps: to });
  return { from, to, inputs: rowsOf(session.log.inputs, from + 1, to) };
}

Deno.test("a client that never reads is cut off before its messages fill the memory", () => {
  const client = {
    readyState: WebSocket.OPEN,
    bufferedAmount: 0,
    closedWith: 0,
    send: (text: string) => client.bufferedAmount += text.length,
    close: (code: number) => client.closedWith = code,
  };
  for (let i = 0; i < 100; i++) send(client as unknown as WebSocket, "x".repeat(100_000));
  assert.equal(client.closedWith, CLOSED.later);
  assert.ok(client.bufferedAmount < 5_000_000, `${client.bufferedAmount} bytes are waiting`);
});

Deno.test("games through the server's sockets", async (t) => {
  using box = new Sandbox();
  const modules = ["--game", box.write("shooter.js", SHOOTER)];
  await using server = await Server.start(box, ...modules);
  const row = (id: string) => box.sql(`SELECT * FROM sessions WHERE id = '${id}'`)[0];

  await t.step("each answer is stored before its reply, and the game is ranked", async () => {
    const ann = server.visitor();
    await ann.post("", { name: " Ann " });
    await using game = await ann.play("oregon");
    while (!game.state.end) {
      const { id, steps } = await game.playOn(1);
      assert.equal(row(id).steps, steps);
    }
    const { player, origin, unranked, score } = row(game.state.id);
    assert.deepEqual([player, origin, unranked, score], [
      "Ann",
      "live",
      null,
      game.state.end.score,
    ]);
  });

  await t.step("a refused answer is no step, and one sent twice counts once", async () => {
    await using game = await server.visitor().play("fury");
    const { refused, steps } = await game.answer("?!");
    assert.match(refused, /B4/);
    assert.equal(steps, 0);
    await game.answer("a1");
    await game.answer("B2", 0);
    assert.equal(game.state.steps, 1);
    assert.deepEqual(
      box.sql(`SELECT input FROM inputs WHERE session = ${row(game.state.id).key}`),
      [{ input: "A1" }],
    );
  });

  await t.step("the latest tab has the game, and a stranger cannot open it", async () => {
    const ann = server.visitor();
    await using first = await ann.play("fury", { tab: "first" });
    const { id } = await first.playOn(2);
    await using second = await ann.play("fury");
    await assertClosed(first, CLOSED.elsewhere, /another tab/);
    assert.deepEqual([second.state.id, second.state.steps], [id, 2]);
    // A tab whose connection dropped does not take the game back by itself.
    const again = await ann.socket("play/fury", { tab: "first", again: 1, session: id });
    await assertClosed(again, CLOSED.elsewhere, /another tab/);
    const stranger = await server.visitor().socket("play/fury", { session: id });
    await assertClosed(stranger, CLOSED.refused, /someone else's/);
    assert.equal((await second.playOn(1)).steps, 3);
  });

  await t.step("until a game of prompts ends, its seed and draws stay secret", async () => {
    const ann = server.visitor(), bob = server.visitor();
    await using game = await ann.play("oregon");
    const { id } = await game.playOn(6);
    await using watcher = await bob.socket(`sessions/${id}`, { session: id, after: 0 });
    assert.equal((await watcher.next()).rendered.steps.length, 6);
    const { seed } = row(id);
    const pages = await Promise.all(
      ["", "play/oregon", `sessions/${id}`, "scores/oregon.json"].map((route) => ann.get(route)),
    );
    const replay = replayDataOf(pages[2].text);
    for (const text of [...game.heard, ...watcher.heard, ...pages.map(({ text }) => text)]) {
      assert.ok(!text.includes(String(seed)));
    }
    assert.deepEqual([replay.sealed, replay.log.seed, replay.log.draws], [true, 0, []]);
    const thief = await ann.socket("play/oregon", { from: id, step: 3 });
    await assertClosed(thief, CLOSED.refused, /only once it has ended/);
    // A branch that the organiser makes in a terminal has the same seed.
    const branch = await box.json(["resume", id, "--bot", "random", "--headless"]);
    assert.equal((await ann.get(`sessions/${branch.id}`)).status, 403);

    const { steps, end } = await game.playOn();
    await watcher.until((state) => state.steps >= steps);
    assert.equal(watcher.state.score, end.score);
    const after = (await bob.get(`sessions/${id}`)).text;
    assert.deepEqual([replayDataOf(after).log.seed, dataOf(after).live], [seed, false]);
    await using taken = await bob.play("oregon", { from: id, step: 3 });
    const { parent, parent_step, unranked } = row((await taken.playOn()).id);
    assert.deepEqual([parent, parent_step, unranked], [id, 3, "branch"]);
  });

  await t.step("a real-time game is run again, and may not outrun the clock", async () => {
    await using honest = await server.visitor().play("flappy");
    assert.equal(honest.state.log.seed, row(honest.state.id).seed);
    honest.send({ from: 0, to: 10, inputs: [[3, "flap", null]] });
    assert.equal((await honest.next()).steps, 10);
    const hasty = await server.visitor().play("flappy");
    hasty.send(await flightOf(hasty.state.log, 0, 500));
    await assertClosed(hasty, CLOSED.refused, /ahead of the clock/);
    assert.equal(row(hasty.state.id).ending, null);
  });

  await t.step("a flight goes on after the server's clock has been set back", async () => {
    const ann = server.visitor(), before = await ann.play("flappy"), { id, log } = before.state;
    const reopenAfterClockChange = async (game, ms) => {
      await game[Symbol.asyncDispose]();
      await until(
        () => !box.sql(`SELECT 1 FROM holds WHERE session = ${row(id).key}`)[0],
        "a close",
      );
      box.sql(`UPDATE sessions SET started_ms = started_ms - ${ms} WHERE id = '${id}'`);
      return ann.play("flappy", { session: id });
    };
    const later = await reopenAfterClockChange(before, 60_000);
    later.send(await flightOf(log, 0, 400));
    await later.next();
    await using setBack = await reopenAfterClockChange(later, -3_600_000);
    setBack.send(await flightOf(log, 400, 404));
    assert.equal((await setBack.next()).steps, 404);
    setBack.send(await flightOf(log, 404, 900));
    await assertClosed(setBack, CLOSED.refused, /ahead of the clock/);
  });

  await t.step("a timed shot whose signal was shown is missed if another page opens", async () => {
    const ann = server.visitor();
    await using first = await ann.play("shooter", { tab: "first" });
    const { id } = first.state;
    // Before the signal, a reload costs nothing.
    await using second = await ann.play("shooter", { tab: "second", session: id });
    assert.equal(second.state.steps, 0);
    second.send({ action: SIGNAL_ACTION });
    assert.equal((await second.next()).isSignalled, true);
    // Nor does a dropped connection, as the page still knows the time that was taken.
    await using again = await ann.play("shooter", { tab: "second", again: 1, session: id });
    assert.equal((await again.answer("250")).isSignalled, undefined);
    again.send({ action: SIGNAL_ACTION });
    await again.next();
    await again[Symbol.asyncDispose]();
    await using reloaded = await ann.play("shooter", { session: id });
    assert.deepEqual([reloaded.state.steps, reloaded.state.missedShot], [2, true]);
    assert.deepEqual(
      box.sql(`SELECT input FROM inputs WHERE session = ${row(id).key} ORDER BY step`),
      [{ input: "250" }, { input: "3001" }],
    );
  });

  await t.step("a message is refused by its length, before any of it has come", async () => {
    using raw = await rawRequest(server, "Upgrade: websocket", "Connection: Upgrade");
    await raw.readUntil(/"picture"/);
    // The header of a masked text frame of 60 MB.
    await raw.write(Uint8Array.of(0x81, 0xff, 0, 0, 0, 0, 0x03, 0xc0, 0, 0, 0, 0, 0, 0));
    // A close frame with the code 1009, "message too big".
    await raw.readUntil(/\x88\x02\x03\xf1/);
  });

  await t.step("a request that is only half an upgrade is answered, and is no error", async () => {
    const before = server.complaints;
    using noConnection = await rawRequest(server, "Upgrade: websocket");
    await noConnection.readUntil(/^HTTP\/1.1 400/);
    using otherProtocol = await rawRequest(server, "Upgrade: h2c", "Connection: Upgrade");
    await otherProtocol.readUntil(/^HTTP\/1.1 200[^]*<\/html>/);
    using foreign = await rawRequest(
      server,
      "Upgrade: websocket",
      "Connection: Upgrade",
      "Origin: null",
    );
    await foreign.readUntil(/^HTTP\/1.1 403[^]*its own pages/);
    assert.equal(server.complaints, before);
  });

  await t.step("a batch of answers in a match closes only its sender's socket", async () => {
    const invite = { invite: "batch" };
    const hasty = await server.visitor().play("duel", invite);
    await using other = await server.visitor().play("duel", invite);
    await hasty.until(({ id }) => id);
    hasty.send({ from: 0, to: 2, inputs: [[1, "A1 across", 5]] });
    await assertClosed(hasty, CLOSED.refused, /one answer at a time/);
    await other.until(({ offline }) => offline?.includes(0));
    assert.equal(other.state.steps, 0);
  });

  await t.step("what no page would send closes only that socket", async () => {
    const step = { from: 0, to: 1, inputs: [[1, "A1", 0]] };
    for (
      const message of [
        "{",
        "null",
        { ...step, from: 5, to: 6 },
        { ...step, to: 1e6 },
        { ...step, inputs: [] },
        { ...step, inputs: [[1, 7, 0]] },
        { ...step, inputs: [[1, "A1", -1]] },
      ]
    ) {
      const game = await server.visitor().play("fury");
      game.send(message);
      await assertClosed(game, CLOSED.refused, /\.$/);
      assert.equal(row(game.state.id).steps, 0);
    }
    for (const query of [{ preset: "__proto__" }, { from: "none", step: 0 }]) {
      await assertClosed(await server.visitor().socket("play/fury", query), CLOSED.refused, /\.$/);
    }
    await assertClosed(await server.visitor().socket("play/chess"), CLOSED.refused, /that game/);
  });

  await t.step(
    "a browser's open games and messages are limited, and a class's are not",
    async () => {
      const greedy = server.visitor();
      await using open = new AsyncDisposableStack();
      for (let i = 0; i < 12; i++) open.use(await greedy.play("fury", { new: 1 }));
      await assertClosed(await greedy.socket("play/fury", { new: 1 }), CLOSED.later, /Too many/);
      for (let i = 0; i < 40; i++) open.use(await server.visitor().play("fury"));
      const chatty = await server.visitor().play("flappy");
      for (let i = 0; i < 2600; i++) chatty.send({ from: 0, to: 1, inputs: [] });
      await chatty.closed;
      assert.ok(chatty.heard.length <= 2501);
    },
  );

  await t.step("another writer delays an answer, and a deleted game stays deleted", async () => {
    const game = await server.visitor().play("fury");
    using other = new DatabaseSync(box.db, { timeout: 30_000 });
    other.exec("BEGIN IMMEDIATE");
    const reply = game.answer("A1");
    assert.equal((await server.visitor().get("scores/fury")).status, 200);
    assert.equal(game.heard.length, 1);
    other.exec("COMMIT");
    const { id } = await reply;
    await box.ok(["delete", id]);
    game.send({ from: 1, to: 2, inputs: [[2, "A2", 0]] });
    await assertClosed(game, CLOSED.refused, /deleted/);
    assert.equal(row(id), undefined);
  });

  await t.step(
    "a game that was altered in the database is not continued or taken over",
    async () => {
      const ann = server.visitor();
      const [left, finished] = [await ann.play("fury"), await ann.play("oregon")];
      const ids = [(await left.playOn(2)).id, (await finished.playOn()).id];
      for (const game of [left, finished]) await game[Symbol.asyncDispose]();
      const keys = ids.map((id) => row(id).key);
      box.sql(`UPDATE sessions SET score = -1 WHERE key IN (${keys})`);
      for (
        const [route, query] of [["play/fury", { session: ids[0] }], ["play/oregon", {
          from: ids[1],
          step: 1,
        }]] as const
      ) {
        await assertClosed(
          await ann.socket(route, query),
          CLOSED.refused,
          /no longer plays as it was stored/,
        );
      }
      box.sql(`DELETE FROM sessions WHERE key IN (${keys})`);
    },
  );

  await t.step("a killed server goes on with the same game, and all verifies", async () => {
    const ann = server.visitor();
    await using before = await ann.play("oregon");
    const state = await before.playOn(7);
    await server.stop("SIGKILL");
    await server.restart();
    await using after = await ann.play("oregon");
    assert.deepEqual(after.state, state);
    await after.playOn();
    assert.equal(await server.stop(), 143);
    assert.deepEqual((await box.json(["verify", "--all", ...modules])).failed, []);
  });
});
