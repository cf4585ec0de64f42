import assert from "node:assert/strict";
import { writeWalk } from "../crashing.ts";
import { Sandbox } from "../sandbox.ts";
import { CONNECT_FOUR } from "../seats.ts";
import { Server, type Socket } from "./server.ts";

function answer(socket: Socket, typed: string) {
  const { session, step } = socket.state;
  socket.send({ kind: "answer", session, step, typed, ms: 5 });
  return socket.next();
}

const shows = (socket: Socket, line: string) =>
  socket.until(({ picture, problem }) => picture.frame[0] === line && !problem);

Deno.test("serve --watch", async (t) => {
  using box = new Sandbox();
  const games = ["--game", writeWalk(box), "--game", CONNECT_FOUR];
  await using server = await Server.start(box, "--watch", ...games);
  const author = server.member("Ann");
  let page = await author.play("walk");
  const guest = await server.visitor().socket("play/walk", {}, { "X-Forwarded-For": "192.0.2.1" });
  await guest.next();

  await t.step("only the author sees where a game crashed", async () => {
    for (const socket of [page, guest]) {
      for (const typed of ["run", "boom"]) await answer(socket, typed);
    }
    assert.match(page.state.problem.place[0], /^in move \(rules\/move.ts:2:/);
    assert.match(guest.state.problem.message, /has met an error/);
  });

  await t.step("a save plays the answers again, with the one that crashed", async () => {
    const { session, step } = page.state;
    writeWalk(box, { bug: "none", stride: 4 });
    assert.match((await shows(page, "Distance 5")).news, /distance was 2, and is now 4/);
    await shows(guest, "Distance 5");
    assert.doesNotMatch(guest.heard.join(), /move\.ts|the bug|distance was/);
    page.send({ kind: "answer", session, step, typed: "walk", ms: 5 });
    assert.match((await answer(page, "fly")).refused, /walk/);
    assert.equal((await answer(page, "run")).end.score, 9);
  });

  await t.step("a syntax error waits for the next save", async () => {
    box.write("rules/move.ts", "export const move = (;");
    assert.match((await page.until(({ problem }) => problem)).problem.place[0], /move.ts:1:/);
    writeWalk(box, { bug: "none", stride: 5 });
    await shows(page, "Distance 11");
    page.send({ kind: "move", count: -1 });
    await shows(page, "Distance 6");
    page = await author.play("walk");
    assert.deepEqual([page.state.step, page.state.steps], [2, 3]);
  });

  await t.step("a bot answers in a match, and a step back is a whole turn", async () => {
    const match = await author.play("connect-four", { with: "bot" });
    await answer(match, "4");
    await match.until(({ step, picture }) => step === 2 && picture.ask);
    match.send({ kind: "move", count: -1 });
    assert.equal((await match.next()).step, 0);
  });

  await t.step("other pages use the saved code, and nothing ranks", async () => {
    const [{ id }] = box.sql("SELECT id FROM sessions WHERE score = 11");
    const { status, text } = await author.get(`sessions/${id}`);
    assert.equal(status, 200);
    assert.doesNotMatch(text, /no longer|differ/);
    assert.deepEqual(box.sql("SELECT DISTINCT unranked FROM sessions WHERE game = 'walk'"), [
      { unranked: "seed" },
    ]);
    assert.ok((await author.play("fury")).state.picture.ask);
  });

  await t.step("an open page gets its game back after a restart", async () => {
    assert.equal(await server.stop(), 143);
    await server.restart();
    await shows(await author.play("walk", { again: 1 }), "Distance 11");
  });
});
