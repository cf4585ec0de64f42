import assert from "node:assert/strict";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { closeChallenge, createChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { isLocked, SessionLock } from "../../replays/store/sessions/locks.ts";
import { played, store } from "../recordings.ts";
import { Sandbox, until } from "../sandbox.ts";
import { Server, textOf, type Visitor } from "./server.ts";

const idsIn = (html: string) => [...html.matchAll(/href="sessions\/([\w-]+)"/g)].map((m) => m[1]);
const ids = async (visitor: Visitor, route: string) => idsIn((await visitor.get(route)).text);
const words = async (visitor: Visitor, route: string) => textOf((await visitor.get(route)).text);

Deno.test("every game can be found, and a left one given up", async (t) => {
  using box = new Sandbox();
  const noon = new Date(2020, 4, 17, 12).getTime();
  const flights = Array.from({ length: 60 }, (_, i) => played(flappy, 100 - i, { city: "Red" }));
  const guests = played(fury, 1, { player: "<b>&Bo", startedMs: noon });
  const bots = played(flappy, 2, { origin: "bot", player: "best", startedMs: noon + 1 });
  await using server = await Server.start(box);
  using db = new Database(box.db, "write");
  const ann = server.member("Ann"), stranger = server.visitor();
  store(box.db, [...flights, guests, bots]);

  await t.step("the pages hold every session once, in the order of their dates", async () => {
    const first = (await stranger.get("sessions")).text;
    const second = (await stranger.get("sessions?page=2")).text;
    assert.deepEqual(idsIn(first + second), [bots, guests, ...flights].map(({ id }) => id));
    assert.deepEqual([first, second].map((html) => html.includes('rel="next"')), [true, false]);
    assert.match(await words(stranger, "sessions?page=3"), /the list ends before it/);
    assert.equal((await ids(ann, "me?page=2")).at(9), flights.at(-1)!.id);
  });

  await t.step("filters combine, and a name links to its player's games", async () => {
    const day = "sessions?day=2020-05-17";
    assert.deepEqual(await ids(stranger, `${day}&player=&game=&origin=`), [bots.id, guests.id]);
    assert.deepEqual(await ids(stranger, `${day}&origin=Bot`), [bots.id]);
    const { text } = await stranger.get(`${day}&game=FURY`);
    assert.ok(!text.includes("<b>"));
    assert.deepEqual(await ids(stranger, /class="player" href="(.*?)"/.exec(text)![1]), [
      guests.id,
    ]);
    assert.match(await words(stranger, `${day}&player=Ann`), /No games match these filters/);
  });

  await t.step("a bad filter is named", async () => {
    for (const name of ["game", "day", "challenge", "origin"]) {
      const { status, text } = await stranger.get(`sessions?${name}=nonsense`);
      assert.equal(status, 400);
      assert.match(textOf(text), /That filter cannot be used: .*nonsense/);
    }
  });

  await t.step("a round is listed only for its player until the challenge closes", async () => {
    const cup = createChallenge(db, "Cup", fury, { rounds: 2 });
    await using round = await ann.playRound("cup");
    await round.playOn();
    assert.match(await words(ann, "me"), /FURY Cup , round 1 .* score \d+ .*? Secret for now/);
    assert.match(await words(stranger, "sessions?challenge=cup"), /are secret .* No games match/);
    assert.doesNotMatch(await words(stranger, "sessions?player=Ann"), /round 1/);
    closeChallenge(db, cup);
    assert.equal((await ids(stranger, "sessions?challenge=cup")).length, 1);
  });

  await t.step("a terminal's game is seen being played, and a copy of it is not", async () => {
    const battle = played(fury, 3, { player: "Cy" }, 1);
    const copy = played(fury, 3, { player: "Cy", id: "copy-of-it", freshSeed: false });
    store(box.db, [battle, copy]);
    using lock = new SessionLock(db);
    lock.take(battle.id);
    assert.match(await words(stranger, ""), /Being played now FURY Cy guest Being played, 1 step/);
    assert.deepEqual(await ids(stranger, "sessions?player=Cy"), [battle.id]);
    assert.ok(!(await ids(stranger, "")).includes(copy.id));
    lock.release(battle.id);
    assert.match(await words(stranger, "sessions?player=Cy"), /Left after 1 step/);
  });

  await t.step("only its owner gives a game up, and only once it is left", async () => {
    const owner = server.visitor();
    const socket = await owner.play("oregon");
    await socket.playOn(1);
    const [session] = await ids(stranger, "sessions?game=oregon");
    const form = { session, route: "sessions", query: "game=oregon" };
    assert.match((await owner.post("sessions", form)).text, /it is being played/);
    await socket[Symbol.asyncDispose]();
    await until(() => !isLocked(db, session), "the game to be left");
    assert.match(await words(owner, ""), /Your unfinished games .* Give up/);
    assert.doesNotMatch(await words(ann, "sessions?game=oregon"), /Give up/);
    assert.equal((await ann.post("sessions", form)).status, 403);
    assert.equal(
      (await owner.post("sessions", form)).headers.get("Location"),
      "sessions?game=oregon",
    );
    const again = await owner.post("sessions", { session, route: "//elsewhere" });
    assert.equal(again.headers.get("Location"), "./");
    assert.doesNotMatch(await words(owner, ""), /Your unfinished games/);
    assert.match(await words(stranger, "sessions?game=oregon"), /Given up after 1 step/);
    await using next = await owner.play("oregon");
    assert.equal(next.state.steps, 0);
  });
});
