import assert from "node:assert/strict";
import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { assertSound, files, GOLDEN, LiveGame, storeFlights } from "../faults/fixtures.ts";
import { Sandbox } from "../sandbox.ts";
import { terminalTest } from "../terminal.ts";

terminalTest(
  "a backup in mid-game or after a kill is one whole file, and restores",
  async (box) => {
    box.write("reprise.db", Deno.readFileSync(GOLDEN));
    Deno.chmodSync(box.db, 0o600);
    Deno.mkdirSync(box.path("out"));
    await using game = new LiveGame(box);
    await game.playFor(0.5);
    assert.deepEqual(await box.json(["backup", "out/b.db"]), { output: "out/b.db", sessions: 17 });
    await game.signal("SIGKILL");
    await game.exit();
    assert.match((await box.ok(["backup", "out/b.db"])).stdout, /to out\/b.db \(17 sessions\)/);
    assert.equal((await box.json(["import", "out/b.db", "--db", "club.db"])).added, 17);
    assert.deepEqual(readdirSync(box.path("out")), ["b.db"]);
    assert.equal(Deno.statSync(box.path("out/b.db")).mode! & 0o777, 0o600);

    // The steps in docs/reference/storage.md.
    const sessions = await box.json(["list"]);
    await box.ok(["delete", "last"]);
    for (const end of ["", "-wal", "-shm"]) rmSync(box.db + end, { force: true });
    copyFileSync(box.path("out/b.db"), box.db);
    assert.deepEqual(await box.json(["list"]), sessions);
    const { stdout } = await box.ok(["fury"], { stdin: "y\n2\nzoë\nsão paulo\ngolden\n" });
    assert.match(stdout, /Logout/);
    assert.equal(await assertSound(box), 17);
  },
);

Deno.test("a backup replaces nothing but an earlier backup", async () => {
  using box = new Sandbox();
  await box.fails(2, /there is no database at/, ["backup", "b.db"]);
  storeFlights(box.db, [10]);
  storeFlights(box.path("club.db"), [20]);
  box.write("notes.txt", "mine");
  box.write("gone.db-wal", "left by a crash");
  const before = files(box);
  const cases: [string, RegExp][] = [
    ["reprise.db", /is the database/],
    ["reprise.db-wal", /is the database/],
    ["club.db", /club.db: it is there already, and is not a backup/],
    ["notes.txt", /is not a backup/],
    [".", /is not a backup/],
    ["gone.db", /has left its WAL/],
  ];
  for (const [name, message] of cases) await box.fails(2, message, ["backup", name]);
  await box.fails(3, /cannot write no\/b.db: no such file or folder/, ["backup", "no/b.db"]);
  assert.deepEqual(files(box), before);
});

Deno.test("the first command that writes to a backup succeeds", async () => {
  using box = new Sandbox();
  await box.ok(["challenge", "create", "a", "--game", "fury"]);
  await box.ok(["backup", "copy.db"]);
  await box.ok(["challenge", "create", "b", "--game", "fury", "--db", "copy.db"]);
  assert.equal((await box.json(["challenge", "list", "--db", "copy.db"])).length, 2);
});
