import assert from "node:assert/strict";
import { duel } from "../../games/duel/duel.ts";
import { fury } from "../../games/fury/fury.ts";
import { parseRecording } from "../../replays/formats/recording.ts";
import { verify } from "../../replays/session/verify.ts";
import { ratings } from "../../replays/store/boards/ratings.ts";
import { attemptsAt, nextRound, openAttempt } from "../../replays/store/club/attempts.ts";
import { createChallenge, isSecret } from "../../replays/store/club/challenges.ts";
import { register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { giveUp } from "../../replays/store/sessions/give-up.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { findSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { statusOf } from "../../replays/store/sessions/status.ts";
import { unfinishedOf, whyNotContinuable } from "../../replays/store/sessions/unfinished.ts";
import { importSession, played, recordingOf } from "../recordings.ts";

const ANN = { name: "Ann", city: "Oslo" };

Deno.test("a given-up game verifies, is not offered, and outlasts its earlier copies", () => {
  using db = new Database(":memory:", "write");
  const battle = (steps: number) => played(fury, 1, { city: "Oslo" }, steps);
  const { id } = battle(2);
  saveSession(db, fury, battle(2));
  assert.equal(unfinishedOf(db, ANN).length, 1);
  giveUp(db, fury, id, 0);
  for (const steps of [1, 2]) importSession(db, fury, battle(steps));
  const stored = findSession(db, id);
  assert.deepEqual([statusOf(db, stored), stored.steps, stored.score], ["given_up", 2, null]);
  assert.deepEqual(unfinishedOf(db, ANN), []);
  assert.equal(whyNotContinuable(db, stored), "was given up");

  const recording = parseRecording("it", recordingOf(stored));
  assert.equal(verify(fury, recording), undefined);
  using other = new Database(":memory:", "write");
  for (const log of [battle(2), recording]) importSession(other, fury, log);
  assert.equal(statusOf(other, findSession(other, id)), "given_up");
});

Deno.test("a game being played is not given up, and a suspended one cannot go on", () => {
  using db = new Database(":memory:", "write");
  using lock = new SessionLock(db);
  const log = played(fury, 1, {}, 1);
  lock.save(fury, log, true);
  assert.equal(statusOf(db, log), "playing");
  assert.throws(() => giveUp(db, fury, log.id, 0), /being played/);
  db.run("UPDATE holds SET until_ms = 0");
  assert.equal(statusOf(db, log), "left");
  giveUp(db, fury, log.id, 0);
  assert.equal(lock.save(fury, played(fury, 1, {}, 2), false), false);
});

Deno.test("a given-up round is spent, has no score, and stays secret", () => {
  using db = new Database(":memory:", "write");
  register(db, { ...ANN, password: "no hash" });
  const cup = createChallenge(db, "Cup", fury, { rounds: 2 });
  const { session } = openAttempt(db, fury, cup, ANN);
  giveUp(db, fury, session, 0);
  assert.deepEqual(nextRound(db, cup, ANN), { round: 2, session: null });
  assert.deepEqual(attemptsAt(db, cup).map(({ score }) => score), [null]);
  assert.ok(isSecret(db, findSession(db, session)));
});

Deno.test("a given-up match is resigned, or aborted if a seat has yet to move", () => {
  using db = new Database(":memory:", "write");
  const seats = ["Ann", "Bo"].map((player) => ({ origin: "live", player, city: "Oslo" } as const));
  const results = [1, 14].map((steps) => {
    const log = played(duel, steps, { city: "Oslo", seats }, steps);
    saveSession(db, duel, log);
    giveUp(db, duel, log.id, 1);
    // The second player to give up changes nothing.
    giveUp(db, duel, log.id, 0);
    const stored = findSession(db, log.id);
    assert.equal(verify(duel, stored), undefined);
    return [stored.stopped, stored.scores, stored.unranked];
  });
  assert.deepEqual(results, [["aborted", [0, 0], "aborted"], ["resigned", [1, 0], null]]);
  assert.deepEqual(ratings(db, duel.id).map(({ name, wins }) => [name, wins]), [
    ["Ann", 1],
    ["Bo", 0],
  ]);
});
