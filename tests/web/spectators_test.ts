// These tests count the work that a server does, and hold one thread still to see who else waits.

import assert from "node:assert/strict";
import { loadGame } from "../../bench/load-game.ts";
import { CLOSED } from "../../cli/web/protocol.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { addAsks, addFrames, type ShownStep } from "../../replays/screen/rendered-frames.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { createChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { deleteSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { played, store } from "../recordings.ts";
import { Sandbox, until } from "../sandbox.ts";
import { assertClosed, replayDataOf, Server, type Socket, textOf } from "./server.ts";

/**
 * A game of 400 steps, which no browser can load. Given a name, it notes each render, and each time
 * that it plays step 1, where it also waits for as long as the file `hold` exists.
 */
const COUNTED = `
import { appendFileSync, existsSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
const note = (text) => Deno.args.includes("serve") && isMainThread
  ? appendFileSync(new URL("notes", import.meta.url), "main " + text + "\\n")
  : isMainThread || appendFileSync(new URL("notes", import.meta.url), text + "\\n");
export const counted = {
  id: "counted", rules: 1, options: (given) => ({ name: given?.name ?? "" }),
  start({ name }) {
    let count = 0;
    return {
      get ask() { return { id: "go", prompt: "On from " + count + "?", kind: "choice", choices: ["on", "off"] }; },
      get outcome() { return count === 400 ? { ending: "counted", score: 1 } : undefined; },
      step() {
        if (++count > 1 || !name) return;
        note("play " + name);
        while (existsSync(new URL("hold", import.meta.url))) {
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
        }
      },
      view: () => ({ name, count }), checkpoint: () => ({ count }),
    };
  },
  render({ name, count }) { if (name) note("render " + count); return ["count " + count]; },
};`;

Deno.test("long replays and their spectators", async (t) => {
  using box = new Sandbox();
  box.write("notes", "");
  box.write("counted.ts", COUNTED);
  const game = await loadGame(box.path("counted.ts"));
  const flight = played(flappy, 1);
  store(box.db, [flight]);
  await using server = await Server.start(box, "--game", box.path("counted.ts"));
  using db = new Database(box.db, "write");
  const guest = server.visitor();

  function playOn(session: SessionEngine, steps: number) {
    for (let i = 0; i < steps; i++) session.answer("on");
    saveSession(db, session.game, session.log);
    return session;
  }
  const stored = (name: string, steps: number) =>
    playOn(new SessionEngine(game, { origin: "live", player: "Ann", options: { name } }), steps);
  /** Returns what the game has noted since the last call. */
  function takeNotes() {
    const notes = box.read("notes").split("\n").filter(Boolean);
    box.write("notes", "");
    assert.deepEqual(notes.filter((note) => note.startsWith("main")), []);
    return notes;
  }
  const watch = ({ id }: { id: string }, after: number) =>
    server.visitor().socket(`sessions/${id}`, { session: id, after });
  const allReach = (sockets: Socket[], last: number) =>
    Promise.all(sockets.map((socket) => socket.until(({ steps }) => steps === last)));

  await t.step("a replay that is stuck delays nothing else, and is made once", async () => {
    const slow = stored("slow", 400), unwanted = stored("unwanted", 400);
    box.write("hold", "");
    const pages = Array.from({ length: 30 }, () => server.visitor().get(`sessions/${slow.id}`));
    await until(() => box.read("notes"), "the replay to start");
    // These clients have no cookies, so they count as one, and this request has to wait.
    const leaving = new AbortController();
    const left = server.visitor().get(`sessions/${unwanted.id}`, { signal: leaving.signal });
    for (const route of ["login", "play/flappy", "", "stats/flappy", "scores/flappy.csv"]) {
      assert.equal((await guest.get(route)).status, 200, route);
    }
    leaving.abort();
    await assert.rejects(left);
    assert.match((await guest.get(`play/flappy?standing=${flight.id}`)).text, /\b1\b/);
    await using ann = await server.member("Ann").play("duel", { opponent: "anyone" });
    await using bob = await server.member("Bob").play("duel", { opponent: "anyone" });
    await Promise.all([ann, bob].map((player) => player.until(({ id }) => id)));
    Deno.removeSync(box.path("hold"));

    for (const { status } of await Promise.all(pages)) assert.equal(status, 200);
    await server.visitor().get(`sessions/${slow.id}`);
    const notes = takeNotes();
    assert.ok(notes.filter((note) => note === "play slow").length <= 3);
    assert.equal(notes.filter((note) => note.startsWith("render")).length, 50);
    assert.ok(!notes.includes("play unwanted"));
    assert.equal(server.complaints, "");
  });

  await t.step("a shared page is still each visitor's own", async () => {
    const visitors = [guest, server.member("Cy"), server.visitor(), server.member("Di")];
    const pages = await Promise.all(visitors.map((who) => who.get(`sessions/${flight.id}`)));
    assert.deepEqual(pages.map(({ text }) => text.includes("Log in")), [true, false, true, false]);
    assert.match(pages[0].text, /<h1>.*href="\.\.\/sessions\?player=Ann/);
  });

  await t.step("a page has every ask, and fetches frames, each rendered once", async () => {
    const { id } = stored("fetched", 400);
    const { asks, rendered } = replayDataOf((await guest.get(`sessions/${id}`)).text);
    const steps: ShownStep[] = [];
    addAsks(steps, asks);
    addFrames(steps, rendered);
    takeNotes();
    for (const from of [400, 350, 350]) {
      addFrames(steps, JSON.parse((await guest.get(`sessions/${id}?frames=${from}`)).text));
    }
    assert.deepEqual([49, 50, 399, 400].map((at) => [steps[at].ask?.prompt, steps[at].frame]), [
      ["On from 49?", ["count 49"]],
      ["On from 50?", undefined],
      ["On from 399?", ["count 399"]],
      [undefined, ["count 400"]],
    ]);
    assert.equal(takeNotes().filter((note) => note.startsWith("render")).length, 51);
    for (const from of ["401", "-1", "1.5", "x", ""]) {
      assert.equal((await guest.get(`sessions/${id}?frames=${from}`)).status, 404, from);
    }
  });

  await t.step("thirty spectators, wherever they start, share one rendering", async () => {
    const session = stored("watched", 300);
    const sockets = await Promise.all(Array.from({ length: 30 }, (_, i) => watch(session, 10 * i)));
    await allReach(sockets, 300);
    await allReach(sockets, playOn(session, 2).steps);
    await allReach(sockets, playOn(session, 98).steps);
    // The session is played once while it runs, and once more when it has ended.
    const renders = (first: number, count: number) =>
      Array.from({ length: count }, (_, i) => `render ${first + i}`);
    assert.deepEqual(
      takeNotes(),
      ["play watched", ...renders(251, 52), "play watched", ...renders(351, 50)],
    );
    for (const [i, socket] of sockets.entries()) {
      const steps: ShownStep[] = Array(10 * i + 1);
      for (const { asks, rendered } of socket.heard.map((text) => JSON.parse(text))) {
        addAsks(steps, asks);
        addFrames(steps, rendered);
      }
      steps.forEach(({ ask }, at) =>
        assert.equal(ask?.prompt, at < 400 ? `On from ${at}?` : undefined)
      );
      assert.deepEqual([steps.length, steps[302].frame], [401, ["count 302"]]);
      assert.match(socket.state.over, /score 1/);
      await socket[Symbol.asyncDispose]();
    }
  });

  await t.step("a flight's spectators get its inputs, and hear when it is left", async () => {
    const session = new SessionEngine(flappy, { origin: "live", player: "Ann", seed: 5 });
    for (const input of ["flap", "wait", "flap"]) assert.equal(session.answer(input), undefined);
    saveSession(db, flappy, session.log);
    using lock = new SessionLock(db);
    assert.ok(lock.take(session.id));
    assert.match(textOf((await guest.get(`sessions/${session.id}`)).text), /Being played/);
    await using socket = await watch(session, 1);
    const { inputs, rendered, status } = await socket.next();
    assert.deepEqual([inputs, rendered, status], [[[3, "flap", null]], undefined, "Being played"]);
    lock.release(session.id);
    await socket.until(({ status }) => status === "Left unfinished");
    assert.match(textOf((await guest.get(`sessions/${session.id}`)).text), /Left unfinished/);
    for (const after of [4, -1, 0.5, NaN]) {
      await assertClosed(await watch(session, after), CLOSED.refused, /cannot be watched/);
    }
  });

  await t.step("nothing kept outlives a rename, an end, a new secret or a deletion", async () => {
    const session = stored("changed", 300), route = `sessions/${session.id}`;
    const replay = async () => replayDataOf((await guest.get(route)).text);
    const statuses = () =>
      Promise.all([route, `${route}?frames=0`].map(async (at) => (await guest.get(at)).status));
    assert.deepEqual(await statuses(), [200, 200]);
    playOn(session, 2);
    assert.equal((await replay()).log.steps, 300);
    playOn(session, 2);
    assert.equal((await replay()).log.steps, 304);
    db.run("UPDATE sessions SET player = 'Zed' WHERE id = ?", session.id);
    assert.equal((await replay()).log.player, "Zed");

    const hidden = await watch(session, 0);
    await hidden.next();
    createChallenge(db, "same seed", flappy);
    db.run("UPDATE rounds SET seed = ? WHERE round = 1", session.seed);
    playOn(session, 1);
    await assertClosed(hidden, CLOSED.refused, /any further/);
    assert.equal(hidden.heard.length, 1);
    assert.deepEqual(await statuses(), [403, 403]);
    db.run("UPDATE rounds SET seed = 0 WHERE round = 1");

    assert.equal((await replay()).sealed, true);
    playOn(session, 95);
    assert.deepEqual([(await replay()).sealed, (await replay()).log.steps], [false, 400]);
    deleteSession(db, session.id);
    assert.deepEqual(await statuses(), [404, 404]);

    const doomed = stored("deleted", 1), watcher = await watch(doomed, 0);
    await watcher.next();
    deleteSession(db, doomed.id);
    await assertClosed(watcher, CLOSED.refused, /has been deleted/);
    takeNotes();
  });
});
