import assert from "node:assert/strict";
import { KnownError } from "../../games/core/errors.ts";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { standingAfter } from "../../replays/reports/standing.ts";
import { branch } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { canContinue, type Log } from "../../replays/session/log.ts";
import { fullName, type Player } from "../../replays/session/names.ts";
import { restoreVerified } from "../../replays/session/restore.ts";
import { runToEnd } from "../../replays/session/work.ts";
import { highScores, personalBests, standings } from "../../replays/store/boards/scores.ts";
import { statsOf } from "../../replays/store/boards/stats.ts";
import { attemptsAt, challengeTable, openAttempt } from "../../replays/store/club/attempts.ts";
import {
  type Challenge,
  challengeOf,
  closeChallenge,
  createChallenge,
  findChallenge,
  isSecret,
  listChallenges,
} from "../../replays/store/club/challenges.ts";
import { erasePlayer } from "../../replays/store/club/erase.ts";
import { endLogin, loggedIn, startLogin } from "../../replays/store/club/logins.ts";
import { authenticate, hashPassword } from "../../replays/store/club/passwords.ts";
import {
  findAccount,
  listMembers,
  register,
  setPassword,
} from "../../replays/store/club/players.ts";
import { renamePlayer } from "../../replays/store/club/renames.ts";
import { Database } from "../../replays/store/db/database.ts";
import { reasonOf } from "../../replays/store/db/errors.ts";
import { Importer, importPlayer, type ImportResult } from "../../replays/store/sessions/import.ts";
import { isLocked, SessionLock } from "../../replays/store/sessions/locks.ts";
import { saveServed } from "../../replays/store/sessions/owners.ts";
import { deleteSession, loadSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { deleteUnplayed } from "../../replays/store/sessions/tidy.ts";
import {
  unfinishedMatches,
  unfinishedOf,
  unfinishedOfGuest,
  whyNotContinuable,
} from "../../replays/store/sessions/unfinished.ts";
import { Sandbox } from "../sandbox.ts";
import { playRandomly } from "../sessions.ts";

const ANN = { name: "Ann", city: "Leeds" }, BO = { name: "Bo", city: "York" };
const ANNE = { name: "Anne", city: "Leeds" };

function club(path = ":memory:") {
  const db = new Database(path, "write");
  for (const player of [ANN, BO]) register(db, { ...player, password: `hash of ${player.name}` });
  return db;
}

function battle({ name, city }: { name: string; city?: string }, steps = 99, more = {}) {
  return playRandomly(
    new SessionEngine(fury, { origin: "live", player: name, city, ...more }),
    steps,
  );
}

/** Stores a finished battle as if it had scored `score`. */
function scored(db: Database, who: Parameters<typeof battle>[0], score: number, more = {}) {
  const log = { ...battle(who).log, score, ending: "won", ...more };
  saveSession(db, fury, log);
  return log;
}

function attempt(db: Database, challenge: Challenge, player: Player, steps = 99) {
  const { session: id } = openAttempt(db, fury, challenge, player);
  const session = playRandomly(restoreVerified(fury, loadSession(db, id)!), steps);
  saveSession(db, fury, session.log);
  return session;
}

function imported(db: Database, log: Log) {
  const importer = new Importer(db);
  let status: ImportResult["status"] | undefined;
  runToEnd(importer.add(fury, log, (result) => status = result.status));
  importer.flush();
  return String(status);
}

Deno.test("a login follows a rename, and ends with time, a new password or a removal", async () => {
  using db = club();
  importPlayer(db, { name: "Cy", city: "Hull" }, 0);
  assert.equal(await authenticate(db, { name: "Cy", city: "Hull" }, ""), undefined);
  assert.equal(startLogin(db, findAccount(db, { name: "Cy", city: "Hull" })!), undefined);

  setPassword(db, ANN, await hashPassword("sesame"));
  assert.equal(await authenticate(db, ANN, "wrong"), undefined);
  const account = (await authenticate(db, { name: "ANN", city: "leeds" }, "sesame"))!;
  const [token, other] = [startLogin(db, account)!, startLogin(db, account)!];
  assert.ok(!JSON.stringify(db.all("SELECT * FROM logins")).includes(token));
  endLogin(db, other);
  renamePlayer(db, ANN, ANNE);
  assert.deepEqual([loggedIn(db, token)?.name, loggedIn(db, other)], ["Anne", undefined]);
  const before = loggedIn(db, token)!;
  setPassword(db, ANNE, "another hash");
  assert.deepEqual([loggedIn(db, token), startLogin(db, before)], [undefined, undefined]);

  const [anne, bo] = [ANNE, BO].map((player) => startLogin(db, findAccount(db, player)!)!);
  erasePlayer(db, BO);
  register(db, { ...BO, password: "hash of Bo" });
  assert.deepEqual([loggedIn(db, anne)?.name, loggedIn(db, bo)], ["Anne", undefined]);
  db.run("UPDATE logins SET until_ms = ?", Date.now());
  assert.equal(loggedIn(db, anne), undefined);
});

Deno.test("one process has a session's lock at a time, and one that lost it cannot write", () => {
  using db = club();
  using first = new SessionLock(db), second = new SessionLock(db);
  const session = battle(ANN, 1), { log, id } = session;
  assert.ok(first.save(fury, log, true));
  assert.ok(!second.take(id));
  assert.match(imported(db, playRandomly(restoreVerified(fury, log), 2).log), /being played here/);

  db.run("UPDATE holds SET until_ms = 0");
  assert.ok(first.save(fury, playRandomly(session, 2).log, false));
  assert.ok(second.take(id));
  second.release(id);
  for (const isNew of [false, true]) {
    assert.ok(!first.save(fury, playRandomly(session, 3).log, isNew));
  }
  assert.equal(loadSession(db, id)!.steps, 2);
  assert.ok(!isLocked(db, id) && first.take(id));

  erasePlayer(db, ANN);
  assert.ok(!first.save(fury, log, false) && !first.save(fury, battle(ANN).log, true));
  renamePlayer(db, BO, ANNE);
  assert.ok(first.save(fury, battle(BO).log, true));
  assert.deepEqual(listMembers(db).map((m) => [m.name, m.sessions]), [["Anne", 1]]);
});

Deno.test("only one's own answered games, begun here, can be continued", () => {
  using db = club();
  const [own, guest] = [battle(ANN, 2), battle({ name: "Ann" }, 2)];
  for (const { log } of [own, guest, battle(ANN, 0), battle(ANN), battle(BO, 2)]) {
    saveSession(db, fury, log);
  }
  imported(db, battle(ANN, 2).log);
  assert.deepEqual(unfinishedOf(db, ANN).map(({ id }) => id), [own.id]);
  assert.deepEqual(unfinishedOf(db, "ann", { game: "fury" }).map(({ id }) => id), [guest.id]);
  assert.deepEqual(unfinishedOf(db, ANN, { game: "oregon" }), []);
  assert.deepEqual(restoreVerified(fury, loadSession(db, own.id)!).log, own.log);
});

Deno.test("every list agrees with the one rule for what can be continued", () => {
  using db = club();
  using lock = new SessionLock(db);
  const challenge = createChallenge(db, "Week 1", fury);
  for (
    const [stopped, expected] of [[null, true], ["step_cap", true], ["game_threw", false]] as const
  ) {
    const match = playRandomly(new SessionEngine(duel, { origin: "live", player: "Cy" }), 1);
    const [own, guests, round] = [
      battle(ANN, 1),
      battle({ name: "Cy" }, 1),
      attempt(db, challenge, BO, 1),
    ];
    for (const { log } of [own, guests, match, round]) log.stopped = stopped;
    for (const { log } of [own, round]) saveSession(db, fury, log);
    saveServed(lock, [
      { game: fury, log: guests.log, owner: "cookie" },
      { game: duel, log: match.log, owner: ["cookie", "other"] },
    ]);
    const answers = [
      canContinue(own.log),
      whyNotContinuable(db, own.log) === undefined,
      unfinishedOf(db, ANN)[0]?.id === own.id,
      unfinishedOfGuest(db, "cookie", 1)[0]?.id === guests.id,
      unfinishedMatches(db, "cookie", 1)[0]?.id === match.id,
      attemptsAt(db, challenge, BO)[0].unfinished,
    ];
    assert.deepEqual(answers, answers.map(() => expected), String(stopped));
  }
  const { log } = attempt(db, challenge, ANN, 1);
  closeChallenge(db, challenge);
  assert.match(whyNotContinuable(db, log)!, /challenge that has closed/);
  assert.equal(whyNotContinuable(db, battle(ANN).log), "is over");
});

Deno.test("a copy of a ranked game is told that it does not count", () => {
  using db = club();
  const first = battle(ANN), { seed, startedMs } = first.log;
  const copy = battle(ANN, 99, { seed, freshSeed: true, startedMs: startedMs + 1 });
  for (const { log } of [first, copy]) saveSession(db, fury, log);
  assert.match(standingAfter(db, first).at(-1)!, /^Your total is now/);
  assert.equal(standingAfter(db, copy).at(-1), "It does not count: a copy of a ranked game.");
});

Deno.test("a mistake in reprise's own SQL is a bug, and not damage to the file", () => {
  using db = club();
  for (const sql of ["SELECT scroe FROM sessions", "SELECT * FROM locked", "SELEC 1"]) {
    assert.throws(() => db.all(sql), (error) => !(error instanceof KnownError), sql);
  }
  assert.throws(() => db.all("SELECT json('{')"), /it is damaged/);
  const full = Object.assign(new Error("in other words"), { errcode: 13 });
  assert.equal(reasonOf(full), "the disk is full");
});

Deno.test("a session that was altered is not continued", () => {
  const { log } = battle(ANN, 2);
  log.draws[0][5]++;
  assert.throws(() => restoreVerified(fury, log), /does not verify: step 0, draw/);
});

Deno.test("a server deletes only its own old games that never got an answer", () => {
  using db = club();
  using lock = new SessionLock(db);
  const old = { startedMs: 1000 };
  const match = (steps: number) =>
    playRandomly(new SessionEngine(duel, { origin: "live", player: "Ann", ...old }), steps);
  const forfeited = match(0);
  forfeited.forfeit("out_of_time");
  const games = {
    unplayed: battle(ANN, 0, old),
    unplayedMatch: match(0),
    answered: battle(ANN, 1, old),
    finished: battle(ANN, 99, old),
    recent: battle(ANN, 0),
    answeredMatch: match(1),
    forfeited,
    fromTerminal: battle(ANN, 0, old),
  };
  const { fromTerminal, ...served } = games;
  saveSession(db, fury, fromTerminal.log);
  saveServed(
    lock,
    Object.values(served).map(({ game, log }) => ({
      game,
      log,
      owner: log.seats ? [ANN, BO] : ANN,
    })),
  );
  deleteUnplayed(db, 2000);
  const deleted = Object.entries(games).filter(([, { id }]) => !loadSession(db, id));
  assert.deepEqual(deleted.map(([name]) => name), ["unplayed", "unplayedMatch"]);
});

Deno.test("a challenge gives everyone the same seeds, and one attempt at each", () => {
  using db = club();
  const week = createChallenge(db, " Week  1", fury, { rounds: 3, options: { level: "hard" } });
  assert.deepEqual(findChallenge(db, "WEEK-1"), week);
  assert.throws(() => createChallenge(db, "week 1", flappy), /called "Week 1" already/);
  assert.throws(() => openAttempt(db, fury, week, ANNE), /not registered/);
  assert.throws(() => openAttempt(db, flappy, week, ANN), /of fury, not of flappy/);

  const left = attempt(db, week, ANN, 2);
  assert.deepEqual(openAttempt(db, fury, week, ANN), { round: 1, session: left.id });
  assert.match(imported(db, playRandomly(left, 99).log), /being played here/);
  const anns = [1, 2, 3].map(() => attempt(db, week, ANN)), bos = attempt(db, week, BO);
  assert.deepEqual([anns[0].id, anns[0].seed], [left.id, bos.seed]);
  assert.equal(new Set(anns.map(({ seed }) => seed)).size, 3);
  assert.deepEqual([challengeOf(db, bos.id), highScores(db, "fury")], [week, []]);

  deleteSession(db, anns[2].id);
  assert.throws(() => openAttempt(db, fury, week, ANN), /has played every round/);
  const copy = { ...bos.log, id: "a-copy-of-it", player: "Ann", city: "Leeds" };
  assert.equal(imported(db, copy), "added");
  const secrets = [bos.log, copy, branch(fury, copy, 1, { origin: "live", player: "x" }).log];
  assert.ok(secrets.every((log) => isSecret(db, log)) && !isSecret(db, battle(ANN).log));

  const late = attempt(db, week, BO, 2);
  assert.equal(unfinishedOf(db, BO).length, 1);
  db.run("UPDATE attempts SET finished_ms = finished_ms - 10");
  db.run("UPDATE challenges SET closes_ms = ?", Date.now() - 5);
  assert.deepEqual(unfinishedOf(db, BO), []);
  saveSession(db, fury, playRandomly(late, 99).log);
  assert.throws(() => openAttempt(db, fury, week, BO), /Week 1 has closed/);
  assert.ok(!secrets.some((log) => isSecret(db, log)));

  const byName = (challenges: Challenge[]) =>
    Object.fromEntries(challengeTable(db, challenges).map((r) => [r.name, [r.score, r.scores]]));
  const [one, two] = anns.map(({ score }) => score);
  assert.deepEqual(byName([week]), {
    Ann: [one + two, [one, two, null]],
    Bo: [bos.score, [bos.score, null, null]],
  });
  const next = createChallenge(db, "Неделя 2", fury), { score } = attempt(db, next, BO);
  assert.match(next.slug, /^[a-z0-9]+-2$/);
  assert.deepEqual(byName([week, closeChallenge(db, next)]), {
    Ann: [one + two, [one + two, null]],
    Bo: [bos.score + score, [bos.score, score]],
  });
});

Deno.test("every game has a daily challenge, which is stored when it is begun", () => {
  using db = club();
  const daily = findChallenge(db, "Daily", [fury])!;
  assert.deepEqual(findChallenge(db, "daily-fury", [flappy, fury]), daily);
  assert.deepEqual([findChallenge(db, "daily", [flappy, fury]), listChallenges(db)], [
    undefined,
    [],
  ]);
  assert.ok(daily.opensMs <= Date.now() && Date.now() < daily.closesMs!);
  assert.equal(attempt(db, daily, ANN).seed, attempt(db, daily, BO).seed);
  assert.deepEqual(listChallenges(db), [daily]);
  assert.throws(() => createChallenge(db, "Daily fury", fury), /daily challenges/);
});

Deno.test("a merge keeps the earlier attempt, and old recordings follow the new name", () => {
  using db = club();
  const week = createChallenge(db, "week", fury, { rounds: 2 });
  const kept = [attempt(db, week, ANN)];
  db.run("UPDATE attempts SET begun_ms = 0");
  attempt(db, week, BO);
  kept.push(attempt(db, week, BO));
  const [known, unseen] = [1, 2].map((startedMs) => battle(ANN, 99, { startedMs }).log);
  imported(db, known);

  assert.equal(renamePlayer(db, ANN, ANNE).merged, false);
  assert.deepEqual(renamePlayer(db, ANNE, { name: "bo", city: "york" }).player, BO);
  assert.deepEqual(attemptsAt(db, week).map((a) => a.session), kept.map(({ id }) => id));
  assert.equal(findAccount(db, BO)!.password, "hash of Bo");
  importPlayer(db, ANN, 0);
  assert.deepEqual([known, unseen].map((log) => imported(db, log)), ["known", "added"]);
  assert.deepEqual(listMembers(db).map((m) => [fullName(m), m.sessions]), [["Bo, York", 5]]);

  // Someone else takes the old name.
  register(db, { ...ANN, password: null });
  assert.deepEqual([known, battle(ANN).log].map((log) => imported(db, log)), ["known", "added"]);
  assert.deepEqual(listMembers(db).map((m) => m.sessions), [1, 5]);
});

Deno.test("a removed player's names leave the file, and no import brings them back", () => {
  using box = new Sandbox();
  using db = club(box.db);
  const old = { name: "Xanthippe", city: "Ulverston" },
    now = { name: "Quirinus", city: "Ulverston" };
  const { log } = battle(old, 99, { startedMs: 1 });
  imported(db, log);
  attempt(db, createChallenge(db, "week", fury), old);
  renamePlayer(db, old, now);
  assert.deepEqual(erasePlayer(db, now), { sessions: 2, kept: 0, whyBytesRemain: undefined });
  importPlayer(db, old, 0);
  assert.deepEqual([imported(db, log), imported(db, battle(now).log)], ["removed", "removed"]);
  assert.doesNotMatch(box.read("reprise.db") + box.read("reprise.db-wal"), /xanth|quiri|ulver/i);
  register(db, { ...old, password: null });
  assert.deepEqual([imported(db, log), imported(db, battle(old).log)], ["removed", "added"]);
});

Deno.test("boards give each player's best, and filter by date, rules and import", () => {
  using db = club();
  const first = scored(db, ANN, 40, { startedMs: 1 });
  scored(db, ANN, 40, { startedMs: 2 });
  scored(db, ANN, 10, { startedMs: 9, rules: 2 });
  const { id } = scored(db, BO, 30, { startedMs: 3 });
  db.run("INSERT INTO imported_sessions SELECT key, 0 FROM sessions WHERE id = ?", id);
  scored(db, { name: "Ann" }, 20);
  scored(db, { name: "ANN" }, 5);
  const best = (query = {}) =>
    highScores(db, "fury", { best: true, ...query }).map((row) => `${fullName(row)} ${row.score}`);
  assert.deepEqual(best({ all: true }), ["Ann, Leeds 40", "Bo, York 30", "Ann 20"]);
  assert.deepEqual(best({ sinceMs: 3 }), ["Bo, York 30", "Ann, Leeds 10"]);
  assert.deepEqual([best({ imported: false }), best({ rules: 2 })], [["Ann, Leeds 40"], [
    "Ann, Leeds 10",
  ]]);
  assert.deepEqual(personalBests(db, ANN).map((row) => [row.game, row.session]), [[
    "fury",
    first.id,
  ]]);
  const totals = (query = {}) =>
    standings(db, "fury", fury.league!, query).map((row) => [row.score, row.rules, row.imported]);
  assert.deepEqual(totals(), [[190, [1, 2], 0], [130, [1], 1]]);
  assert.deepEqual(totals({ sinceMs: 2, imported: false }), [[150, [1, 2], 0], [100, [], 0]]);
});

Deno.test("stats count people's games, and spread them by score and by a checkpoint", () => {
  using db = club();
  for (const score of [0, 10, 10, 45]) scored(db, score ? ANN : BO, score);
  scored(db, ANN, 900, { origin: "bot" });
  scored(db, ANN, 900, { parent: "some-parent", parentStep: 0 });
  saveSession(db, fury, battle(ANN, 1).log);
  const { finished, unfinished, endings, scores } = statsOf(db, fury);
  assert.deepEqual([finished, unfinished], [4, 1]);
  assert.deepEqual(endings, [{ ending: "won", count: 4, meanScore: 16.25 }]);
  assert.deepEqual([scores!.median, scores!.bins[9]], [10, { from: 45, to: 50, count: 1 }]);
  assert.deepEqual(scores!.bins.map(({ count }) => count), [1, 0, 2, 0, 0, 0, 0, 0, 0, 1]);
  assert.equal(statsOf(db, fury, { all: true, player: "ann" }).finished, 5);

  const week = createChallenge(db, "week", fury);
  attempt(db, week, BO);
  const secret = statsOf(db, fury, { challenges: [week], hideSecret: true });
  assert.deepEqual([secret.finished, secret.secret, secret.ends], [0, 1, null]);

  const trips = [1, 2, 3].map((seed) =>
    playRandomly(new SessionEngine(oregon, { origin: "script", player: "x", seed }), 999)
  );
  for (const { log } of trips) saveSession(db, oregon, log);
  const { by, ends } = statsOf(db, oregon);
  const miles = trips.map((trip) => trip.checkpoint().mileage).sort((a, b) => a - b);
  assert.deepEqual([by, ends!.min, ends!.median, ends!.max], ["mileage", ...miles]);
});
