// What `delete` and `players remove` leave behind, and what an interruption of them leaves.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import type { Game } from "../../games/core/game.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { digest } from "../../replays/session/digest.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { type Player, playerKey } from "../../replays/session/names.ts";
import { erasePlayer, eraseSession } from "../../replays/store/club/erase.ts";
import { renamePlayer } from "../../replays/store/club/renames.ts";
import { Database } from "../../replays/store/db/database.ts";
import { isScrubDue, markScrubDue } from "../../replays/store/db/scrub.ts";
import { isLocked, SessionLock } from "../../replays/store/sessions/locks.ts";
import { deleteSession, findSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { Sandbox } from "../sandbox.ts";
import { Server } from "../web/server.ts";
import { assertSound, storeFlights } from "./fixtures.ts";

/** A game of six answers, which may be any text. */
const diary = {
  id: "diary",
  rules: 1,
  options: () => ({}),
  start() {
    let steps = 0;
    return {
      ask: { id: "say", prompt: "Say", kind: "text" },
      get outcome() {
        return steps === 6 ? { ending: "said", score: 1 } : undefined;
      },
      step: () => void steps++,
      view: () => ({}),
      checkpoint: () => ({ steps }),
    };
  },
  render: () => [],
} as unknown as Game;

/**
 * Stores games that are played side by side, with renames in between, so that pages split and rows
 * move. Returns each player with every text that is theirs alone.
 */
function fill(db: Database, seed: number) {
  const rng = new SeededRng(seed);
  const word = () => `q${digest(String(rng.int("word", 0, 2 ** 31))).toLowerCase()}`;
  const named = () => ({
    name: word().slice(0, rng.int("length", 10, 24)),
    city: word().slice(0, 12),
  });
  const pupils = Array.from({ length: 12 }, () => ({ player: named(), texts: [] as string[] }));
  const games = new Map<typeof pupils[0], SessionEngine>();
  db.transaction(() => {
    for (let turn = 0; turn < 2000; turn++) {
      const pupil = pupils[rng.int("pupil", 0, pupils.length - 1)];
      let game = games.get(pupil);
      if (!game || game.outcome) {
        if (rng.int("rename", 0, 20) === 0) {
          pupil.player = renamePlayer(db, pupil.player, named()).player;
        }
        const { name, city } = pupil.player;
        game = new SessionEngine(diary, { origin: "live", player: name, city, seed: turn });
        game.log.id = word().slice(0, 36);
        games.set(pupil, game);
        pupil.texts.push(name, city, playerKey(pupil.player), game.log.id);
      }
      const text = word().slice(0, 16);
      // Some answers are long enough to need an overflow page.
      game.answer(text + "é".repeat(rng.int("long", 0, 30) ? rng.int("length", 0, 40) : 900));
      pupil.texts.push(text);
      saveSession(db, diary, game.log);
    }
  });
  return pupils;
}

/** Returns those of `texts` that are in the database's file or its WAL. */
function textsIn(box: Sandbox, texts: string[]) {
  const bytes = ["", "-wal"].map((end) => readFileSync(box.db + end, "latin1")).join();
  return [...new Set(texts)].filter((text) => bytes.includes(text));
}

for (const secureDelete of ["on", "off"]) {
  Deno.test(`no text of a removed player stays, with secure_delete ${secureDelete} before`, () => {
    using box = new Sandbox();
    using db = new Database(box.db, "write"), other = new Database(box.db, "write");
    db.all(`PRAGMA secure_delete = ${secureDelete}`);
    const pupils = fill(db, 2);
    const leavers = pupils.slice(0, 6), texts = leavers.flatMap(({ texts }) => texts);
    const deleteRows = (player: Player) => {
      const sql = "SELECT id FROM sessions WHERE player_key = ?";
      for (const { id } of other.all<{ id: string }>(sql, playerKey(player))) {
        deleteSession(other, id);
      }
      other.run("DELETE FROM players WHERE key = ?", playerKey(player));
    };
    other.all(`PRAGMA secure_delete = ${secureDelete}`);
    for (const { player } of leavers.slice(1)) deleteRows(player);
    other.all("PRAGMA wal_checkpoint(TRUNCATE)");
    const left = textsIn(box, leavers.slice(1).flatMap(({ texts }) => texts));
    assert.notDeepEqual(left, [], "SQLite alone leaves copies, which is why the file is scrubbed");

    db.all("PRAGMA secure_delete = on");
    assert.equal(erasePlayer(db, leavers[0].player).whyBytesRemain, undefined);
    assert.deepEqual(textsIn(box, texts), []);
    // Neither connection writes the old bytes back from its cache.
    other.run("UPDATE sessions SET epoch_ms = epoch_ms + 1");
    db.run("UPDATE inputs SET ms = 1");
    assert.deepEqual(textsIn(box, texts), []);
    assert.deepEqual(box.sql("PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
    const stayer = pupils.at(-1)!.texts.at(-1)!;
    assert.ok(db.get("SELECT 1 FROM inputs WHERE input LIKE ?", `${stayer}%`));
  });
}

Deno.test("a player is removed without trace while a server's games go on", async () => {
  using box = new Sandbox();
  let leaver;
  {
    using db = new Database(box.db, "write");
    [leaver] = fill(db, 2);
  }
  await using server = await Server.start(box);
  const { name, city } = leaver.player;
  let isRemoved = false;
  const removal = box.ok(["players", "remove", `${name}, ${city}`, "--yes"])
    .finally(() => isRemoved = true);
  const ann = server.member("Ann");
  while (!isRemoved) {
    await using game = await ann.play("oregon", { new: 1 });
    await game.playOn(5);
    assert.equal((await ann.get("scores/oregon")).status, 200);
  }
  assert.doesNotMatch((await removal).stderr, /may remain/);
  assert.deepEqual(textsIn(box, leaver.texts), []);
  assert.deepEqual(box.sql("PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
  assert.equal(server.complaints, "");
});

Deno.test("an interrupted deletion leaves a game that verifies, and a second run ends it", async () => {
  using box = new Sandbox();
  storeFlights(box.db, [50, 7000], 1);
  using db = new Database(box.db, "write");
  using lock = new SessionLock(db);
  const log = findSession(db, "last");
  assert.ok(lock.take(log.id));

  // Each transaction does one slice, and the second one fails.
  const { now } = performance, transaction = db.transaction.bind(db);
  let time = 0, commits = 0;
  performance.now = () => time += 1000;
  db.transaction = (work) => commits++ === 1 ? assert.fail("interrupted") : transaction(work);
  try {
    assert.throws(() => eraseSession(db, log), /interrupted/);
  } finally {
    performance.now = now;
  }
  const left = findSession(db, "last");
  assert.deepEqual([left.steps, left.stopped, isLocked(db, log.id)], [4999, "aborted", false]);
  assert.equal(await assertSound(box), 2);

  assert.equal(eraseSession(db, left).whyBytesRemain, undefined);
  assert.deepEqual(box.sql("SELECT max(step) step FROM inputs"), [{ step: 50 }]);
});

Deno.test("a second run wipes the bytes that an interrupted one had only deleted", async () => {
  using box = new Sandbox();
  storeFlights(box.db, [50, 50]);
  using db = new Database(box.db, "write");
  const { id } = findSession(db, "last");
  db.all("PRAGMA secure_delete = off");
  deleteSession(db, id);
  markScrubDue(db);
  assert.match(
    (await box.run(["delete", id])).stderr,
    /They are gone now\.\n.*there is no session/,
  );
  assert.ok(!isScrubDue(db));
  assert.deepEqual(textsIn(box, [id]), []);
});

Deno.test("a file whose pages cannot be told apart is not scrubbed, and the reason is given", () => {
  using box = new Sandbox();
  storeFlights(box.db, [50]);
  {
    using sqlite = new DatabaseSync(box.db);
    sqlite.exec("PRAGMA auto_vacuum = full; VACUUM");
  }
  using db = new Database(box.db, "write");
  assert.match(eraseSession(db, findSession(db, "last")).whyBytesRemain!, /auto_vacuum/);
});
