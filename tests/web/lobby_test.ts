import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { nearestGroups } from "../../cli/web/server/lobby.ts";
import { TurnClock } from "../../cli/web/server/turn-clock.ts";
import { unpackFrames } from "../../replays/screen/rendered-frames.ts";
import { erasePlayer } from "../../replays/store/club/erase.ts";
import { renamePlayer } from "../../replays/store/club/renames.ts";
import { Database } from "../../replays/store/db/database.ts";
import { ROOT, Sandbox, until } from "../sandbox.ts";
import { TRIO } from "./games.ts";
import { assertClosed, replayDataOf, Server, type Socket, textOf, type Visitor } from "./server.ts";

const FOUR = `${ROOT}/docs/examples/connect-four.ts`;
const EASY = { preset: "Easy" };

/** Seats the visitors by an invitation, in their order. */
async function invited(game: string, visitors: Visitor[], query = {}) {
  const invite = crypto.randomUUID(), sockets = [];
  for (const visitor of visitors) sockets.push(await visitor.play(game, { invite, ...query }));
  for (const socket of sockets) await socket.until(({ id }) => id);
  return sockets;
}

/** Gives each answer from the seat whose turn it is, and waits until all have seen it. */
async function playAll(sockets: Socket[], answers: string[]) {
  for (const typed of answers) {
    const { turn, steps } = sockets[0].state;
    assert.equal((await sockets[turn].answer(typed)).refused, undefined, typed);
    for (const socket of sockets) await socket.until((state) => state.steps > steps);
  }
}

/** Waits for a match's end, and returns its words. */
const ended = async (socket: Socket) => (await socket.until(({ end }) => end)).end.words;
const closeAll = (...sockets: Socket[]) =>
  Promise.all(sockets.map((socket) => socket[Symbol.asyncDispose]()));

Deno.test("those nearest in rating are paired first", () => {
  const groups = (size: number, ...ratings: number[]) =>
    nearestGroups(ratings.map((rating) => ({ rating })), size)
      .map((group) => group.map(({ rating }) => rating));
  assert.deepEqual(groups(2, 1500, 1900, 1200, 1850, 1480), [[1480, 1500], [1850, 1900]]);
  assert.deepEqual(groups(2, 1000, 1490, 1500, 2000), [[1490, 1500], [1000, 2000]]);
  assert.deepEqual(groups(3, 1, 50, 52, 55), [[50, 52, 55]]);
  assert.deepEqual(groups(2, 1500), []);
});

Deno.test("the lobby and its matches", async (t) => {
  using box = new Sandbox();
  await using server = await Server.start(
    box,
    "--game",
    FOUR,
    "--game",
    box.write("trio.ts", TRIO),
  );

  await t.step(
    "a quick match is listed, played, rated and played again from the other side",
    async () => {
      const [ann, bob] = [server.member("Ann"), server.member("Bob")];
      await using lobby = await server.visitor().socket("lobby");
      assert.deepEqual(await lobby.next(), { own: [], open: [], running: [] });

      await using first = await ann.play("connect-four", { with: "anyone" });
      assert.deepEqual([first.state.missing, first.state.present], [1, ["Ann"]]);
      const [offer] = (await lobby.until(({ open }) => open.length)).open;
      assert.deepEqual([offer.title, offer.who.player, offer.rating, offer.provisional], [
        "Connect Four",
        "Ann",
        1500,
        true,
      ]);
      await using second = await bob.play("connect-four", { with: "anyone" });
      const sockets = [first, second];
      for (const socket of sockets) await socket.until(({ id }) => id);
      const { id } = first.state;
      assert.deepEqual(sockets.map(({ state }) => [state.seat, state.turn, !!state.picture.ask]), [
        [0, 0, true],
        [1, 0, false],
      ]);
      assert.ok(first.state.leftMs > 50_000 && second.state.leftMs > 50_000);
      assert.equal((await lobby.until(({ running }) => running.length)).running[0].id, id);
      await using annsLobby = await ann.socket("lobby");
      const { own, running } = await annsLobby.next();
      assert.deepEqual([own[0]?.id, running], [id, []]);
      assert.match(textOf((await bob.get("lobby")).text), /Your unfinished games Connect Four/);

      // An answer out of turn, a second copy of one and an illegal one all count for nothing.
      assert.equal((await second.answer("4")).steps, 0);
      assert.match((await first.answer("9")).refused, /Answer 1, 2/);
      await playAll(sockets, ["1"]);
      assert.equal((await first.answer("1", 0)).steps, 1);
      await playAll(sockets, [..."212121"]);
      assert.deepEqual(second.state.end, { words: "Ann wins: Four in a row" });

      assert.equal(
        (await bob.get(`play/connect-four?standing=${id}`)).text,
        "Ratings now: Ann 1662 (rank 1), Bob 1338 (rank 2). Still provisional.",
      );
      const json = await box.json(["scores", FOUR]);
      assert.deepEqual(json.map(({ name, wins, losses }) => [name, wins, losses]), [
        ["Ann", 1, 0],
        ["Bob", 0, 1],
      ]);
      assert.deepEqual(JSON.parse((await bob.get("scores/connect-four.json")).text), json);
      assert.match(
        textOf((await bob.get("scores/connect-four")).text),
        /1 Ann of Red provisional 1662 ± 290 1–0–0/,
      );
      assert.match(textOf((await bob.get("me")).text), /Connect Four .* Ann wins/);

      const outsider = await server.visitor().socket("play/connect-four", { rematch: id });
      await assertClosed(outsider, 4002, /Only a match that you have finished/);
      await using again = await bob.play("connect-four", { rematch: id });
      await first.until(({ rematch }) => rematch);
      await using accepted = await ann.play("connect-four", { rematch: id });
      assert.deepEqual([accepted.state.seat, (await again.until(({ id }) => id)).seat], [1, 0]);
      assert.equal((await box.run(["verify", "--all", "--game", FOUR])).code, 0);
    },
  );

  await t.step(
    "of two who join the last seat at once, one gets it and the other may watch",
    async () => {
      const invite = "secret", host = server.visitor();
      await using replaced = await host.play("duel", { invite });
      await using seated = await host.play("duel", { invite });
      await assertClosed(replaced, 4001, /waiting in another tab/);
      const rivals = await Promise.all([0, 1].map(() => server.visitor().play("duel", { invite })));
      const { id } = await seated.next();
      assert.deepEqual(rivals.map(({ state }) => state.taken ?? state.seat).sort(), [1, id].sort());

      // The same holds for a seat in the lobby's list, where the other is left waiting.
      await using lobby = await server.visitor().socket("lobby");
      await using waiter = await server.visitor().play("duel", { with: "anyone", ...EASY });
      const [{ join }] = (await lobby.until(({ open }) => open.length)).open;
      const joiners = await Promise.all(
        [0, 1].map(() => server.visitor().play("duel", { with: "anyone", join, ...EASY })),
      );
      assert.equal((await waiter.next()).seat, 0);
      assert.deepEqual(joiners.map(({ state }) => state.missing ? "waits" : state.seat).sort(), [
        1,
        "waits",
      ]);
      for (const socket of [...rivals, ...joiners]) await socket[Symbol.asyncDispose]();
    },
  );

  await t.step(
    "a guest plays the bot with no clock, comes back to it, and can take over",
    async () => {
      const guest = server.visitor(), left = await guest.play("duel", EASY), { id } = left.state;
      assert.deepEqual([left.state.seats[1].player, left.state.leftMs], ["best", undefined]);
      await left.answer("random");
      await left[Symbol.asyncDispose]();
      await using back = await guest.play("duel");
      assert.equal((await back.until(({ picture }) => picture.ask)).id, id);
      const early = await guest.socket("play/duel", { from: id, step: 1 });
      await assertClosed(early, 4002, /only once it has ended/);
      const { end } = await back.answer("resign");
      assert.equal(end.words, "best wins: guest resigned");
      assert.match((await guest.get(`play/duel?standing=${id}`)).text, /does not count/);

      await using branch = await server.visitor().play("duel", { from: id, step: 1 });
      const { seat, seats, picture } = branch.state;
      assert.deepEqual([seat, seats[0].origin, picture.ask.id], [1, "bot", "place"]);
    },
  );

  await t.step("three seats are filled, and a game that throws stops only its match", async () => {
    const visitors = [0, 1, 2].map(() => server.visitor());
    const [sound, broken] = [await invited("trio", visitors), await invited("trio", visitors)];
    assert.deepEqual(sound[0].heard.slice(0, 2).map((text) => JSON.parse(text).missing), [2, 1]);
    broken[0].send({ from: 0, to: 1, inputs: [[1, "boom", 5]] });
    for (const socket of broken) await assertClosed(socket, 4002, /^The game has met an error/);
    await playAll(sound, ["on", "on", "on"]);
    assert.equal(sound[0].state.end.words, "guest (seat 2) wins: Said");
    for (const socket of sound) await socket[Symbol.asyncDispose]();
  });

  await t.step("a slow bot holds up no one else, and one that fails only forfeits", async () => {
    await using slow = await server.visitor().play("trio", { with: "bot" });
    await slow.answer("ponder");
    await until(() => existsSync(box.path("pondering")), "the bot");
    await using other = await server.visitor().play("fury");
    assert.equal((await other.answer("A1")).steps, 1);
    await using failing = await server.visitor().play("trio", { with: "bot" });
    await failing.answer("trip");
    assert.match((await failing.until(({ end }) => end)).end.words, /by forfeit: best .* failed/);
    assert.match(server.complaints, /the bot threw: tripped/);
    assert.deepEqual(box.sql("SELECT message FROM session_errors WHERE source = 'bot'"), [
      { message: "the bot threw: tripped" },
    ]);
    // That other bot has had its turn while the slow one was still thinking.
    assert.equal(slow.heard.length, 2);
    box.write("go", "");
    assert.equal((await slow.until(({ end }) => end)).steps, 3);
  });

  await t.step(
    "a bot that leaks a rejection or never answers forfeits only its own match",
    async () => {
      const match = async (first: string) => {
        const socket = await server.visitor().play("trio", { with: "bot" });
        await socket.answer(first);
        return socket;
      };
      await using spinning = await match("spin");
      await until(() => existsSync(box.path("spinning")), "the bot");
      await using leaking = await match("leak"), sound = await match("on");
      assert.match(await ended(leaking), /by forfeit: best .* failed \(bot_threw\)/);
      assert.equal(await ended(sound), "best (seat 2) wins: Said");
      assert.match(await ended(spinning), /by forfeit: best .* failed \(bot_hung\)/);
      assert.match(server.complaints, /left a promise rejected: leaked/);
      assert.equal((await server.visitor().get("")).status, 200);
    },
  );

  await t.step("a player resigns out of turn, which ends the picture too", async () => {
    const sockets = await invited("duel", [server.member("Gus"), server.member("Hal")], EASY);
    await playAll(sockets, ["random", "random"]);
    const { id, turn, seats } = sockets[0].state;
    // It is too late to abort, and asking to does not resign.
    sockets[turn].send({ action: "abort" });
    assert.equal((await sockets[turn].answer("nowhere")).end, undefined);
    sockets[1 - turn].send({ action: "resign" });
    const words = `${seats[turn].player} wins: ${seats[1 - turn].player} resigned`;
    for (const socket of sockets) assert.equal(await ended(socket), words);
    const frame = stripVTControlCharacters(sockets[turn].state.picture.frame.join("\n"));
    assert.match(frame, /They resigned. You win the duel/);
    assert.equal(frame.match(/^ *[A-E] │.*/gm)!.join().match(/T/g)!.length, 8);
    assert.match((await server.visitor().get(`play/duel?standing=${id}`)).text, /1662/);
    await closeAll(...sockets);
  });

  await t.step("an offer of a rematch outlasts a reload, and knows who has left", async () => {
    const [ivy, jo] = [server.member("Ivy"), server.member("Jo")];
    const [first, second] = await invited("duel", [ivy, jo], EASY), { id } = first.state;
    await closeAll(second);
    assert.deepEqual((await first.next()).offline, [1]);
    const back = await jo.play("duel", { session: id });
    assert.deepEqual((await first.next()).offline, []);
    first.send({ action: "resign" });
    assert.match(await ended(back), /^Aborted/);
    assert.match((await jo.get(`play/duel?standing=${id}`)).text, /does not count/);

    await closeAll(first);
    await using offer = await ivy.play("duel", { rematch: id });
    assert.equal(offer.state.preset, "Easy");
    assert.deepEqual(offer.state.awaited, [{ name: "Jo", hasLeft: false }]);
    await closeAll(back);
    assert.equal((await offer.next()).awaited[0].hasLeft, true);
    await using reloaded = await jo.play("duel", { session: id });
    assert.deepEqual((await reloaded.until(({ rematch }) => rematch)).offline, []);
    await closeAll(offer);
    await reloaded.until(({ rematch }) => !rematch);
  });

  await t.step("a wait says who is missing, and who is on another level", async () => {
    const host = server.visitor();
    await using asked = await host.play("duel", { with: "friend" });
    const { invite } = asked.state, hosting = await host.play("duel", { invite });
    await closeAll(hosting);
    await using friend = await server.visitor().play("duel", { invite });
    assert.deepEqual([hosting.state.isHost, friend.state.isHost], [true, false]);

    await using easy = await server.visitor().play("duel", { with: "anyone", ...EASY });
    await using medium = await server.member("Kit").play("duel", { with: "anyone" });
    const [{ preset, who }] = (await easy.next()).otherPresets;
    assert.deepEqual([preset, who, medium.state.otherPresets[0].preset], ["Medium", "Kit", "Easy"]);
  });

  await t.step("a bot fills the third seat of an invitation or a quick match", async () => {
    for (const query of [{ invite: "two" }, { with: "anyone" }] as Record<string, string>[]) {
      await using first = await server.visitor().play("trio", query);
      await using second = await server.visitor().play("trio", query);
      assert.equal(second.state.missing, 1);
      second.send({ action: "bots" });
      for (const socket of [first, second]) await socket.until(({ id }) => id);
      assert.deepEqual(first.state.seats.map(({ origin }) => origin), ["live", "live", "bot"]);
      await playAll([first, second], ["on", "on"]);
      assert.equal(await ended(first), "best wins: Said");
    }
  });

  await t.step("a rename, a removal and a logout reach those who play or wait", async () => {
    const [cy, di, ed, flo] = ["Cy", "Di", "Ed", "Flo"].map((name) => server.member(name));
    const [renamed, removed] = [await invited("duel", [cy, di]), await invited("duel", [ed, di])];
    await using waiting = await flo.play("duel", { invite: "left" });
    await flo.post("me", { do: "logout" });
    await using friend = await server.visitor().play("duel", { invite: "left" });
    assert.equal(friend.state.missing, 1);
    await assertClosed(waiting, 4002, /have logged out/);

    using db = new Database(box.db, "write");
    renamePlayer(db, { name: "Cy", city: "Red" }, { name: "Cyril", city: "Red" });
    erasePlayer(db, { name: "Ed", city: "Red" });
    await renamed[1].until(({ seats }) => seats[0].player === "Cyril");
    for (const socket of removed) await assertClosed(socket, 4002, /has been deleted/);
    await using lobby = await server.visitor().socket("lobby");
    assert.doesNotMatch(JSON.stringify(await lobby.next()), /"(Cy|Ed)"/);
    await playAll(renamed, ["resign"]);
    assert.equal(renamed[0].state.end.words, "Di wins: Cyril resigned");
    const standing = await di.get(`play/duel?standing=${renamed[0].state.id}`);
    assert.equal(standing.text, "It does not count: over before every player had moved.");
    for (const socket of renamed) await socket[Symbol.asyncDispose]();
  });

  await t.step(
    "no message or page before the end depends on the other side's unhit tanks",
    async () => {
      const visitors = [server.visitor(), server.visitor()], watcher = server.visitor();

      /** All that reaches the seeker and a spectator, but for ids and clocks, and who opened. */
      async function heard(hider: number, spare: string, shots: string[]) {
        const sockets = await invited("duel", visitors, EASY), { id } = sockets[0].state;
        await using spectator = await watcher.socket(`sessions/${id}`, { session: id, after: 0 });
        const tanks = [["A1 down", "A2 down"], ["A1 down", "A2 down"]];
        tanks[hider][1] = spare;
        await playAll(sockets, tanks.flat());
        const opener = sockets[0].state.turn;
        await playAll(sockets, shots.flatMap((shot) => [shot, shot]));
        await spectator.until(({ steps }) => steps === sockets[0].state.steps);
        const { log, ...replay } = replayDataOf((await watcher.get(`sessions/${id}`)).text);
        const watched = spectator.heard.map((text) => JSON.parse(text));
        const told = [...sockets[1 - hider].heard];
        await closeAll(...sockets);
        const all = JSON.stringify([
          told.map((text) => ({ ...JSON.parse(text), id: 0, leftMs: 0 })),
          watched.flatMap(({ inputs }) => inputs),
          watched.flatMap(({ rendered }) => unpackFrames(rendered)),
          [replay, { ...log, id: 0, epochMs: 0, startedMs: 0 }],
        ]);
        return { opener, all };
      }

      const shots = fc.shuffledSubarray(["A1", "B1", "A2", "C3", "E1", "D2"], { minLength: 2 });
      const spares = fc.shuffledSubarray(["A4 across", "B5 down", "E4 across"], { minLength: 2 });
      await fc.assert(
        fc.asyncProperty(
          fc.constantFrom(0, 1),
          spares,
          shots,
          async (hider, [one, other], shots) => {
            const first = await heard(hider, one, shots);
            let second;
            do second = await heard(hider, other, shots); while (second.opener !== first.opener);
            assert.equal(second.all, first.all);
          },
        ),
        { seed: 3, numRuns: 4, endOnFailure: true },
      );
    },
  );
});

Deno.test("the clock forfeits a player who has gone, but a reload or a restart no one", async () => {
  using box = new Sandbox();
  await using server = await Server.start(box, "--game", box.write("trio.ts", TRIO));
  const visitors = [server.member("Ann"), server.member("Bob")];
  const before = await invited("duel", visitors, EASY), { id } = before[0].state;
  await playAll(before, ["A1 down"]);
  const { picture } = before[0].state;
  await server.stop("SIGKILL");
  // As if the server had been down for an hour.
  box.sql("UPDATE sessions SET started_ms = started_ms - 3600000");
  await server.restart();

  assert.match(textOf((await visitors[1].get("lobby")).text), /Your unfinished games FURY duel/);
  await using ann = await visitors[0].play("duel", { session: id });
  assert.deepEqual([ann.state.picture, ann.state.end], [picture, undefined]);
  await using reloaded = await visitors[0].play("duel", { session: id });
  await assertClosed(ann, 4001, /another tab/);
  await using stranger = await server.visitor().play("duel", { session: id });
  assert.deepEqual(stranger.state, { taken: id });
  await using bob = await visitors[1].play("duel", { session: id });
  reloaded.send({ from: 1, to: 2, inputs: [[2, "random", 5]] });
  await bob.until(({ turn }) => turn === 1);
  bob.send({ from: 2, to: 3, inputs: [[3, "A1 down", 5]] });
  await bob.until(({ steps }) => steps === 3);

  // It is Bob's turn. The clock starts when Ann opens the match, so nothing has to beat it.
  await server.stop();
  await server.restart("--turn", "1");
  await using waiting = await visitors[0].play("duel", { session: id });
  assert.deepEqual(waiting.state.offline, [1]);
  const unplayed = await invited("trio", [...visitors, server.member("Cy")]);
  assert.equal(await ended(waiting), "Ann wins by forfeit: Bob ran out of time");
  await using late = await visitors[1].play("duel", { session: id });
  assert.equal((await late.answer("random")).steps, 3);
  assert.match(late.state.picture.frame.join(), /You forfeited. They win the duel/);
  const json = await box.json(["scores", "duel"]);
  assert.deepEqual(json.map(({ name, wins }) => [name, wins]), [["Ann", 1], ["Bob", 0]]);
  assert.equal(replayDataOf((await visitors[1].get(`sessions/${id}`)).text).sealed, false);

  for (const socket of unplayed) assert.match(await ended(socket), /^Aborted/);
  assert.deepEqual(JSON.parse((await visitors[0].get("scores/trio.json")).text), []);
  await closeAll(...unplayed);
  assert.equal((await box.run(["verify", "--all", "--game", box.path("trio.ts")])).code, 0);
});

Deno.test("a turn's clock counts only the time in which the server runs", () => {
  let now = 0, slept = 0;
  const events: string[] = [];
  const clock = new TurnClock(
    60_000,
    {
      expired: () => events.push("expired"),
      stalled: () => events.push("stalled"),
    },
    () => now,
    () => now + slept,
  );
  // The test ticks the clock itself.
  clock.stop();
  const pass = (ms: number, times = 1) => {
    for (let i = 0; i < times; i++) {
      now += ms;
      clock.tick();
    }
    return [clock.leftMs, ...events.splice(0)];
  };
  assert.deepEqual(pass(250, 40), [50_000]);
  assert.deepEqual(pass(3_600_000), [50_000, "stalled"]);
  assert.deepEqual(pass(500, 98), [1000]);
  assert.deepEqual(pass(2000), [1000, "stalled"]);
  // Pages that have given up their sockets get time to connect again.
  assert.deepEqual(pass(20_000), [15_000, "stalled"]);
  assert.deepEqual(pass(250, 4), [14_000]);
  // Only the wall clock runs while the machine sleeps. Setting it back changes nothing.
  slept += 60_000;
  assert.deepEqual(pass(250), [15_000, "stalled"]);
  slept -= 3_600_000;
  assert.deepEqual(pass(250, 60), [0, "expired"]);
});
