import assert from "node:assert/strict";
import * as fc from "fast-check";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Log } from "../../replays/session/log.ts";
import { highScores, standings } from "../../replays/store/boards/scores.ts";
import { register } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { gameOf, importSession, played, recordingOf, sample, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";

const ANN = { player: "Ann", city: "Oslo" };

function counts(added: number, extended: number, known: number) {
  return { added, extended, known, refused: [] };
}

Deno.test("import takes files, folders and databases, and adds nothing the second time", async () => {
  using box = new Sandbox();
  box.write("one.jsonl", recordingOf(played(flappy, 1)));
  box.write("club night/Zoë/TWO.JSONL", recordingOf(played(fury, 2, ANN)));
  box.write("club night/notes.txt", "not a recording");
  box.write("club night/._TWO.jsonl", "what macOS leaves on a memory stick");
  store(box.path("club night/bo.db"), [played(oregon, 3), played(flappy, 1)]);
  store(box.path("backup"), [played(oregon, 4, {}, 5)]);
  const theirs = Deno.readFileSync(box.path("backup"));
  const command = ["import", "one.jsonl", "club night", "backup"];
  assert.deepEqual(await box.json(command), counts(4, 0, 1));
  const dump = () =>
    ["sessions", "inputs", "draws", "players"].map((t) => box.sql(`SELECT * FROM ${t}`));
  const before = dump();
  assert.equal((await box.ok(command)).stdout, "Added 0, extended 0, already here 5, refused 0.\n");
  assert.deepEqual(dump(), before);
  assert.deepEqual(Deno.readFileSync(box.path("backup")), theirs);
  assert.equal((await box.json(["verify", "--all"])).verified, 4);
});

Deno.test("export, import and export give the same bytes", async () => {
  using box = new Sandbox();
  const skin = { options: { p_skin: "\x1b[33m🐦\u202e", speed_v: "20 + time.time() % 3" } };
  const logs = [played(flappy, 1, skin), played(fury, 2, ANN), played(oregon, 3, {}, 9)];
  store(box.path("first.db"), logs);
  for (const { id } of logs) await box.ok(["export", id, "--db", "first.db", "-o", `${id}.jsonl`]);
  assert.deepEqual(await box.json(["import", "."]), counts(3, 0, 3));
  for (const { id } of logs) {
    assert.equal((await box.ok(["export", id])).stdout, box.read(`${id}.jsonl`));
  }
});

Deno.test("a longer copy extends an unfinished session, and a shorter one changes nothing", async () => {
  using box = new Sandbox();
  const [short, long] = [4, 300].map((steps) =>
    box.write(`${steps}.jsonl`, recordingOf(played(fury, 1, ANN, steps)))
  );
  assert.deepEqual(await box.json(["import", short, long, short]), counts(1, 1, 1));
  assert.equal((await box.ok(["export", "last"])).stdout, box.read(long));
  assert.equal((await box.json(["scores", "fury"]))[0].battles, 1);
});

Deno.test("no stated score is trusted, in a recording or in a database", async () => {
  using box = new Sandbox();
  const forged = { ...played(flappy, 1), score: 999 };
  box.write("forged.jsonl", recordingOf(forged));
  store(box.path("theirs.db"), [forged, played(flappy, 2, { origin: "bot" })]);
  box.sql("UPDATE sessions SET unranked = NULL", box.path("theirs.db"));
  const { stdout, stderr } = await box.fails(1, /refused/, ["import", "forged.jsonl", "theirs.db"]);
  assert.match(stderr, /forged.jsonl: it does not verify: step \d+, score: expected 0, found 999/);
  assert.match(stderr, /theirs.db, session 00000001-flappy: it does not verify/);
  assert.equal(stdout, "Added 1, extended 0, already here 0, refused 2.\n");
  assert.deepEqual(box.sql("SELECT seed, unranked FROM sessions"), [{ seed: 2, unranked: "bot" }]);
});

Deno.test("a conflict or a bad file is refused by name, and the rest goes in", async () => {
  using box = new Sandbox();
  const kept = played(fury, 1, ANN, 5), text = recordingOf(kept);
  store(box.db, [kept]);
  const other = new SessionEngine(fury, kept);
  other.answer("Z9");
  const bad: [string, string, RegExp][] = [
    ["a.jsonl", text.slice(0, -1), /cut/],
    ["b.jsonl", text.replace('"Ann"', '"Bo"'), /conflicts with .*00000001-fury in its player/],
    ["c.jsonl", recordingOf(other.log), /conflicts .* in its inputs/],
    ["d.jsonl", text.replace('"fury"', '"./evil.ts"'), /not a built-in game/],
    ["e.jsonl", text.replace('"rules":1', '"rules":99'), /needs version 99/],
    ["f.db", `SQLite format 3\0${"junk".repeat(100)}`, /not a.* database/],
  ];
  for (const [name, content] of bad) box.write(`in/${name}`, content);
  box.sql("CREATE TABLE theirs (x)", box.path("in/g.db"));
  Deno.mkdirSync(box.path("empty"));
  const { code, stdout } = await box.run(
    ["import", "in", "empty", "gone.jsonl", sample("oregon"), "--json"],
  );
  const { added, refused } = JSON.parse(stdout);
  const wanted = [
    ...bad.map(([name, , reason]) => [`in/${name}`, reason] as const),
    ["in/g.db", /not a reprise database/],
    ["empty", /no recording/],
    ["gone.jsonl", /no such file/] as const,
  ];
  assert.equal(refused.length, wanted.length);
  wanted.forEach(([source, reason], i) => {
    assert.ok(refused[i].reason.startsWith(`${source}:`), refused[i].reason);
    assert.match(refused[i].reason, reason);
  });
  assert.deepEqual([code, added], [2, 1]);
  assert.equal((await box.ok(["export", kept.id])).stdout, text);
});

Deno.test("the same game under a new id or name does not score twice", async () => {
  using box = new Sandbox();
  const real = played(fury, 1, ANN);
  box.write("copy.jsonl", recordingOf({ ...real, id: "00000000", player: "Bo", startedMs: 9999 }));
  box.write("real.jsonl", recordingOf(real));
  const { stderr } = await box.ok(["import", "copy.jsonl", "real.jsonl"]);
  assert.match(stderr, /real.jsonl: the same game as session 00000000; only 00000001-fury is/);
  const board = await box.ok(["scores", "fury", "--json"]);
  assert.deepEqual(
    JSON.parse(board.stdout).map((row: Record<string, unknown>) => [row.name, row.battles]),
    [["Ann", 1], ["Bo", 0]],
  );
  assert.match(board.stderr, /1 a copy of a ranked game/);
});

Deno.test("the leaderboard is the same in any import order", () => {
  const logs = [
    ...[1, 2, 3, 4].map((seed) => played(fury, seed, { ...ANN, player: ["ANN", "Ann"][seed % 2] })),
    ...[5, 6, 7].map((seed) => played(fury, seed, { ...ANN, player: `P${seed}`, startedMs: 5 })),
    played(fury, 1, ANN, 3),
    played(fury, 2, { ...ANN, id: "same-time-copy" }),
    played(fury, 5, { ...ANN, id: "late-copy" }),
    played(fury, 8, { origin: "bot", startedMs: 1 }),
    played(fury, 8, { origin: "bot", startedMs: 99_999 }),
  ];
  function boards(order: Log[]) {
    using box = new Sandbox();
    using db = new Database(box.db, "write");
    for (const log of order) importSession(db, gameOf(log), log);
    return [
      standings(db, "fury", { bonus: 100, win: "won" }),
      highScores(db, "fury", { all: true }),
    ];
  }
  const wanted = boards(logs);
  assert.deepEqual(wanted.map((rows) => rows.length), [4, 10]);
  fc.assert(
    fc.property(
      fc.shuffledSubarray(logs, { minLength: logs.length }),
      (order) => assert.deepEqual(boards(order), wanted),
    ),
    { seed: 1, numRuns: 25 },
  );
});

Deno.test("players travel, and their passwords never do", async () => {
  using box = new Sandbox();
  for (const [path, name] of [["theirs.db", "Ann"], ["theirs.db", "Bo"], ["reprise.db", "Bo"]]) {
    using db = new Database(box.path(path), "write");
    register(db, { name, city: "Oslo", password: `hash-in-${path}` });
  }
  store(box.path("theirs.db"), [played(fury, 1, ANN)]);
  for (const format of ["recording", "script", "cast", "html"]) {
    const { stdout } = await box.ok(["export", "last", "--db", "theirs.db", "--format", format]);
    assert.doesNotMatch(stdout, /hash-in/);
  }
  await box.ok(["import", "theirs.db"]);
  assert.deepEqual(box.sql("SELECT name, password FROM players ORDER BY name"), [
    { name: "Ann", password: null },
    { name: "Bo", password: "hash-in-reprise.db" },
  ]);
});

Deno.test("a session that was played here keeps its rank, and an imported one is marked", async () => {
  using box = new Sandbox();
  const [real, unfinished] = [played(fury, 1, ANN), played(fury, 2, ANN, 3)];
  const bot = played(fury, 3, { origin: "bot" });
  store(box.db, [real, unfinished, bot]);
  const forged = { player: "Bo", startedMs: 0 };
  box.write("1.jsonl", recordingOf({ ...real, ...forged, id: "00000000-1" }));
  box.write("2.jsonl", recordingOf({ ...played(fury, 2, ANN), ...forged, id: "00000000-2" }));
  box.write("3.jsonl", recordingOf({ ...bot, startedMs: 0 }));
  // As when a game's end was rescued to a file.
  box.write("4.jsonl", recordingOf(played(fury, 2, ANN)));
  assert.deepEqual(await box.json(["import", "."]), counts(2, 1, 1));
  const listed = (await box.json(["list"])).reverse();
  assert.deepEqual(
    listed.map((row: Record<string, unknown>) => [row.startedMs, row.unranked, row.imported]),
    [
      [1000, null, false],
      [2000, null, true],
      [3000, "bot", false],
      [0, "duplicate", true],
      [0, "duplicate", true],
    ],
  );
  assert.match((await box.ok(["show", "last"])).stdout, /^Imported yes$/m);
});

Deno.test("an import alters no account made here, and says whom it credited", async () => {
  using box = new Sandbox();
  {
    using db = new Database(box.db, "write");
    register(db, { name: "Ann", city: "Oslo", password: null });
  }
  const before = box.sql("SELECT * FROM players");
  const respelt = { player: "aNN", city: "ＯＳＬＯ", startedMs: 0 };
  box.write("forged.jsonl", recordingOf(played(fury, 1, respelt)));
  store(box.path("theirs.db"), [
    played(fury, 2, respelt),
    played(fury, 3, { ...respelt, origin: "bot" }),
  ]);
  const { stderr } = await box.ok(["import", "forged.jsonl", "theirs.db"]);
  assert.equal(stderr, "Credited 2 ranked sessions to the account of Ann, Oslo.\n");
  assert.deepEqual(box.sql("SELECT * FROM players"), before);
});

Deno.test("of many copies of a game, each new one changes at most one other", () => {
  using db = new Database(":memory:", "write");
  const log = played(fury, 1, ANN);
  const changes = () => db.get<{ n: number }>("SELECT total_changes() n")!.n;
  const costs = Array.from({ length: 50 }, (_, i) => {
    const before = changes();
    importSession(db, fury, { ...log, id: `copy-number-${i}`, startedMs: 100 - i });
    return changes() - before;
  });
  assert.equal(costs[49], costs[1]);
  assert.deepEqual(highScores(db, "fury").map((row) => row.session), ["copy-number-49"]);
});

Deno.test("a database that holds no session gets a hint", async () => {
  using box = new Sandbox();
  store(box.path("copied.db"), []);
  assert.match((await box.ok(["import", "copied.db"])).stderr, /holds no session.*reprise backup/);
});
