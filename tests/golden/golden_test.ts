// What has been stored must stay readable and true. Never regenerate these fixtures to make a test
// pass: raise the game's `rules` and keep the old version in `earlier`, or add a migration.
//
// Bots and scripts played schema-1.db. It holds expressions, a branch, nukes, several deaths, an
// unfinished trip, and a ranked battle of a player whose password is "golden".
// Random inputs played schema-2.db. It holds a closed and an open challenge, an imported battle, a
// browser's game, two matches and a forfeit. Bob has become Bo, and Cy has been removed.
// seats-2.jsonl is a duel with tanks placed by hand and at random, which ends in a forfeit.
// schema-3.db holds two crashes, an agent's notes and refused answers, its two forfeits, and a
// closed contest with an entry that was left out. crash-3.jsonl and notes-3.jsonl are exports of
// its crash in the game of ../crashing.ts, and of one of the forfeits.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { fileBytes } from "../../cli/process/file-bytes.ts";
import { GAMES } from "../../games/catalog.ts";
import { type Game, gameWithRules } from "../../games/core/game.ts";
import { readRecording } from "../../replays/formats/recording.ts";
import type { Log } from "../../replays/session/log.ts";
import { describeMismatch, verify } from "../../replays/session/verify.ts";
import { currentName } from "../../replays/store/club/renames.ts";
import type { Mode } from "../../replays/store/db/connect.ts";
import { readableSessionKeys } from "../../replays/store/db/damage.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { unfinishedOf } from "../../replays/store/sessions/unfinished.ts";
import { writeWalk } from "../crashing.ts";
import { GOLDEN } from "../faults/fixtures.ts";
import { gameOf, recordingOf, sample } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";

const readSample = ({ id }: Game) => readRecording(id, fileBytes(sample(id)));

function goldenBox(path = GOLDEN) {
  const box = new Sandbox();
  Deno.copyFileSync(path, box.db);
  return box;
}

function logsOf(path: string, mode: Mode) {
  using db = new Database(path, mode);
  return readableSessionKeys(db).map(({ id }) => loadSession(db, id)!);
}

/**
 * Returns the sessions of a golden database. Fails if reading changes the file, or if a copy has
 * other sessions after it has been migrated to the current format.
 */
function readGolden(path: string) {
  using box = goldenBox(path);
  const bytes = Deno.readFileSync(path);
  const read = logsOf(path, "read");
  assert.deepEqual(logsOf(box.db, "write"), read);
  assert.deepEqual(box.sql("PRAGMA user_version"), [{ user_version: 3 }]);
  assert.deepEqual(Deno.readFileSync(path), bytes);
  assert.deepEqual(globSync(`${path}-*`), []);
  return read;
}

function assertHolds(log: Log, game = gameOf(log)) {
  const mismatch = verify(gameWithRules(game, log.rules), log);
  if (!mismatch) return;
  assert.fail(
    `version ${log.rules} of ${log.game}'s rules has changed: ` +
      `session ${log.id}, ${describeMismatch(mismatch)}`,
  );
}

Deno.test("each game's sample is a bot's finished game that still verifies", async () => {
  for (const game of GAMES) {
    const log = await readSample(game);
    assertHolds(log);
    assert.deepEqual([log.game, log.origin], [game.id, "bot"]);
    assert.ok(log.score! > 0);
    assert.equal(recordingOf(log), Deno.readTextFileSync(sample(game.id)));
  }
});

Deno.test("every session of the golden database verifies, read in place or migrated", () => {
  const read = readGolden(GOLDEN);
  assert.equal(read.length, 16);
  for (const log of read) assertHolds(log);
});

Deno.test("the golden database still takes a login, gives its board, and can be imported", async () => {
  using box = goldenBox();
  const { stdout } = await box.ok(["fury"], { stdin: "y\n2\nzoë\nsão paulo\ngolden\n" });
  assert.match(stdout, /Logout/);
  const board = await box.json(["scores", "fury"]);
  assert.deepEqual([board.length, board[0].name, board[0].score], [1, "Zoë", 110]);
  assert.equal((await box.json(["import", box.db, "--db", "new.db"])).added, 16);
  assert.deepEqual(await box.json(["scores", "fury", "--db", "new.db"]), [{
    ...board[0],
    imported: 1,
  }]);
});

const GOLDEN_2 = `${ROOT}tests/golden/schema-2.db`;

Deno.test("every session of the format 2 database verifies, read in place or written to", () => {
  const read = readGolden(GOLDEN_2);
  assert.equal(read.length, 13);
  for (const log of read) assertHolds(log);
});

Deno.test("the format 2 database keeps its accounts, challenges, ratings and marks", async () => {
  using box = goldenBox(GOLDEN_2);
  const rows = async (command: string, ...fields: string[]) =>
    (await box.json(command.split(" ")))
      .map((row: Record<string, unknown>) => fields.map((field) => row[field]).join(" "));
  const { stdout } = await box.ok(["fury"], { stdin: "y\n2\nzoë\nsão paulo\ngolden\n" });
  assert.match(stdout, /Welcome back, Zoë/);
  const expected = [
    ["players list", "name sessions imported", "Bo 6 false", "Di 1 true", "Zoë 7 false"],
    ["scores fury", "name score imported", "Zoë 130 0", "Bo 130 0", "Di 110 1"],
    ["scores duel", "name rating wins losses", "Bo 1567 1 1", "Zoë 1433 1 1"],
    ["challenge list", "name rounds open", "Long Haul 1 true", "Week 1 2 false"],
    ["scores --challenge week-1", "name scores", "Zoë 36,36", "Bo 36,"],
    ["list duel", "player stopped scores", "Bo out_of_time 1,0", "(removed)  1,0", "Zoë  1,0"],
  ];
  for (const [command, fields, ...lines] of expected) {
    assert.deepEqual(await rows(command, ...fields.split(" ")), lines);
  }
  using db = new Database(box.db, "read");
  const now = (name: string, city: string) => currentName(db, { name, city }, 0)?.name;
  assert.deepEqual([now("Bob", "York"), now("Cy", "Hull")], ["Bo", undefined]);
  const left = unfinishedOf(db, { name: "Zoë", city: "São Paulo" });
  assert.deepEqual(left.map(({ game, steps }) => [game, steps]), [["oregon", 9]]);
  assert.equal((await box.json(["import", box.db, "--db", "new.db"])).added, 13);
});

Deno.test("the golden recording with seats verifies, and passes through a database unchanged", async () => {
  using box = new Sandbox();
  const path = `${ROOT}tests/golden/seats-2.jsonl`;
  assertHolds(await readRecording(path, fileBytes(path)));
  await box.ok(["import", path]);
  assert.equal((await box.ok(["export", "last"])).stdout.trimEnd(), Deno.readTextFileSync(path));
});

const GOLDEN_3 = `${ROOT}tests/golden/schema-3.db`;

Deno.test("every session of the format 3 database verifies, read in place or written to", () => {
  const read = readGolden(GOLDEN_3);
  assert.equal(read.length, 10);
  for (const log of read) if (log.game !== "walk") assertHolds(log);
});

Deno.test("the format 3 database keeps its crashes, notes and contest", async () => {
  using box = goldenBox(GOLDEN_3);
  const errors = (await box.json(["list"])).filter(({ error }) => error)
    .map(({ game, error }) => `${game} ${error.source} ${error.step} ${error.input}`);
  assert.deepEqual(errors, [
    "flappy step 20 wait",
    "duel bot 10 Z99",
    "duel bot 9 Z99",
    "walk step 3 boom",
  ]);
  assert.match((await box.ok(["show", "7388d57a"])).stdout, /row by row[^]*the corner/);
  const table = await box.json(["scores", "--challenge", "Day 1"]);
  assert.deepEqual(
    table.map(({ name, wins, losses }) => [name, wins, losses]),
    [["first", 3, 1], ["last", 1, 3]],
  );
  assert.match((await box.ok(["scores", "--challenge", "Day 1"])).stderr, /broken is left out/);
});

Deno.test("the format 3 recordings verify, and pass through a database unchanged", async () => {
  using box = new Sandbox(), golden = goldenBox(GOLDEN_3);
  const game = ["--game", writeWalk(box)];
  for (const [name, id] of [["crash-3", "63c2e390"], ["notes-3", "acabfcec"]]) {
    const path = `${ROOT}tests/golden/${name}.jsonl`;
    await box.ok(["import", path, ...game]);
    for (const each of [box, golden]) {
      const { stdout } = await each.ok(["export", id, ...game]);
      assert.equal(stdout.trimEnd(), Deno.readTextFileSync(path));
    }
  }
  assert.match((await box.run(["verify", "63c2e390", ...game])).stdout, /still crashes/);
});

Deno.test("a changed rule fails naming the step, unless its version is raised", async () => {
  for (const game of GAMES) {
    const log = await readSample(game);
    const [step, , label] = log.draws.at(-1)!;
    // The sample's last draw gets a wider range.
    const changed: Game = {
      ...game,
      start(options, { rng, epochMs }) {
        let left = log.draws.length;
        const int = (label: string, min: number, max: number) =>
          rng.int(label, min, --left === 0 ? max + 1 : max);
        return game.start(options, { rng: { int }, epochMs });
      },
    };
    assert.throws(() => assertHolds(log, changed), new RegExp(`step ${step}, draw ${label}`));
    assertHolds(log, { ...changed, rules: game.rules + 1, earlier: [game] });
  }
});
