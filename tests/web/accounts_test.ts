import assert from "node:assert/strict";
import { CLOSED } from "../../cli/web/protocol.ts";
import { fury } from "../../games/fury/fury.ts";
import { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { played, recordingOf } from "../recordings.ts";
import { Sandbox, until } from "../sandbox.ts";
import { assertClosed, replayDataOf, Server, textOf, type Visitor } from "./server.ts";

const ANN = { name: "Ann", city: "Oslo", password: "correct horse", code: "Otter" };
const BOB = { ...ANN, name: "Bob", code: " otter " };

Deno.test("accounts and challenges on the server", async (t) => {
  using box = new Sandbox();
  const stranger = played(fury, 1, { player: "Imp", city: "Far" });
  await box.ok(["import", box.write("r.jsonl", recordingOf(stranger))]);
  await box.ok(["challenge", "create", "Week 1", "--game", "oregon", "--rounds", 2]);
  await using server = await Server.start(box, "--code", "otter");
  const guest = server.visitor();
  const ann = await server.visitor().enter("register", ANN);
  const bob = await server.visitor().enter("register", BOB);
  const words = async (who: Visitor, route: string) => textOf((await who.get(route)).text);
  const row = (id: string) => box.sql(`SELECT * FROM sessions WHERE id = '${id}'`)[0];
  async function refused(route: string, fields: object, status: number, why: RegExp, who = guest) {
    const reply = await who.post(route, { ...ANN, ...fields });
    assert.match(textOf(reply.text), why);
    assert.equal(reply.status, status);
    assert.ok(
      !reply.text.includes(ANN.password) && ![...guest.cookies.keys()].join().includes("login"),
    );
  }

  await t.step("registering takes the code, a password and a name that is free", async () => {
    await refused("register", { name: "Cy", code: "" }, 403, /not the club's code/);
    await refused("register", { name: "Cy", password: "" }, 400, /at least 8/);
    await refused("register", { name: "Cy", city: " " }, 400, /city or team cannot be used/);
    await refused("register", { name: "ANN " }, 409, /taken/);
    assert.equal(box.sql("SELECT * FROM players").length, 3);
  });

  await t.step("an imported account is nobody's until the organiser sets a password", async () => {
    const imp = { name: "Imp", city: "Far" };
    await refused("register", imp, 409, /ask the organiser/);
    await refused("login", { ...imp, password: "" }, 403, /organiser can set it/);
    const { password } = await box.json(["players", "password", "Imp, Far"]);
    await server.visitor().enter("login", { ...imp, password });
  });

  await t.step("a new password works at once, even after too many wrong ones", async () => {
    const imp = { name: "Imp", city: "Far" };
    const browser = server.visitor();
    await browser.get("login");
    for (let i = 0; i < 5; i++) await refused("login", imp, 403, /No player has/, browser);
    await refused("login", imp, 429, /Too many tries/, browser);
    const { password } = await box.json(["players", "password", "Imp, Far"]);
    await browser.enter("login", { ...imp, password });
  });

  await t.step(
    "a login is a cookie that scripts cannot read, and leads to our pages only",
    async () => {
      const { headers } = await server.visitor().post("login?then=//elsewhere.example", ANN);
      assert.equal(headers.get("Location"), "./");
      const cookie = headers.getSetCookie().find((one) => one.startsWith("reprise_login"))!;
      assert.match(cookie, /Max-Age=\d+;.*HttpOnly; SameSite=Lax/);
      assert.ok(!JSON.stringify(box.sql("SELECT * FROM logins")).includes(cookie.split(/[=;]/)[1]));
    },
  );

  await t.step("a player's game is ranked, and a guest never passes for them", async () => {
    await using own = await ann.play("fury");
    const { id } = await own.playOn();
    assert.match(
      (await ann.get(`play/fury?standing=${id}`)).text,
      /total is now \d+, which is rank/,
    );
    await refused("", { name: "Ann, Oslo" }, 400, /comma/);
    await guest.post("", { name: "Ann" });
    await using theirs = await guest.play("oregon");
    assert.equal(row((await theirs.playOn()).id).player_key, null);
    assert.match(await words(bob, "scores/oregon"), /Ann guest/);
    assert.match(await words(bob, "scores/fury"), /Ann of Oslo .* Totals .* Imp of Far 1 imported/);
    assert.match(await words(bob, "scores/fury?local=1"), /Totals .* Imp of Far 100 0 0/);
    assert.match(await words(bob, "scores/fury?since=2999-01-01"), /No ranked games match/);
    assert.equal((await bob.get("scores/fury.csv?since=3/4")).status, 400);
    assert.match(await words(bob, "stats/oregon"), /1 finished game .* Where games end: mileage/);
    assert.match(await words(bob, "stats/fury?player=Bob"), /No finished games/);
  });

  await t.step("a game goes on from any of its player's browsers, and from no other", async () => {
    await using game = await ann.play("fury");
    const { id } = await game.playOn(2);
    assert.ok((await ann.get("me")).text.includes(`play/fury?session=${id}`));
    assert.match(await words(ann, "me"), /Ann of Oslo .* Your bests .* FURY/);
    assert.match(await words(guest, "me"), /Log in/);
    for (const other of [guest, bob]) {
      assert.ok(!(await other.get("me")).text.includes(id));
      const theirs = await other.socket("play/fury", { session: id });
      await assertClosed(theirs, CLOSED.refused, /someone else's/);
    }
    const phone = await server.visitor().enter("login", ANN);
    const moved = await phone.play("fury");
    assert.deepEqual([moved.state.id, moved.state.steps], [id, 2]);

    using db = new Database(box.db, "write"), terminal = new SessionLock(db);
    assert.equal(terminal.take(id), false);
    await phone.post("me", { do: "logout" });
    await assertClosed(moved, CLOSED.refused, /logged out/);
    const afterwards = await phone.socket("play/fury", { session: id });
    await assertClosed(afterwards, CLOSED.refused, /someone else's/);
    await until(() => terminal.take(id), "the server to let go");
    await assertClosed(await ann.socket("play/fury"), CLOSED.elsewhere, /in a terminal/);
  });

  await t.step(
    "a round is one attempt, and secret from all until the challenge closes",
    async () => {
      assert.match((await guest.post("challenges/week-1", {})).headers.get("Location")!, /login/);
      await using first = await ann.playRound("week-1");
      const { id } = await first.playOn(3);
      await using again = await ann.playRound("week-1");
      assert.deepEqual([again.state.id, again.state.steps], [id, 3]);
      assert.ok(!(await bob.get("")).text.includes(id));
      await again.playOn();
      await using second = await ann.playRound("week-1");
      await second.playOn();
      await refused("challenges/week-1", {}, 400, /has played every round/, ann);
      await using left = await bob.playRound("week-1");
      const { seed } = row((await left.playOn(2)).id);
      assert.equal(row(id).seed, seed);

      const routes = ["", "me", "challenges", "challenges/week-1", "challenges/week-1.json"];
      for (const who of [guest, ann, bob]) {
        assert.equal((await who.get(`sessions/${id}`)).status, 403);
        for (const route of [...routes, "scores/oregon.json", "stats/oregon?challenge=week-1"]) {
          const { status, text } = await who.get(route);
          assert.ok(status === 200 && !text.includes(String(seed)), route);
          assert.ok(!text.includes(`sessions/${id}`), route);
        }
        const watcher = await who.socket(`sessions/${id}`, { session: id, after: 0 });
        await assertClosed(watcher, CLOSED.refused, /cannot be watched/);
        await assertClosed(
          await who.socket("play/oregon", { from: id, step: 1 }),
          CLOSED.refused,
          /secret/,
        );
      }
      assert.ok(!again.heard.join().includes(String(seed)));

      await box.ok(["challenge", "close", "week-1"]);
      for (const session of [id, left.state.id]) {
        assert.equal(replayDataOf((await guest.get(`sessions/${session}`)).text).log.seed, seed);
      }
      assert.ok((await guest.get("challenges/week-1")).text.includes(`sessions/${id}`));
      await refused("challenges/week-1", {}, 400, /has closed/, bob);
      const late = await bob.socket("play/oregon", { session: left.state.id });
      await assertClosed(late, CLOSED.refused, /has closed/);
    },
  );

  await t.step("every game has a daily challenge, whose seed reaches only a player", async () => {
    assert.match(await words(guest, "challenges"), /Today Flappy, 1 round Daily challenge, /);
    await using hers = await ann.playRound("daily-flappy"),
      his = await bob.playRound("daily-flappy");
    assert.equal(hers.state.log.seed, his.state.log.seed);
    assert.equal((await guest.get(`sessions/${hers.state.id}`)).status, 403);
  });

  await t.step("logins outlast a restart, and a new password ends the others", async () => {
    const phone = await server.visitor().enter("login", BOB);
    await server.stop();
    await server.restart();
    await refused("me", { present: "wrong" }, 403, /not your present password/, phone);
    await phone.post("me", { present: BOB.password, password: "battery staple" });
    assert.match(await words(phone, "me"), /Bob of Oslo/);
    assert.doesNotMatch(await words(bob, "me"), /Bob of Oslo/);
    await bob.enter("login", { ...BOB, password: "battery staple" });
  });

  await t.step("guessing is slowed, and the class behind the same address is not", async () => {
    const guess = (who: Visitor, name: string) =>
      who.post("login", { ...ANN, name, password: "x" });
    const statuses = async (count: number, who: () => Visitor, name: string) =>
      (await Promise.all(Array.from({ length: count }, () => guess(who(), name))))
        .filter(({ status }) => status === 403).length;
    assert.equal(await statuses(8, () => guest, "Ann"), 5);
    assert.equal(await statuses(30, () => server.visitor(), "Nobody"), 20);
    await server.visitor().enter("login", ANN);
  });
});
