// The database is deleted, moved or replaced while it is open.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { flappy, openStore, play } from "../../mod.ts";
import { Sandbox, until } from "../sandbox.ts";
import { terminalTest } from "../terminal.ts";
import { together } from "../together.ts";
import { assertSound, contents, LiveGame, storeFlights } from "./fixtures.ts";

terminalTest("a game whose database is gone leaves its recording on any signal", async () => {
  await together(["SIGHUP", "SIGINT", "SIGTERM"] as const, async (box, signal) => {
    await using game = new LiveGame(box);
    await game.playFor(0.3);
    Deno.removeSync(box.db);
    await game.signal(signal);
    assert.equal(await game.exit(), 3);
    assert.match(game.text.replaceAll("\n", ""), /The session is in \S+ instead/);
    assert.equal((await box.json(["import", "."])).added, 1);
  });
});

terminalTest("a database that is renamed over the open one stays sound", async (box) => {
  storeFlights(box.path("synced"), [500, 5000, 50]);
  const synced = contents(box, box.path("synced"));
  await using game = new LiveGame(box);
  await game.playFor(0.3);
  Deno.renameSync(box.path("synced"), box.db);
  await until(() => !existsSync(`${box.db}-wal`), "the old WAL to go");
  await box.ok(["oregon", "--bot", "random", "--headless"]);
  assert.match((await game.quit(3)).text.replaceAll("\n", ""), /replaced by another file/);
  assert.equal((await box.json(["import", "."])).added, 1);
  assert.equal(await assertSound(box), 5);
  assert.deepEqual(contents(box).filter(({ id }) => synced.some((old) => old.id === id)), synced);
});

Deno.test("a database that is moved keeps what was saved, and takes no more in silence", () => {
  using box = new Sandbox();
  {
    using store = openStore(box.db);
    store.save(play(flappy));
    Deno.renameSync(box.db, box.path("moved.db"));
    assert.throws(() => store.save(play(flappy)), /it was moved or deleted/);
  }
  assert.ok(box.sql("SELECT id FROM sessions", box.path("moved.db")).length > 0);
  assert.ok(!existsSync(`${box.db}-wal`));
});
