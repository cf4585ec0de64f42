// A database of format 1 is read as it is, and is migrated whole or not at all.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { Database } from "../../replays/store/db/database.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { assertSound, contents, execute, files, GOLDEN } from "./fixtures.ts";

const PLAY = ["oregon", "--bot", "random", "--headless"];

function oldBox() {
  const box = new Sandbox();
  box.write("reprise.db", Deno.readFileSync(GOLDEN));
  return box;
}

const formatOf = (box: Sandbox) => box.sql("PRAGMA user_version")[0].user_version;

Deno.test("reading an old file changes nothing, whether or not it is read-only", async () => {
  for (const mode of [0o644, 0o444]) {
    using box = oldBox(), other = new Sandbox();
    Deno.chmodSync(box.db, mode);
    const before = files(box);
    for (const words of ["list", "show last", "scores fury", "verify --all"]) {
      await box.ok(words.split(" "));
    }
    assert.equal((await other.json(["import", box.db])).added, 16);
    assert.deepEqual(files(box), before);
  }
});

Deno.test("the WAL of a killed writer is read, and is not folded into the file", async () => {
  using box = oldBox(), left = new Sandbox(), other = new Sandbox();
  {
    using writer = new DatabaseSync(box.db);
    writer.exec("PRAGMA journal_mode = wal; DELETE FROM sessions WHERE key > 10");
    for (const end of ["", "-wal"]) copyFileSync(box.db + end, left.db + end);
  }
  const data = () => files(left).filter(([name]) => !name.endsWith("-shm"));
  const before = data();
  assert.equal((await left.json(["verify", "--all"])).verified, 10);
  assert.equal((await other.json(["import", left.db])).added, 10);
  assert.deepEqual(data(), before);
});

Deno.test("eight writers that start at once migrate an old file, and lose nothing", async () => {
  using box = oldBox();
  await Promise.all(Array.from({ length: 8 }, () => box.ok(PLAY)));
  assert.equal(formatOf(box), 3);
  assert.equal(await assertSound(box), 24);
});

Deno.test("a writer that is killed in mid-migration leaves the old format, whole", async () => {
  using box = oldBox();
  const before = contents(box);
  // With so small a cache, the half-made tables reach the disk before the kill.
  const program = `
    import { DatabaseSync } from "node:sqlite";
    import { Database } from ${JSON.stringify(`${ROOT}replays/store/db/database.ts`)};
    const { exec } = DatabaseSync.prototype;
    DatabaseSync.prototype.exec = function (sql) {
      exec.call(this, "PRAGMA cache_size = 1; " + sql);
      if (sql.includes("CREATE TABLE")) Deno.kill(Deno.pid, "SIGKILL");
    };
    new Database("reprise.db", "write");`;
  const config = ["--config", `${ROOT}deno.json`];
  const { code, stderr } = await box.exec(
    [Deno.execPath(), "run", "-A", ...config, box.write("killed.ts", program)],
  );
  assert.equal(code, 137, stderr);
  assert.ok(Deno.statSync(`${box.db}-wal`).size > 0);
  assert.equal(await assertSound(box), 16);
  assert.equal(formatOf(box), 1);
  assert.deepEqual(contents(box), before);
  await box.ok(PLAY);
  assert.equal(formatOf(box), 3);
  assert.equal(await assertSound(box), 17);
});

Deno.test("a migration says if it is long, and renames what the user had under its names", () => {
  using box = oldBox();
  execute(
    box.db,
    `CREATE TABLE "Step_Notes" AS SELECT 'mine' text; CREATE VIEW session_errors AS SELECT text FROM step_notes;
     CREATE INDEX sessions_started ON sessions (epoch_ms)`,
  );
  Deno.truncateSync(box.db, 50 * 2 ** 20);
  const notes: string[] = [];
  for (const _ of [1, 2]) {
    using db = new Database(box.db, "write", (note) => notes.push(note));
    assert.deepEqual({ ...db.get<object>("SELECT * FROM session_errors_own") }, { text: "mine" });
  }
  assert.deepEqual(
    notes.map((note) => /^Upgrading|\w+_own/.exec(note)![0]).sort(),
    ["Upgrading", "session_errors_own", "sessions_started_own", "step_notes_own"],
  );
});
