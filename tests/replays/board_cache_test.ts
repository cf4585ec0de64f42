// Whatever a connection keeps in memory must equal a fresh count, however the file has changed.

import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import rate from "glicko2-lite";
import { SeededRng } from "../../games/core/rng.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Log } from "../../replays/session/log.ts";
import type { Player } from "../../replays/session/names.ts";
import { cacheBoards } from "../../replays/store/boards/cache.ts";
import { ratingOf, ratings } from "../../replays/store/boards/ratings.ts";
import { highScores, rankOf, standings } from "../../replays/store/boards/scores.ts";
import { statsOf } from "../../replays/store/boards/stats.ts";
import { openAttempt } from "../../replays/store/club/attempts.ts";
import {
  closeChallenge,
  createChallenge,
  listChallenges,
} from "../../replays/store/club/challenges.ts";
import { erasePlayer } from "../../replays/store/club/erase.ts";
import { renamePlayer } from "../../replays/store/club/renames.ts";
import { Database } from "../../replays/store/db/database.ts";
import { deleteSession, loadSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { importSession, played } from "../recordings.ts";
import { ROOT, Sandbox } from "../sandbox.ts";
import { connectFour, DRAWN, FIRST_WINS, forfeited, match, person, SECOND_WINS } from "../seats.ts";
import { playRandomly } from "../sessions.ts";

const GAMES = [flappy, fury, connectFour];
const NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve"];
const ORDER = "ORDER BY score DESC, started_ms, id";

/** Everything that a connection may cache. */
function boardsOf(db: Database) {
  const sessions = db.all<{ id: string; game: string }>(
    "SELECT id, game FROM sessions ORDER BY key",
  );
  return {
    ranks: sessions.map((session) => rankOf(db, session)),
    totals: standings(db, fury.id, fury.league!),
    ratings: ratings(db, connectFour.id),
    seatings: NAMES.map((name) => ratingOf(db, connectFour.id, { name, city: "Oslo" })),
    stats: GAMES.map((game) => statsOf(db, game, { hideSecret: true })),
  };
}

/** Checks the boards against the plainest way to work each out. */
function assertPlainlyRight(db: Database) {
  for (const { id: game } of GAMES) {
    const all = db.all<{ id: string; who: string; unranked: string | null }>(
      `SELECT id, coalesce(player_key, player) who, unranked FROM sessions
       WHERE game = ? AND ending IS NOT NULL AND key NOT IN (SELECT session FROM seats) ${ORDER}`,
      game,
    );
    const ranked = all.filter(({ unranked }) => unranked === null);
    assert.deepEqual(
      ranked.map(({ id }) => ({ ...rankOf(db, { id, game }) })),
      ranked.map((_, i) => ({ rank: i + 1, of: ranked.length })),
    );
    const ids = (query: object) => highScores(db, game, query).map(({ session }) => session);
    const bests = [...Map.groupBy(ranked, ({ who }) => who).values()].map(([{ id }]) => id);
    assert.deepEqual(ids({ best: true }), bests);
    assert.deepEqual(ids({ all: true, limit: 3, offset: 1 }), all.slice(1, 4).map(({ id }) => id));
  }
  const seats = db.all<{ session: number; name: string; score: number }>(
    `SELECT session, name, seats.score FROM sessions s JOIN seats ON session = s.key
       JOIN players p ON p.key = seats.player_key
     WHERE game = ? AND unranked IS NULL AND seats.score IS NOT NULL ORDER BY started_ms, id, seat`,
    connectFour.id,
  );
  const skills = new Map<string, ReturnType<typeof rate>>();
  for (const pair of Map.groupBy(seats, ({ session }) => session).values()) {
    if (pair.length < 2) continue;
    const before = pair.map(({ name }) => skills.get(name) ?? { rating: 1500, rd: 350, vol: 0.06 });
    for (const [seat, { rating, rd, vol }] of before.entries()) {
      const other = before[1 - seat];
      const result = (Math.sign(pair[seat].score - pair[1 - seat].score) + 1) / 2;
      skills.set(pair[seat].name, rate(rating, rd, vol, [[other.rating, other.rd, result]]));
    }
  }
  assert.deepEqual(
    new Map(ratings(db, connectFour.id).map(({ name, rating }) => [name, rating])),
    new Map([...skills].map(([name, { rating }]) => [name, Math.round(rating)])),
  );
}

/** Each `?` is the key of a random session. */
const PLAIN_SQL = [
  "DELETE FROM sessions WHERE key = ?",
  "DELETE FROM sessions WHERE key > ? AND key % 5 = 0",
  "UPDATE sessions SET score = score + 0.1 WHERE key = ?",
  "UPDATE sessions SET ending = 'won', score = 7 WHERE key = ? AND key NOT IN (SELECT session FROM seats)",
  "UPDATE sessions SET ending = NULL, score = NULL WHERE key = ?",
  "UPDATE sessions SET steps = 0 WHERE key = ?",
  "UPDATE sessions SET unranked = iif(unranked IS NULL, 'cheated', NULL) WHERE key = ?",
  "UPDATE sessions SET started_ms = 20000 - started_ms WHERE key = ?",
  "UPDATE sessions SET id = 'z' || id, rules = 9 WHERE key = ?",
  "UPDATE sessions SET game = 'fury' WHERE key = ?",
  "UPDATE sessions SET origin = iif(origin = 'bot', 'live', 'bot') WHERE key = ?",
  "UPDATE sessions SET parent = 'gone', parent_step = 1 WHERE key = ?",
  "UPDATE sessions SET player_key = (SELECT min(key) FROM players) WHERE key = ?",
  "UPDATE seats SET score = 1 - score WHERE session >= ?",
  "DELETE FROM seats WHERE session = ?",
  "UPDATE checkpoints SET state = json_set(state, '$.hits', 99) WHERE session = ?",
  "DELETE FROM checkpoints WHERE session = ? AND step > 1",
  "INSERT OR IGNORE INTO imported_sessions VALUES (?, 0)",
  "DELETE FROM imported_sessions WHERE session >= ?",
  "DELETE FROM players WHERE key = (SELECT player_key FROM sessions WHERE key = ?)",
  "UPDATE players SET name = upper(name) WHERE key = (SELECT player_key FROM sessions WHERE key = ?)",
  "DELETE FROM session_changes WHERE key > ?",
];

/** Returns the ways to change a database, each of which makes its own random choices. */
function changesTo(db: Database, plain: DatabaseSync, rng: SeededRng) {
  const pick = <T>(items: readonly T[]): T => items[rng.int("pick", 0, items.length - 1)];
  const session = () =>
    pick([
      { key: 0, id: "" },
      ...db.all<{ key: number; id: string }>("SELECT key, id FROM sessions"),
    ]);
  const member = () => pick([undefined, ...db.all<Player>("SELECT name, city FROM players")]);
  let seeds = 0;
  /** A session that is saved a few steps at a time. */
  let running: SessionEngine | undefined;
  // Games begin in no order, and some at the same moment.
  const start = () => ({ startedMs: 1000 * rng.int("start", 1, 20) });
  const seats = () => [person(pick(NAMES)), person(pick(NAMES))];
  const solo = () => {
    const game = pick([flappy, fury]);
    const who = { player: pick(NAMES), city: pick(["Oslo", "Oslo", null]), ...start() };
    const origin = pick(["live", "live", "live", "bot"] as const);
    return [game, played(game, ++seeds, { ...who, origin }, pick([0, 2, 300, 300]))] as const;
  };
  const anyMatch = (): Log =>
    rng.int("forfeit", 0, 4) === 0
      ? forfeited(++seeds, seats(), "123", start()).log
      : match(++seeds, seats(), pick([FIRST_WINS, SECOND_WINS, DRAWN, "", "12"]), start()).log;
  const changes = {
    play: () => saveSession(db, ...solo()),
    meet: () => saveSession(db, connectFour, anyMatch()),
    importGame: () => importSession(db, ...solo()),
    importMatch: () => importSession(db, connectFour, anyMatch()),
    goOn() {
      running ??= pick([true, false])
        ? match(++seeds, seats(), "", start())
        : new SessionEngine(fury, {
          ...person(pick(NAMES)),
          ...start(),
          id: `${++seeds}-fury`,
          seed: seeds,
          freshSeed: true,
        });
      playRandomly(running, running.steps + pick([0, 2, 300]));
      saveSession(db, running.game, running.log);
      if (running.outcome) running = undefined;
    },
    compete() {
      const player = member();
      const challenge = createChallenge(db, `Week ${++seeds}`, fury);
      db.run(
        "UPDATE rounds SET seed = ? WHERE challenge = (SELECT max(key) FROM challenges)",
        seeds,
      );
      if (!player) return;
      const log = loadSession(db, openAttempt(db, fury, challenge, player).session)!;
      saveSession(db, fury, playRandomly(new SessionEngine(fury, log), 300).log);
    },
    close: () => listChallenges(db).forEach((challenge) => closeChallenge(db, challenge)),
    renameOrMerge() {
      const player = member();
      if (player) renamePlayer(db, player, { name: pick(NAMES), city: "Oslo" });
    },
    remove() {
      const player = member();
      if (player) erasePlayer(db, player);
    },
    delete: () => deleteSession(db, session().id),
    plainSql() {
      running = undefined;
      plain.prepare(pick(PLAIN_SQL)).run(session().key);
    },
  };
  const { play, meet, goOn, plainSql } = changes;
  const weighted = [
    ...Object.values(changes),
    ...Array(4).fill([play, meet, goOn, plainSql]).flat(),
  ];
  return (): void => pick(weighted)();
}

Deno.test("cached ranks, totals, ratings and statistics equal a fresh count", () => {
  for (const seed of [1, 2]) {
    using box = new Sandbox();
    using writer = new Database(box.db, "write");
    using plain = new DatabaseSync(box.db, { enableForeignKeyConstraints: false });
    using cached = new Database(box.db, "write");
    cacheBoards(cached);
    const rng = new SeededRng(seed);
    const change = changesTo(writer, plain, rng);
    for (let round = 0; round < 100; round++) {
      for (let count = rng.int("changes", 1, 3); count > 0; count--) change();
      assert.deepEqual(boardsOf(cached), boardsOf(writer), `seed ${seed}, round ${round}`);
      if (round % 10 === 9) assertPlainlyRight(cached);
    }
    const { ranks, ratings } = boardsOf(cached);
    assert.ok(ranks.some((rank) => rank) && ratings.length > 1, "the boards must not be empty");
  }
});

Deno.test("a cache reads only what changed, and all again if the list of changes has a gap", () => {
  using db = new Database(":memory:", "write");
  cacheBoards(db);
  const add = (seed: number) =>
    saveSession(db, connectFour, match(seed, [person("Ann"), person("Bob")], FIRST_WINS).log);
  const wins = () => ratings(db, connectFour.id)[0].wins;
  add(1);
  add(2);
  assert.equal(wins(), 2);

  // A change that is taken off the list shows whether the cache reads an old match again.
  const { last } = db.get<{ last: number }>("SELECT max(key) last FROM session_changes")!;
  deleteSession(db, "00000001-match");
  db.run("DELETE FROM session_changes WHERE key > ?", last);
  add(3);
  assert.equal(wins(), 3);
  db.run(
    "INSERT INTO session_changes (session) SELECT 0 FROM json_each(?)",
    `[${Array(20_100).fill(0)}]`,
  );
  assert.equal(wins(), 2);
  assert.ok(
    db.get<{ count: number }>("SELECT count(*) count FROM session_changes")!.count <= 20_100,
  );

  // After a rollback, other changes take the same keys.
  assert.throws(() =>
    db.transaction(() => {
      add(4);
      assert.equal(wins(), 3);
      throw new RangeError();
    }), RangeError);
  for (let i = 0; i < 10; i++) db.run("UPDATE sessions SET rules = rules WHERE key = 2");
  assert.equal(wins(), 2);
});

Deno.test("a reader of a file of an older format is exact, even if it caches", () => {
  using box = new Sandbox();
  Deno.writeFileSync(box.db, Deno.readFileSync(`${ROOT}tests/golden/schema-2.db`));
  using reader = new Database(box.db, "read");
  cacheBoards(reader);
  assert.equal(ratings(reader, "duel").length, 2);
  assertPlainlyRight(reader);
  using plain = new DatabaseSync(box.db);
  plain.exec("DELETE FROM sessions WHERE game = 'duel'");
  assert.deepEqual(ratings(reader, "duel"), []);
});
