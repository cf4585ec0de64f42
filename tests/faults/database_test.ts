// Files that reprise must refuse to use as its database, and must leave as they are.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { Database } from "../../replays/store/db/database.ts";
import { REPRISE, ROOT, Sandbox } from "../sandbox.ts";
import { execute, files, storeFlights } from "./fixtures.ts";

const PLAY = ["oregon", "--bot", "random", "--headless"];
const WRITERS = [
  PLAY,
  ["import", `${ROOT}/replays/samples/fury.jsonl`],
  ["eval", "fury", "--bot", "random", "--seeds", "1", "--record"],
  ["delete", "last"],
];
const READER = ["verify", "--all"];

async function assertRefused(box: Sandbox, message: RegExp, commands = [PLAY, READER]) {
  // SQLite's index of a WAL holds no data, and any reader makes one.
  const data = () => files(box).filter(([name]) => !name.endsWith("-shm"));
  const before = data();
  for (const args of commands) {
    const { stderr } = await box.fails(3, message, args);
    assert.match(stderr, /^reprise: cannot use the database .*reprise\.db: .*\n$/);
    assert.deepEqual(data(), before, args[0]);
  }
}

Deno.test("another program's database is refused by every writer, and left untouched", async () => {
  using box = new Sandbox();
  execute(box.db, "CREATE TABLE sessions (name); INSERT INTO sessions VALUES ('theirs')");
  await assertRefused(box, /not a reprise database/, [...WRITERS, READER]);
});

Deno.test("so is one that has no tables yet, but bears another program's mark", async () => {
  using box = new Sandbox();
  execute(box.db, "PRAGMA application_id = 7");
  await assertRefused(box, /not a reprise database/);
});

Deno.test("the WAL that another program left behind is not folded into its file", async () => {
  using box = new Sandbox();
  {
    using theirs = new DatabaseSync(box.path("open.db"));
    theirs.exec("PRAGMA journal_mode = wal; CREATE TABLE notes (text)");
    for (const end of ["", "-wal"]) copyFileSync(box.path(`open.db${end}`), box.db + end);
  }
  await assertRefused(box, /not a reprise database/);
});

Deno.test("a file that is no database is refused, however short", async () => {
  using box = new Sandbox();
  for (const text of ["\n", "name,score\n", "name,score\n".repeat(1000)]) {
    box.write("reprise.db", text);
    await assertRefused(box, /not a reprise database/);
  }
});

Deno.test("a database from a newer reprise is refused, and left untouched", async () => {
  using box = new Sandbox();
  storeFlights(box.db, [100]);
  execute(box.db, "PRAGMA user_version = 99");
  await assertRefused(box, /from a newer reprise \(format 99/, [...WRITERS, READER]);
});

const DAMAGE: Record<string, (bytes: Uint8Array) => Uint8Array> = {
  "cut short": (bytes) => bytes.subarray(0, bytes.length / 2),
  "overwritten after its first page": (bytes) => bytes.fill(0xa5, 4096),
  "overwritten in its last page": (bytes) => bytes.fill(0xa5, -4096),
};

for (const [name, damage] of Object.entries(DAMAGE)) {
  Deno.test(`a database that was ${name} is called damaged, and left untouched`, async () => {
    using box = new Sandbox();
    storeFlights(box.db, [10_000]);
    box.write("reprise.db", damage(Deno.readFileSync(box.db)));
    await assertRefused(box, /it is damaged/);
  });
}

Deno.test("a read-only database can be read, and is not written even by root", async () => {
  using box = new Sandbox();
  storeFlights(box.db, [100]);
  Deno.chmodSync(box.db, 0o444);
  const before = files(box);
  await assertRefused(box, /it is read-only/, WRITERS);
  assert.equal((await box.json(READER)).verified, 1);
  assert.deepEqual(files(box), before);
});

Deno.test("a database in a read-only folder can be read, and refuses a game", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = new Sandbox();
  storeFlights(box.db, [100]);
  const before = files(box);
  // Root first gives up its right to ignore permissions.
  const reprise = [...Deno.uid() ? [] : ["setpriv", "--bounding-set=-dac_override"], ...REPRISE];
  Deno.chmodSync(box.dir, 0o555);
  const read = await box.exec([...reprise, ...READER]),
    write = await box.exec([...reprise, ...PLAY]);
  Deno.chmodSync(box.dir, 0o755);
  assert.match(read.stdout, /1 session verified/, read.stderr);
  assert.match(write.stderr, /^reprise: cannot use the database .*(read-only|permissions)\n$/);
  assert.equal(write.code, 3);
  assert.deepEqual(files(box), before);
});

Deno.test("a folder, or a path through a file, is refused as a database", async () => {
  using box = new Sandbox();
  box.write("notes.txt", "mine");
  await box.fails(3, /it is a folder/, [...PLAY, "--db", "."]);
  await box.fails(3, /check its path/, [...PLAY, "--db", "notes.txt/games.db"]);
  assert.deepEqual(files(box), [["notes.txt", btoa("mine")]]);
});

Deno.test("a schema that is not ours is refused, but a user's own views and indexes are not", async () => {
  const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT";
  const cases: [string, RegExp][] = [
    [
      `DROP TABLE players; CREATE VIEW players AS ${endless} i name, i city, i since_ms FROM n`,
      /schema is not reprise's \("players" is missing or changed/,
    ],
    ["ALTER TABLE draws ADD COLUMN extra INT AS (1)", /"draws" is missing or changed/],
    ["DROP TRIGGER delete_rows", /"delete_rows" is missing or changed/],
    [
      `CREATE TRIGGER spin AFTER INSERT ON sessions BEGIN ${endless} max(i) FROM n; END`,
      /the trigger "spin" was added/,
    ],
  ];
  for (const [sql, message] of cases) {
    using box = new Sandbox();
    storeFlights(box.db, [100]);
    execute(box.db, sql);
    await assertRefused(box, message, [PLAY]);
    await box.fails(2, message, ["import", box.db, "--db", "other.db"]);
  }
  using box = new Sandbox();
  storeFlights(box.db, [100]);
  execute(
    box.db,
    `CREATE VIEW pragma_user_version AS ${endless} max(i) user_version FROM n;
     CREATE INDEX mine ON draws (value); CREATE TABLE remarks (text); ANALYZE`,
  );
  await box.ok(PLAY);
  assert.equal((await box.json(READER)).verified, 2);
});

Deno.test("the words in a path are not taken for the cause", () => {
  using box = new Sandbox();
  for (const name of ["blocked", "corrupt-saves", "readonly", "not a database"]) {
    box.write(name, "a file where a folder should be");
    Deno.symlinkSync(box.path(`gone/${name}`), box.path(`${name}.db`));
    for (const path of [`${name}/games.db`, `${name}.db`]) {
      assert.throws(() => new Database(box.path(path), "write"), /: it cannot be opened; check/);
    }
  }
});
