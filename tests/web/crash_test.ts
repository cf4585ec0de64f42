// Games that crash on a server, or that play differently in their page.

import assert from "node:assert/strict";
import { loadGame } from "../../bench/load-game.ts";
import { stateDigest } from "../../cli/web/client/state-digest.ts";
import { CLOSED, PAGE_FAILED } from "../../cli/web/protocol.ts";
import { reproduceCrash } from "../../replays/session/crash.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { restore } from "../../replays/session/restore.ts";
import { verify } from "../../replays/session/verify.ts";
import { createChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { findSession } from "../../replays/store/sessions/sessions.ts";
import { deleteUnplayed } from "../../replays/store/sessions/tidy.ts";
import { Sandbox, until } from "../sandbox.ts";
import { buggy } from "./crashing-games.ts";
import { Server, type Socket, textOf } from "./server.ts";

Deno.test("a game that fails on a server", async (t) => {
  using box = new Sandbox();
  const paths = {
    solo: box.path(box.write("solo.ts", buggy("solo", "solo"))),
    match: box.path(box.write("match.ts", buggy("match", "match"))),
    ticks: box.path(box.write("ticks.ts", buggy("ticks", "ticks"))),
    hidden: box.path(box.write("hidden.ts", buggy("hidden", "solo", 'import "node:util";'))),
  };
  await using server = await Server.start(
    box,
    ...Object.values(paths).flatMap((path) => ["--game", path]),
  );
  using db = new Database(box.db, "write");
  const ann = server.member("Ann");
  const say = (socket: Socket, input: string, from = socket.state.steps) =>
    socket.send({ from, to: from + 1, inputs: [[from + 1, input, 5]], narrow: true });

  /** Waits for the page to be told, and checks that the latest session holds the crash. */
  async function assertCrashed(socket: Socket, where: object) {
    const { code, reason, links } = await socket.closed;
    assert.equal(code, CLOSED.refused);
    assert.match(reason, /It crashed (at step \d|while setting up)/);
    assert.doesNotMatch(reason, /secret \d/);
    const log = findSession(db, "last"), game = await loadGame(paths[log.game]);
    assert.partialDeepStrictEqual(log.error, where);
    assert.deepEqual([log.stopped, log.scores, verify(game, log)], [
      "game_threw",
      undefined,
      undefined,
    ]);
    assert.ok(reproduceCrash(game, log)!.message.includes(log.error!.message));
    const report = `session ${log.id}: .* crashed .*secret \\d+, at .*\\.ts:\\d+.* replay`;
    await until(() => new RegExp(report).test(server.complaints), "the organiser's report");
    return { log, reason, links: links! };
  }

  await t.step("a step's crash is stored, offered as a file, and told again later", async () => {
    await using bystander = await server.visitor().play("solo");
    const game = await ann.play("solo");
    await game.answer("on");
    say(game, "boom");
    const { log, links } = await assertCrashed(game, { source: "step", step: 2, input: "boom" });
    const file = (await server.visitor().get(links[0].href.slice(3))).text;
    box.write(links[0].download!, file);
    const { stdout } = await box.run(["verify", links[0].download!, "--game", paths.solo]);
    assert.match(stdout, /crash/);
    assert.ok(file.includes(log.error!.message));
    const again = await ann.socket("play/solo", { session: log.id });
    assert.deepEqual(await again.closed, await game.closed);
    assert.equal((await ann.get(`sessions/${bystander.state.id}?recording`)).status, 403);
    assert.equal((await bystander.answer("on")).steps, 1);
  });

  await t.step("so is one in a frame, a narrow frame or the targets", async () => {
    for (const input of ["smudge", "squeeze", "aim"]) {
      const game = await ann.play("solo");
      say(game, input);
      await assertCrashed(game, { source: "render", step: 1 });
    }
  });

  await t.step("so is one in the set-up, alone, against a bot or between people", async () => {
    const start = { source: "start" }, preset = "void";
    for (const game of ["solo", "ticks", "match"]) {
      const { links } = await assertCrashed(await ann.socket(`play/${game}`, { preset }), start);
      assert.equal((await ann.get(links[0].href.slice(3))).status, 200);
    }
    const first = await ann.play("match", { invite: "void", preset });
    const second = await server.visitor().socket("play/match", { invite: "void", preset });
    for (const socket of [first, second]) await assertCrashed(socket, start);
    deleteUnplayed(db, Date.now() + 1);
    assert.equal(box.sql("SELECT * FROM session_errors WHERE source = 'start'").length, 4);
    for (const route of ["", "me", "sessions"]) assert.equal((await ann.get(route)).status, 200);
  });

  await t.step("a match's crash is told to every seat, and nobody wins by it", async () => {
    const first = await ann.play("match", { invite: "boom" });
    const second = await server.visitor().play("match", { invite: "boom" });
    await first.until(({ id }) => id);
    say(first, "boom");
    for (const socket of [first, second]) await assertCrashed(socket, { seat: 0, input: "boom" });
    const alone = await ann.play("match", { with: "bot" });
    say(alone, "peek");
    await assertCrashed(alone, { source: "render", seat: 1 });
  });

  await t.step("an open challenge's crash gives its player only the session's id", async () => {
    const solo = await loadGame(paths.solo);
    createChallenge(db, "Cup", solo);
    const round = await ann.playRound("cup");
    say(round, "boom");
    const { log, reason, links } = await assertCrashed(round, { input: "boom" });
    assert.ok(reason.includes(log.id));
    assert.deepEqual(links.map(({ href }) => href), ["../challenges/cup"]);
    assert.equal((await ann.get(`sessions/${log.id}?recording`)).status, 403);

    createChallenge(db, "Void", solo, { options: { ground: false } });
    const { text } = await ann.post("challenges/void", {});
    const { id, error } = findSession(db, "last");
    assert.equal(error!.source, "start");
    assert.match(textOf(text), new RegExp(`attempt has not been used.* ${id}`));
    assert.doesNotMatch(text, /secret \d/);
    assert.equal((await ann.get(`sessions/${id}?recording`)).status, 403);
  });

  await t.step("the message of a game that only the server runs stays there", async () => {
    const game = await ann.play("hidden");
    say(game, "boom");
    const { links } = await assertCrashed(game, { input: "boom" });
    const { text } = await ann.get(links[0].href.slice(3));
    assert.match(text, /"input":"boom"/);
    assert.doesNotMatch(text, /secret \d|hidden\.ts/);
  });

  await t.step("a real-time game's crash is met again in the server's own copy", async () => {
    for (const [input, source] of [["boom", "step"], ["squeeze", "render"]]) {
      const game = await ann.play("ticks", { new: 1 });
      game.send({ from: 0, to: 9, inputs: [[9, input, null]], digest: PAGE_FAILED });
      await assertCrashed(game, { source, step: 9 });
    }
  });

  await t.step("a page whose copy differs is stopped, with no crash and no score", async () => {
    const ticks = await loadGame(paths.ticks);
    const differences = [
      { to: 8, inputs: [], digest: PAGE_FAILED },
      { to: 5, inputs: [], digest: PAGE_FAILED },
      { to: 8, inputs: [], digest: "another state" },
      { to: 8, inputs: [[7, "not a key", null]] },
      { to: 400, inputs: [], digest: "another ending" },
      { to: 401, inputs: [] },
    ];
    for (const message of differences) {
      const opened = await ann.play("ticks", { new: 1 }), { id, log: header } = opened.state;
      await opened[Symbol.asyncDispose]();
      const key = `(SELECT key FROM sessions WHERE id = '${id}')`;
      await until(() => !box.sql(`SELECT 1 FROM holds WHERE session = ${key}`)[0], "a close");
      // The server refuses more ticks than there has been time for, so the start is dated back.
      db.run("UPDATE sessions SET started_ms = started_ms - 60000 WHERE id = ?", id);
      const game = await ann.play("ticks", { session: id });
      const digest = stateDigest(restore(ticks, { ...header, steps: 5 }));
      game.send({ from: 0, to: 5, inputs: [], digest });
      assert.equal((await game.next()).steps, 5);
      game.send({ from: 5, ...message });
      assert.match((await game.closed).reason, /differently in your browser.*no score.*Math\.sin/);
      const log = findSession(db, id);
      assert.deepEqual(
        [log.stopped, log.score, log.error, verify(ticks, log)],
        ["diverged", null, undefined, undefined],
      );
      const report = new RegExp(`${id}: ticks played differently.*Math\\.sin`);
      await until(() => report.test(server.complaints), "the organiser's report");
      const again = await ann.socket("play/ticks", { session: id });
      assert.deepEqual(await again.closed, await game.closed);
    }
  });
});

Deno.test("two copies of a game differ by their view, but not by its last bit", async () => {
  using box = new Sandbox();
  const game = await loadGame(box.path(box.write("solo.ts", buggy("solo", "solo"))));
  const digestWith = (view: unknown) => {
    const session = new SessionEngine(game, { origin: "live", player: "Ann", seed: 1 });
    return stateDigest(Object.assign(session, { view: () => view }));
  };
  assert.equal(digestWith({ x: 0.1 + 0.2 }), digestWith({ x: 0.3 }));
  assert.notEqual(digestWith({ x: 0.300001 }), digestWith({ x: 0.3 }));
  assert.notEqual(digestWith({ x: 2 ** 52 }), digestWith({ x: 2 ** 52 + 1 }));
});
