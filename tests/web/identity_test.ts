// A page says who is playing and what for, and a browser keeps nothing of one person for the next.

import assert from "node:assert/strict";
import { CLOSED } from "../../cli/web/protocol.ts";
import { fury } from "../../games/fury/fury.ts";
import {
  closeChallenge,
  createChallenge,
  dailyOf,
  findChallenge,
  moveDeadline,
} from "../../replays/store/club/challenges.ts";
import { erasePlayer } from "../../replays/store/club/erase.ts";
import { setPassword } from "../../replays/store/club/players.ts";
import { renamePlayer } from "../../replays/store/club/renames.ts";
import { Database } from "../../replays/store/db/database.ts";
import { Sandbox } from "../sandbox.ts";
import { assertClosed, Server, type Socket, textOf, type Visitor } from "./server.ts";

const ANN = { name: "Ann", city: "Red", password: "correct horse" };

const words = async (who: Visitor, route: string) => textOf((await who.get(route)).text);

/** Waits for a refusal with the reason `why`, and returns its links by their labels. */
async function refusal(socket: Socket, why: RegExp) {
  await assertClosed(socket, CLOSED.refused, why);
  const { links = [] } = await socket.closed;
  return Object.fromEntries(links.map(({ label, href }) => [label, href]));
}

/** Opens the game at a link from a play page. */
function follow(who: Visitor, href: string) {
  const { pathname, searchParams } = new URL(href, `${who.url}play/fury`);
  return who.play(pathname.slice("/play/".length), Object.fromEntries(searchParams));
}

Deno.test("who is playing, and what for", async (t) => {
  using box = new Sandbox();
  box.env.TZ = "Asia/Kolkata";
  await using server = await Server.start(box);
  using db = new Database(box.db, "write");
  for (const name of ["Week 1", "Week 2"]) createChallenge(db, name, fury, { rounds: 2 });
  /** Any logout makes the server check its open games, which it otherwise does after a wait. */
  const refresh = () => server.visitor().post("", { do: "leave" });
  async function newGuest() {
    const guest = server.visitor();
    await guest.get("assets/style.css");
    return guest;
  }
  /** Sends a form twice at once. Like a browser, it takes no cookie from the first reply. */
  async function doubleClick(who: Visitor, route: string, fields: Record<string, string>) {
    const abandoned = server.visitor();
    for (const cookie of who.cookies) abandoned.cookies.set(...cookie);
    return (await Promise.all([abandoned.post(route, fields), who.post(route, fields)]))[1];
  }
  const ann = await newGuest();

  await t.step("a form that is sent twice acts once", async () => {
    assert.equal(
      (await doubleClick(ann, "register", { ...ANN, password: "first try" })).status,
      303,
    );
    assert.match(await words(ann, "me"), /Ann of Red/);
    await using game = await ann.play("fury");
    const change = { present: "first try", password: ANN.password };
    assert.equal((await doubleClick(ann, "me", change)).status, 303);
    assert.match(await words(ann, "me?changed"), /Ann of Red .* Changed/);
    assert.equal(box.sql("SELECT * FROM logins").length, 1);
    assert.equal((await game.playOn(1)).steps, 1, "her own open game goes on");

    await using round = await ann.playRound("week-1");
    await round.playOn();
    assert.equal((await ann.post("challenges/week-1", { round: "1" })).status, 409);
    assert.equal(box.sql("SELECT * FROM attempts").length, 1);
  });

  await t.step("the heading is that of the game that is open", async () => {
    await using round = await ann.playRound("week-2");
    const { id, context } = round.state;
    assert.equal(context.title, "FURY: Week 2, round 1 of 2");
    assert.deepEqual(context.player, { name: "Ann", city: "Red" });
    for (const other of [await newGuest(), server.member("Other")]) {
      assert.doesNotMatch(await words(other, `play/fury?session=${id}`), /Week 2/);
      await refusal(await other.socket("play/fury", { session: id }), /someone else's/);
    }
    const links = await refusal(await ann.socket("play/oregon", { session: id }), /not a game of/);
    assert.equal((await round.playOn(1)).steps, 1, "the first tab keeps its game");
    await using opened = await follow(ann, links["Open it"]);
    assert.equal(opened.state.id, id);
  });

  await t.step("a wrong preset leads to the right ones, and a game knows its own", async () => {
    const links = await refusal(await ann.socket("play/fury", { preset: "hard" }), /set up/);
    await using hard = await follow(ann, links["New game: Hard"]);
    await using resumed = await ann.play("fury", { session: hard.state.id });
    assert.equal(resumed.state.context.preset, "Hard");
  });

  await t.step("a reset password is told, and logging in leads back to the round", async () => {
    const bob = server.member("Bob");
    await using round = await bob.playRound("week-2");
    const { id } = await round.playOn(1);
    const [{ password: hash }] = box.sql("SELECT password FROM players WHERE name = 'Ann'");
    setPassword(db, { name: "Bob", city: "Red" }, String(hash));
    await refresh();
    const links = await refusal(round, /password has been changed/);
    const reloaded = await refusal(await bob.socket("play/fury", { session: id }), /logged out/);
    assert.equal(reloaded["Log in"], links["Log in"]);
    const { headers } = await bob.post(links["Log in"].slice(3), { ...ANN, name: "Bob" });
    await using again = await follow(bob, `../${headers.get("Location")}`);
    assert.deepEqual([again.state.id, again.state.steps], [id, 1]);

    erasePlayer(db, { name: "Bob", city: "Red" });
    await refresh();
    await refusal(again, /removed your account/);
  });

  await t.step("an open round is sent its new deadline", async () => {
    await using round = await server.member("Flo").playRound("week-2");
    assert.equal(round.state.context.deadline, "Week 2 is open until it is closed by hand.");
    moveDeadline(db, findChallenge(db, "week-2")!, Date.UTC(2999, 4, 17, 10, 30));
    await refresh();
    const { context } = await round.until(({ context }) => context.deadline.includes("closes"));
    assert.match(context.deadline, /^Week 2 closes on Fri 2999-05-17 16:00 /);
    assert.equal((await round.playOn(1)).steps, 1);
  });

  await t.step("a challenge that closes is told, and its game is kept", async () => {
    for (const name of ["week-2", "daily-fury"]) {
      const cy = server.member(`Cy ${name}`);
      await using round = await cy.playRound(name);
      const { id } = await round.playOn(2);
      const { slug } = closeChallenge(db, findChallenge(db, round.state.context.challenge)!);
      await refresh();
      const links = await refusal(round, /has closed/);
      assert.deepEqual(
        await refusal(await cy.socket("play/fury", { session: id }), /closed/),
        links,
      );
      assert.equal("Today's challenge" in links, name === "daily-fury");
      for (const route of ["me", `challenges/${slug}`]) {
        assert.ok((await cy.get(route)).text.includes(`sessions/${id}`), route);
      }
      await using branch = await follow(cy, links["Play on, unranked"]);
      assert.deepEqual([branch.state.steps, branch.state.context.title], [
        2,
        "FURY, taken over at step 2",
      ]);
    }
  });

  await t.step("an earlier day's unplayed daily challenge leads to today's", async () => {
    const route = `challenges/${dailyOf(db, fury, new Date(Date.now() - 2 * 86_400_000)).slug}`;
    assert.match(await words(ann, route), /Closed .* Today's challenge/);
    assert.match(textOf((await ann.post(route, {})).text), /has closed.* Today's challenge/);
    assert.equal((await ann.get("challenges/daily-fury-2999-01-01")).status, 404);
  });

  await t.step("a renamed player is told, and the old name stays theirs", async () => {
    await using game = await ann.play("fury");
    renamePlayer(db, ANN, { name: "Anne", city: "Red" });
    await refresh();
    const { context } = await game.until(({ context }) => context.notice);
    assert.match(context.notice, /renamed you Anne of Red/);
    assert.equal(context.player.name, "Anne");
    assert.match(await words(ann, "lobby"), /You are now Anne of Red/);
    await ann.post("me", { do: "noted" });
    assert.doesNotMatch(await words(ann, "lobby"), /You are now/);
    assert.equal((await server.visitor().post("register", ANN)).status, 409);
  });

  await t.step("logging in over a login ends it, and forgets the guest before it", async () => {
    const shared = server.member("Di");
    await shared.post("", { name: "Zed" });
    await using game = await shared.play("fury");
    await shared.enter("login", ANN);
    await refusal(game, /another player has logged in/);
    assert.deepEqual(box.sql("SELECT * FROM logins WHERE player LIKE '%di%'"), []);
    assert.match(await words(shared, ""), /You are now Anne of Red/);
    await shared.post("me", { do: "logout" });
    assert.doesNotMatch((await shared.get("play/fury")).text, /Zed|Di\b|Anne/);
  });

  await t.step("a guest can leave nothing for the next", async () => {
    const shared = await newGuest();
    await shared.post("", { name: "Zed" });
    await using game = await shared.play("oregon");
    const { id } = await game.playOn(1);
    assert.match(await words(shared, ""), /Your unfinished games/);
    await shared.post("", { do: "leave" });
    await refusal(game, /has left this browser/);
    assert.doesNotMatch(await words(shared, "play/oregon"), /Zed/);
    assert.doesNotMatch(await words(shared, ""), /Your unfinished games/);
    await refusal(await shared.socket("play/oregon", { session: id }), /someone else's/);
  });

  await t.step("a guest who logs in keeps the seat, in a match with no move yet", async () => {
    const guest = await newGuest();
    await using seat = await guest.play("duel", { invite: "x" });
    await using _other = await server.member("Ed").play("duel", { invite: "x" });
    const { id, seat: number } = await seat.until((state) => state.id);
    await guest.enter("login", ANN);
    assert.match((await seat.until(({ context }) => context.notice)).context.notice, /guest's/);
    await using reloaded = await guest.play("duel", { session: id });
    assert.deepEqual([reloaded.state.seat, reloaded.state.context.player.city], [number, null]);
    for (const route of ["", "lobby"]) {
      assert.ok((await guest.get(route)).text.includes(`play/duel?session=${id}`), route);
    }
    await guest.post("me", { do: "logout" });
    await refusal(reloaded, /logged out/);
    assert.ok(!(await guest.get("")).text.includes(`play/duel?session=${id}`));
  });

  await t.step("cookies of older versions and of other servers are left alone", async () => {
    const fay = server.member("Fay");
    fay.cookies.set("reprise_name", "Zed").set("reprise_login_0badcafe", "theirs");
    const before = [...fay.cookies];
    await using game = await fay.play("fury");
    assert.equal(game.state.context.player.name, "Fay");
    assert.match(await words(fay, "me"), /Fay of Red/);
    assert.deepEqual([...fay.cookies].slice(0, before.length), before);
    fay.cookies.set("reprise_login", "from an older server on this machine");
    assert.match(await words(fay, "me"), /Fay of Red/);
    await fay.post("me", { do: "logout" });
    assert.equal(fay.cookies.get("reprise_login_0badcafe"), "theirs");
    assert.doesNotMatch(await words(fay, "play/fury"), /Fay|Zed/);
  });

  await t.step("a time names its zone", async () => {
    const times = [...(await ann.get("me")).text.matchAll(/<time.*?>(.*?)</g)];
    assert.ok(times.length > 0);
    for (const [, text] of times) assert.match(text, /:\d\d UTC\+5:30$/);
  });
});
