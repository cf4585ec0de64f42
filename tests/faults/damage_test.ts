// Damage is reported as damage, and `import` saves what it has spared.

import assert from "node:assert/strict";
import { fury } from "../../games/fury/fury.ts";
import { played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { files } from "./fixtures.ts";

const COUNT = 400;
const PAGE = 4096;

let sound: Uint8Array | undefined;

function soundBox() {
  const box = new Sandbox();
  if (sound) box.write("reprise.db", sound);
  else store(box.db, Array.from({ length: COUNT }, (_, seed) => played(fury, seed)));
  sound ??= Deno.readFileSync(box.db);
  return box;
}

/** Zeroes a page of a table or an index, and returns how many entries it held. */
function zero(box: Sandbox, name: string, which: string) {
  const [{ pageno, ncell }] = box.sql(`SELECT * FROM dbstat WHERE name = '${name}' AND ${which}`);
  const end = Number(pageno) * PAGE;
  box.write("reprise.db", Deno.readFileSync(box.db).fill(0, end - PAGE, end));
  return Number(ncell);
}

const SECOND_LEAF = "pagetype = 'leaf' LIMIT 1 OFFSET 1";

/** Runs `verify --all` and `import`, which must agree. Returns the ids that they call lost. */
async function examine(box: Sandbox, where: string) {
  const before = files(box);
  const message = new RegExp(`it is damaged, in .*${where}`);
  const checked = await box.fails(3, message, ["verify", "--all", "--json"]);
  const { verified, failed } = JSON.parse(checked.stdout);
  using other = new Sandbox();
  const taken = await other.fails(2, message, ["import", box.db, "--json"]);
  assert.equal(JSON.parse(taken.stdout).added, verified);
  const lost = failed.map(({ session }: { session: string }) => session);
  for (const id of lost) assert.ok(taken.stderr.includes(`session ${id}: it is damaged`), id);
  assert.deepEqual(files(box), before);
  return { verified, lost };
}

Deno.test("a damaged index is reported, and costs no session", async () => {
  for (const index of ["sessions_board", "sqlite_autoindex_sessions_1"]) {
    using box = soundBox();
    zero(box, index, "path = '/'");
    assert.deepEqual(await examine(box, "sessions"), { verified: COUNT, lost: [] });
  }
});

Deno.test("a damaged page of sessions costs only its own, which are named", async () => {
  for (const which of [SECOND_LEAF, "pagetype = 'leaf' ORDER BY path DESC"]) {
    using box = soundBox();
    const held = zero(box, "sessions", which);
    const { verified, lost } = await examine(box, "sessions");
    assert.deepEqual([verified, lost.length], [COUNT - held, held]);
  }
});

Deno.test("a damaged page of draws names the sessions that it held", async () => {
  using box = soundBox();
  zero(box, "draws", SECOND_LEAF);
  const { verified, lost } = await examine(box, "draws");
  assert.equal(verified + lost.length, COUNT);
  assert.ok(lost.length > 0 && lost.length < 50, `${lost.length} lost`);
  const { stdout } = await box.run(["verify", "--all"]);
  assert.ok(stdout.startsWith(`FAILED ${lost[0]}: it is damaged\n`), stdout);
});

Deno.test("a file that was cut short gives up its earlier sessions", async () => {
  using box = soundBox();
  Deno.truncateSync(box.db, sound!.length - 10 * PAGE - 100);
  const { verified } = await examine(box, "checkpoints");
  assert.ok(verified > COUNT / 2 && verified < COUNT, `${verified} saved`);
});

Deno.test("a damaged database does not replace a good backup", async () => {
  using box = soundBox();
  await box.ok(["backup", "backup.db"]);
  zero(box, "draws", SECOND_LEAF);
  const before = files(box);
  await box.fails(3, /reprise\.db: it is damaged/, ["backup", "backup.db"]);
  assert.deepEqual(files(box), before);
});
