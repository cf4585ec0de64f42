import assert from "node:assert/strict";
import { renderRoute } from "../../cli/web/routes.ts";
import { newSession } from "../../cli/web/server/choose-session.ts";
import type { Visitor } from "../../cli/web/visitor.ts";
import { GAMES } from "../../games/catalog.ts";
import { duel } from "../../games/duel/duel.ts";
import { fury } from "../../games/fury/fury.ts";
import { branch } from "../../replays/session/cursor.ts";
import { restore } from "../../replays/session/restore.ts";
import { openAttempt } from "../../replays/store/club/attempts.ts";
import { dailyOf } from "../../replays/store/club/challenges.ts";
import { register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { deleteSession, loadSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { played } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { playRandomly } from "../sessions.ts";
import { dataOf, textOf } from "./server.ts";

const games = GAMES.map((game) => ({ game, name: game.id, runsInBrowser: true }));
const GUEST = { guest: "1", name: "Bo" };
const page = async (db: Database, route: string, visitor?: Visitor) =>
  (await renderRoute({ route, games, db, visitor, query: {} })).body;

Deno.test("a branch's page names its parent, and links to it while it is stored", async () => {
  using box = new Sandbox();
  using db = new Database(box.db, "write");
  const parent = played(fury, 1, { player: "<b>Ann" });
  const { log } = playRandomly(branch(fury, parent, 3, { origin: "live", player: "Bo" }), 300);
  for (const session of [parent, log]) saveSession(db, fury, session);
  const route = `sessions/${log.id}`;
  const served = await page(db, route, GUEST);
  assert.match(textOf(served), /Taken over at step 3 from &lt;b>Ann \(00000001\)/);
  assert.ok(served.includes(`href="../sessions/${parent.id}#step=3"`));
  assert.ok((await page(db, route)).includes(`href="../sessions/${parent.id}.html#step=3"`));
  deleteSession(db, parent.id);
  assert.match(await page(db, route, GUEST), /Taken over at step 3 from session 00000001</);
});

Deno.test("a served take-over has the seat that was asked for, if there is one", () => {
  using box = new Sandbox();
  using db = new Database(box.db, "write");
  const seats = ["Ann", "Cy"].map((player) => ({ origin: "live" as const, player, city: null }));
  const match = played(duel, 1, { seats });
  saveSession(db, duel, match);
  const players = (seat?: string) =>
    newSession(db, duel, GUEST, { from: match.id, step: "0", seat }).log.seats!
      .map(({ player }) => player).join();
  assert.deepEqual([players(), players("1")], ["Bo,best", "best,Bo"]);
  for (const seat of ["2", "-1", "", "1.0"]) assert.throws(() => players(seat), /no such seat/);
});

Deno.test("the home page has today's challenges, and where the visitor stands", async () => {
  using box = new Sandbox();
  using db = new Database(box.db, "write");
  const player = { name: "Ann", city: "Oslo" }, ann = { ...GUEST, player };
  register(db, { ...player, password: "no hash" });
  const today = async (visitor: Visitor) => textOf(await page(db, "", visitor));
  assert.match(await today(ann), /Today's challenge .* FURY No score yet Play /);
  const { session } = openAttempt(db, fury, dailyOf(db, fury), player);
  assert.match(await today(ann), /FURY No score yet Continue /);
  const { log } = playRandomly(restore(fury, loadSession(db, session)!), 300);
  saveSession(db, fury, log);
  assert.ok((await today(ann)).includes(`FURY You scored ${log.score}: rank 1 of 1 The Oregon`));
  assert.ok((await today(GUEST)).includes(`FURY Ann leads with ${log.score} Play`));

  const site = await page(db, "");
  assert.doesNotMatch(site, /Today/);
  for (const { frames, ms } of dataOf(site).previews) {
    assert.ok(frames.length > 1 && frames.length * ms < 5000);
  }
});
