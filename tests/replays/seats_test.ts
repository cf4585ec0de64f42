import assert from "node:assert/strict";
import { readRecording } from "../../replays/formats/recording.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import type { Log } from "../../replays/session/log.ts";
import { restore } from "../../replays/session/restore.ts";
import { verdictAndReason, verdictOf } from "../../replays/session/seats.ts";
import { verify } from "../../replays/session/verify.ts";
import { ratingOf, ratings } from "../../replays/store/boards/ratings.ts";
import { countUnranked, highScores } from "../../replays/store/boards/scores.ts";
import { statsOf } from "../../replays/store/boards/stats.ts";
import { erasePlayer } from "../../replays/store/club/erase.ts";
import { listMembers } from "../../replays/store/club/players.ts";
import { renamePlayer } from "../../replays/store/club/renames.ts";
import type { Database } from "../../replays/store/db/database.ts";
import {
  deleteSession,
  latestSessions,
  loadSession,
  saveSession,
} from "../../replays/store/sessions/sessions.ts";
import { unrankUnplayedMatches } from "../../replays/store/sessions/tidy.ts";
import { unfinishedOf } from "../../replays/store/sessions/unfinished.ts";
import { bytesOf, importSession, recordingOf } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import {
  BOT,
  connectFour,
  DRAWN,
  FIRST_WINS,
  forfeited,
  holding,
  match,
  person,
  SECOND_WINS,
} from "../seats.ts";

const [ann, bob, cy] = ["Ann", "Bob", "Cy"].map((name) => person(name));
const account = (name: string) => ({ name, city: "Oslo" });
const GAME = connectFour.id;

const table = (db: Database, filter = {}) =>
  ratings(db, GAME, filter).map((r) => `${r.name} ${r.rating} ${r.wins}-${r.draws}-${r.losses}`);

Deno.test("a match is stored step by step, and comes back with its seats and scores", () => {
  const session = match(1, [ann, bob], ""), { log } = session;
  using db = holding([session]);
  for (const column of DRAWN) {
    assert.equal(loadSession(db, log.id)!.scores, undefined);
    session.answer(column);
    saveSession(db, connectFour, log);
  }
  assert.deepEqual(loadSession(db, log.id), { ...log, unranked: null, imported: false });
  assert.deepEqual([log.scores, verdictOf(log)], [[0.5, 0.5], "A draw"]);
  assert.deepEqual(highScores(db, GAME, { all: true }), []);

  const odd = { ...match(2, [ann, bob], FIRST_WINS).log, scores: [0.1 + 0.2, -1e-300] };
  saveSession(db, connectFour, odd);
  assert.deepEqual(loadSession(db, odd.id)!.scores, odd.scores);
});

Deno.test("a match is every seat's, and a forfeit is not unfinished", () => {
  const session = match(1, [ann, person("Bob", null)], "123");
  using db = holding([session, match(2, [cy, ann], FIRST_WINS)]);
  const count = (player: string) => latestSessions(db, { player }).length;
  assert.deepEqual(["ann", "bob", "cy, oslo", "dee"].map(count), [2, 1, 1, 0]);
  assert.deepEqual(listMembers(db).map(({ sessions }) => sessions), [2, 1]);
  const open = () => [account("Ann"), "bob"].map((who) => unfinishedOf(db, who).length);
  assert.deepEqual(open(), [1, 1]);

  session.forfeit("clock");
  saveSession(db, connectFour, session.log);
  assert.deepEqual(open(), [0, 0]);
  assert.equal(verdictOf(loadSession(db, session.id)!), "Ann wins by forfeit");
  const { finished, unfinished, endings, seats } = statsOf(db, connectFour);
  assert.deepEqual([finished, unfinished], [2, 0]);
  assert.deepEqual(endings.map(({ ending }) => ending).sort(), ["forfeit", "won"]);
  assert.deepEqual(seats, [{ wins: 2, draws: 0, losses: 0 }, { wins: 0, draws: 0, losses: 2 }]);
});

Deno.test("only decided, fresh matches between different registered people are rated", () => {
  using db = holding([
    match(1, [ann, bob], FIRST_WINS),
    match(2, [ann, BOT], FIRST_WINS),
    match(3, [ann, person("Bob", null)], FIRST_WINS),
    match(4, [ann, person("ANN")], FIRST_WINS),
    match(5, [ann, bob], FIRST_WINS, { freshSeed: false }),
    match(6, [ann, bob], FIRST_WINS, { parent: "00000001-match", parentStep: 2 }),
    match(7, [ann, bob], "12"),
    forfeited(1, [ann, bob], "12", { id: "a-later-copy", startedMs: 9000 }),
  ]);
  // Glicko-2 moves two newcomers by 162 points each.
  assert.deepEqual(table(db), ["Ann 1662 1-0-0", "Bob 1338 0-0-1"]);
  assert.deepEqual(
    countUnranked(db, GAME, { seated: true }).map(({ reason }) => reason),
    ["bot", "branch", "duplicate", "guest", "seed", "self"],
  );
  assert.deepEqual(
    [account("bob"), account("Cy"), undefined].map((who) => ratingOf(db, GAME, who).rating),
    [1338, 1500, 1500],
  );
  deleteSession(db, "00000001-match");
  assert.deepEqual(table(db), ["Bob 1662 1-0-0", "Ann 1338 0-0-1"]);
});

Deno.test("ratings do not depend on the order of import, and can leave imports out", () => {
  const matches = [
    match(1, [ann, bob], SECOND_WINS),
    match(2, [bob, cy], DRAWN),
    forfeited(3, [cy, ann], "123"),
  ];
  using here = holding(matches);
  using there = holding([]);
  for (const { log } of matches.toReversed()) importSession(there, connectFour, log);
  assert.deepEqual(table(there), table(here));
  assert.match(table(here).join(), /^Cy \d+ 1-1-0,Bob \d+ 1-1-0,Ann \d+ 0-0-2$/);
  assert.deepEqual(ratings(there, GAME).map(({ imported }) => imported), [2, 2, 2]);
  assert.deepEqual(table(there, { imported: false }), []);
});

Deno.test("renaming reaches every seat, and merging opponents unrates their matches", () => {
  const first = match(1, [ann, bob], FIRST_WINS);
  using db = holding([first, match(2, [cy, bob], SECOND_WINS)]);
  assert.equal(renamePlayer(db, account("Bob"), account("Rob")).sessions, 2);
  importSession(db, connectFour, first.log);
  assert.deepEqual(loadSession(db, first.id)!.seats, [ann, person("Rob")]);
  renamePlayer(db, account("Rob"), account("Ann"));
  assert.equal(loadSession(db, first.id)!.unranked, "self");
  assert.deepEqual(table(db), ["Ann 1662 1-0-0", "Cy 1338 0-0-1"]);
});

Deno.test("a removed player's name leaves the file, and their opponents keep decided matches", () => {
  using box = new Sandbox();
  const zed = person("Zebedee");
  const matches = [
    match(1, [zed, ann], FIRST_WINS),
    forfeited(2, [ann, zed], "1"),
    match(3, [zed, ann], "12"),
    match(4, [zed, BOT], FIRST_WINS),
  ];
  using db = holding(matches, box.db);
  assert.deepEqual(erasePlayer(db, account("Zebedee")), {
    sessions: 2,
    kept: 2,
    whyBytesRemain: undefined,
  });
  const verdicts = () => latestSessions(db, {}).map(verdictOf).sort();
  assert.deepEqual(verdicts(), ["(removed) wins", "Ann wins by forfeit"]);
  assert.deepEqual(table(db), []);

  deleteSession(db, matches[0].id);
  for (const { log } of matches) importSession(db, connectFour, log);
  assert.deepEqual(verdicts(), ["(removed) wins", "Ann wins by forfeit"]);
  for (const file of [box.db, `${box.db}-wal`]) {
    assert.doesNotMatch(Deno.readTextFileSync(file), /zebedee/i);
  }
});

Deno.test("an import may decide a match, but not change its seats or go past a forfeit", () => {
  using db = holding([match(1, [ann, bob], "12")]);
  const add = ({ log }: SessionEngine) => importSession(db, connectFour, log);
  assert.throws(() => add(match(1, [ann, cy], "123")), /conflicts .* seats/);
  assert.throws(() => add(forfeited(1, [ann, bob], "1")), /conflicts .* scores/);
  add(forfeited(1, [ann, bob], "12"));
  assert.deepEqual(latestSessions(db, {})[0].scores, [0, 1]);
  assert.throws(() => add(match(1, [ann, bob], FIRST_WINS)), /conflicts .* scores/);
});

Deno.test("verify holds seats and scores to the game, and a forfeit to whose turn it was", () => {
  const won = match(1, [ann, bob], FIRST_WINS).log, left = forfeited(1, [ann, bob], "1").log;
  const field = (log: Log, edit: Partial<Log>) => verify(connectFour, { ...log, ...edit })?.field;
  assert.deepEqual([field(won, {}), field(left, {})], [undefined, undefined]);
  for (const log of [won, left]) {
    for (const scores of [[0, 1], [1], [1, 0, 0], undefined]) {
      assert.equal(field(log, { scores }), "scores");
    }
    for (const seats of [[ann, bob, cy], undefined]) assert.equal(field(log, { seats }), "seats");
  }
  for (const stopped of [null, "step_cap"]) assert.equal(field(left, { stopped }), "scores");
  // A game that throws is no seat's fault, so its match has no scores.
  assert.equal(field(left, { stopped: "game_threw", scores: undefined }), undefined);
});

Deno.test("a recording with seats is version 2, and comes back whole", async () => {
  for (
    const { log } of [
      match(1, [ann, BOT], DRAWN),
      match(2, [ann, bob], "1"),
      forfeited(3, [ann, bob], ""),
    ]
  ) {
    const text = recordingOf(log);
    assert.match(text, /^{"format":"reprise-recording","version":2,/);
    assert.deepEqual(await readRecording("file", bytesOf(text)), log);
    const bare = text.replace(/,"seats":\[.*?\]/, "");
    await assert.rejects(readRecording("file", bytesOf(bare)), /file:1: seats: it is missing/);
  }
});

Deno.test("a resignation out of turn and an abort are stored, verified and imported alike", async () => {
  const resigned = match(1, [ann, bob], "12"), aborted = match(2, [ann, bob], "1");
  using here = holding([resigned, aborted]), there = holding([]);
  assert.deepEqual([resigned.abort(), aborted.abort()], [false, true]);
  resigned.forfeit("resigned", 1);
  for (const { log } of [resigned, aborted]) {
    saveSession(here, connectFour, log);
    assert.deepEqual(restore(connectFour, log).log, log);
    importSession(there, connectFour, await readRecording("file", bytesOf(recordingOf(log))));
  }
  for (const db of [here, there]) {
    assert.deepEqual(
      latestSessions(db, {}).map((log) => [verdictAndReason(connectFour, log), log.unranked]),
      [
        ["Aborted: it was given up before every player had moved", "aborted"],
        ["Ann wins: Bob resigned", null],
      ],
    );
    assert.deepEqual(table(db), ["Ann 1662 1-0-0", "Bob 1338 0-0-1"]);
    const { finished, unfinished, seats } = statsOf(db, connectFour);
    assert.deepEqual([finished, unfinished, seats![0]], [1, 0, { wins: 1, draws: 0, losses: 0 }]);
    assert.deepEqual(unfinishedOf(db, account("Ann")), []);
  }

  const edits: [Log, Partial<Log>][] = [
    [resigned.log, { scores: [0, 0] }],
    [resigned.log, { scores: [1, 1] }],
    [resigned.log, { scores: [1, 1, 0] }],
    [resigned.log, { stopped: "out_of_time" }],
    [resigned.log, { stopped: "aborted", scores: [0, 0] }],
    [aborted.log, { scores: [1, 0] }],
  ];
  for (const [log, edit] of edits) {
    assert.equal(verify(connectFour, { ...log, ...edit })?.field, "scores", JSON.stringify(edit));
  }
  const other = { ...resigned.log, scores: [0, 1] };
  assert.throws(() => importSession(there, connectFour, other), /conflicts .* scores/);
});

Deno.test("a forfeit that was stored as rated, though a seat never moved, verifies and is unrated", () => {
  const old = forfeited(1, [ann, bob], "1");
  using db = holding([old, forfeited(2, [cy, bob], "123")]), imported = holding([]);
  db.run("UPDATE sessions SET unranked = NULL");
  unrankUnplayedMatches(db, connectFour);
  assert.deepEqual(table(db), ["Cy 1662 1-0-0", "Bob 1338 0-0-1"]);
  importSession(imported, connectFour, old.log);
  assert.equal(loadSession(imported, old.id)!.unranked, "aborted");
});
