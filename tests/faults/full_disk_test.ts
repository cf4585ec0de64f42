// `ulimit -f` stands in for a full disk: a write past the limit fails, for root too.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { REPRISE, type Sandbox, until } from "../sandbox.ts";
import { terminalTest } from "../terminal.ts";
import { assertSound, contents, FLIGHT, LiveGame, storeFlights } from "./fixtures.ts";

const FULL = /^reprise: cannot use the database .*: the disk is full/;

/** Reprise, unable to make any file longer than `kilobytes`. */
function cramped(kilobytes: number) {
  const deno = REPRISE.toSpliced(2, 0, "--no-code-cache");
  return ["sh", "-c", `ulimit -f ${2 * kilobytes}; exec "$@"`, "sh", ...deno];
}

async function assertFull(box: Sandbox, kilobytes: number, args: string[], message = FULL) {
  const { code, stderr } = await box.exec([...cramped(kilobytes), ...args]);
  assert.match(stderr, message);
  assert.equal(stderr.trimEnd().split("\n").length, 1, stderr);
  assert.equal(code, 3);
}

/** Quits a game whose storage has failed. The recording that it leaves must hold all of it. */
async function assertRescued(box: Sandbox, game: LiveGame, cause: RegExp) {
  await game.playFor(0.5);
  const { text, steps } = await game.quit(3);
  const message = text.replaceAll("\n", "");
  assert.match(message, cause);
  const [, path] = /The session is in (\S+) instead/.exec(message)!;
  assert.deepEqual((await box.json(["import", path])).refused, []);
  assert.deepEqual(box.sql("SELECT steps FROM sessions"), [{ steps }]);
  await assertSound(box);
}

terminalTest("a disk that fills in mid-game stops nothing, and leaves a recording", async (box) => {
  await box.ok([...FLIGHT, "--no-record", "--max-steps", 1]);
  await using game = new LiveGame(box, cramped(256));
  const wal = () => statSync(`${box.db}-wal`, { throwIfNoEntry: false })?.size;
  await until(() => wal() === 256 * 1024, "the disk to fill");
  await assertRescued(box, game, /the disk is full/);
});

terminalTest("a database that is deleted in mid-game leaves a recording too", async (box) => {
  await using game = new LiveGame(box);
  await game.playFor(0.3);
  for (const end of ["", "-wal", "-shm"]) Deno.removeSync(box.db + end);
  await assertRescued(box, game, /it was moved or deleted/);
});

terminalTest("with no room for a recording either, the player is told so", async (box) => {
  const args = [...FLIGHT, "--headless", "--max-steps", "200000"];
  await assertFull(box, 256, args, /the disk is full.* the end of the session is lost/);
  assert.deepEqual(readdirSync(box.dir).filter((name) => name.includes(".jsonl")), []);
  await assertSound(box);
});

terminalTest("a disk with no room for a new database works once there is room", async (box) => {
  const play = ["oregon", "--bot", "random", "--headless"];
  await assertFull(box, 8, play);
  await box.ok(play);
  assert.equal(await assertSound(box), 1);
});

terminalTest("a full disk stops import and eval, and keeps what was stored", async (box) => {
  storeFlights(box.db, [100]);
  const [kept] = contents(box);
  storeFlights(box.path("more.db"), [100, 200_000]);
  await assertFull(box, 256, ["import", "more.db"]);
  await assertFull(box, 256, ["eval", "oregon", "--bot", "best", "--seeds", "1..999", "--record"]);
  assert.deepEqual(contents(box).find(({ id }) => id === kept.id), kept);
  await assertSound(box);
});

terminalTest("a full disk leaves the file that an export would replace", async (box) => {
  storeFlights(box.db, [20_000]);
  box.write("out/game.jsonl", "yesterday's");
  await assertFull(box, 64, ["export", "last", "-o", "out/game.jsonl"], /^reprise: cannot write/);
  assert.deepEqual(readdirSync(box.path("out")), ["game.jsonl"]);
  assert.equal(box.read("out/game.jsonl"), "yesterday's");
});

terminalTest("a disk that fills under redirected output is an error too", async (box) => {
  storeFlights(box.db, [20_000]);
  const redirected = ["sh", "-c", '"$@" > game.json', "sh", ...cramped(64)];
  const { code, stderr } = await box.exec([...redirected, "show", "last", "--json"]);
  assert.match(stderr, /^reprise: cannot write the output: .*\n$/);
  assert.equal(code, 3);
});
