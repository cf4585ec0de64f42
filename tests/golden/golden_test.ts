// What has been stored must stay readable and true. Never regenerate these fixtures to make a test
// pass: raise the game's `rules` and keep the old version in `earlier`, or add a migration.
//
// Bots and scripts played schema-1.db. It holds expressions, a branch, nukes, several deaths, an
// unfinished trip, and a ranked battle of a player whose password is "golden".
// seats-2.jsonl is a duel with tanks placed by hand and at random, which ends in a forfeit.

import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { fileBytes } from "../../cli/file-bytes.ts";
import { GAMES } from "../../games/catalog.ts";
import { type Game, underRules } from "../../games/game.ts";
import { readRecording } from "../../replays/formats/recording.ts";
import type { Log } from "../../replays/log.ts";
import { namedSessions } from "../../replays/store/damage.ts";
import { Database } from "../../replays/store/database.ts";
import { loadSession } from "../../replays/store/sessions.ts";
import { describeMismatch, verify } from "../../replays/verify.ts";
import { GOLDEN } from "../faults/fixtures.ts";
import { gameOf, recordingOf, sample } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";

const readSample = ({ id }: Game) => readRecording(id, fileBytes(sample(id)));

function goldenBox() {
  const box = new Sandbox();
  Deno.copyFileSync(GOLDEN, box.db);
  return box;
}

function assertHolds(log: Log, game = gameOf(log)) {
  const mismatch = verify(underRules(game, log.rules), log);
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
  using box = goldenBox();
  const bytes = Deno.readFileSync(GOLDEN);
  const [read, migrated] = ([[GOLDEN, "read"], [box.db, "write"]] as const).map(([path, mode]) => {
    using db = new Database(path, mode);
    return namedSessions(db).map(({ id }) => loadSession(db, id)!);
  });
  assert.equal(read.length, 16);
  for (const log of read) assertHolds(log);
  assert.deepEqual(migrated, read);
  assert.deepEqual(box.sql("PRAGMA user_version"), [{ user_version: 2 }]);
  assert.deepEqual(Deno.readFileSync(GOLDEN), bytes);
  assert.deepEqual(globSync(`${GOLDEN}-*`), []);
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

Deno.test("the golden recording with seats verifies, and passes through a database unchanged", async () => {
  using box = new Sandbox();
  const path = `${ROOT}tests/golden/seats-2.jsonl`;
  assertHolds(await readRecording(path, fileBytes(path)));
  await box.ok(["import", path]);
  assert.equal((await box.ok(["export", "last"])).stdout.trimEnd(), Deno.readTextFileSync(path));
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
