import assert from "node:assert/strict";
import { scryptSync } from "node:crypto";
import type { Game } from "../../games/core/game.ts";
import { fury, openStore } from "../../mod.ts";
import { readRecording } from "../../replays/formats/recording.ts";
import { verify } from "../../replays/session/verify.ts";
import { checkPassword, hashPassword } from "../../replays/store/club/passwords.ts";
import { findAccount, register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { files, GOLDEN } from "../faults/fixtures.ts";
import { bytesOf, played, recordingOf, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";

const ANN = { name: "Ann", city: "Oslo" };

Deno.test("a hash stores its whole cost, and an old one is replaced at login", async () => {
  using db = new Database(":memory:", "write");
  const old = `scrypt$16384$salt$${scryptSync("secret", "salt", 32).toString("hex")}`;
  register(db, { ...ANN, password: old });
  const tries = (password: string) => checkPassword(db, findAccount(db, ANN)!, password);
  assert.equal(await tries("wrong"), false);
  assert.equal(findAccount(db, ANN)!.password, old);
  assert.equal(await tries("secret"), true);
  const [, N, r, p, salt, hash] = findAccount(db, ANN)!.password!.split("$");
  assert.deepEqual([N, r, p], ["32768", "8", "3"]);
  assert.equal(
    hash,
    scryptSync("secret", salt, 32, { N: 32768, r: 8, p: 3, maxmem: 2 ** 28 }).toString("hex"),
  );
  assert.deepEqual([await tries("secret"), await tries("wrong")], [true, false]);
  assert.notEqual(await hashPassword("secret"), await hashPassword("secret"));
  for (const password of [null, "", "secret"]) {
    assert.equal(await checkPassword(db, { ...ANN, password }, password ?? ""), false);
  }
});

Deno.test("odd scores, checkpoints and long options survive a database and a recording", async () => {
  const state = JSON.parse(
    '{"constructor":1,"prototype":2,"__proto__":3,"third":0.30000000000000004}',
  );
  for (const score of [1 / 3, 0.1 + 0.2, 1e300, 5e-324, -(2 ** 53) - 2, 30]) {
    const game = {
      ...fury,
      options: () => ({ words: "word ".repeat(20_000), share: 1 / 3 }),
      start: () => ({
        outcome: { ending: "done", score },
        checkpoint: () => ({ ...state, score, mean: NaN, best: -Infinity }),
      }),
    } as unknown as Game;
    const log = played(game, 1);
    using db = new Database(":memory:", "write");
    saveSession(db, game, log);
    const stored = loadSession(db, log.id)!;
    for (const copy of [stored, await readRecording("r", bytesOf(recordingOf(stored)))]) {
      assert.deepEqual([copy.score, copy.options], [score, log.options]);
      assert.equal(verify(game, copy), undefined);
    }
    delete (stored.checkpoints[0][1] as Record<string, unknown>)["constructor" as string];
    assert.deepEqual(verify(game, stored), {
      step: 0,
      field: "checkpoint constructor",
      expected: 1,
      found: null,
    });
  }
});

Deno.test("a recording that could not be read is not written", () => {
  const log = { ...played(fury, 1), options: "x".repeat(4 * 2 ** 20) };
  assert.throws(() => recordingOf(log), /past a recording's limit of 4 MB for a line/);
});

Deno.test("the library reads an old file without changing it, and takes no file for an id", () => {
  using box = new Sandbox();
  box.write("reprise.db", Deno.readFileSync(GOLDEN));
  const before = files(box);
  {
    using opened = openStore(box.db);
    assert.equal(opened.leaderboard(fury).length, 1);
    assert.equal(opened.verify("last"), undefined);
    assert.throws(() => opened.verify(box.db), /takes a stored session's id, not a file/);
  }
  assert.deepEqual(files(box), before);
});

Deno.test("a deleted session's bytes leave the file, even while it is open elsewhere", async () => {
  using box = new Sandbox();
  const secret = (steps: number) => played(fury, 7, { player: "Rumpelstiltskin" }, steps);
  using _open = new Database(box.db, "write");
  store(box.db, [secret(1), ...[1, 2, 3].map((seed) => played(fury, seed)), secret(300)]);
  box.write("in.jsonl", recordingOf(played(fury, 8, { player: "Rumpelstiltskin", city: "Ulm" })));
  await box.ok(["import", "in.jsonl"]);
  Deno.removeSync(box.path("in.jsonl"));
  await box.ok(["delete", "00000007"]);
  assert.match((await box.ok(["delete", "00000008"])).stderr, /no other session, so it went too/);
  for (const [name, bytes] of files(box)) assert.doesNotMatch(atob(bytes), /rumpelstilt/i, name);
  assert.equal((await box.json(["verify", "--all"])).verified, 3);
});
