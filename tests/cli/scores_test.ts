import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { leaderboard, menu } from "../../cli/fury/pages.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { boardText, PIECE_ROWS } from "../../replays/reports/board.ts";
import { widthOf } from "../../replays/screen/cells.ts";
import type { Header } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";
import { whyUnranked } from "../../replays/store/boards/ranking.ts";
import { highScores, standings } from "../../replays/store/boards/scores.ts";
import { addLocalPlayer } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { deleteSession } from "../../replays/store/sessions/sessions.ts";
import { gameOf, played, store } from "../recordings.ts";
import { REPRISE, Sandbox } from "../sandbox.ts";
import { connectFour, FIRST_WINS, holding, match, person } from "../seats.ts";

// A board only queries what is stored, so these sessions may state any result. A higher seed is a
// later session.
function battle(seed: number, player: string, score: number, more: Partial<Log> = {}): Log {
  return { ...played(fury, seed, { player, city: "Oslo" }), ending: "won", score, ...more };
}

function flight(seed: number, player: string, score: number, more: Partial<Log> = {}): Log {
  return { ...played(flappy, seed, { player }, 1), ending: "crashed", score, ...more };
}

const LEAGUE = { bonus: 100, win: "won" };
const cells = (text: string) => text.trimEnd().split("\n").map((line) => line.trim().split(/  +/));

Deno.test("only live play from a fresh seed, with default rules and no parent, is ranked", () => {
  const why = (log: Log) => whyUnranked(gameOf(log), log);
  const cases: [Partial<Header>, string | null][] = [
    [{}, null],
    [{ options: { p_skin: "@" } }, null],
    [{ options: { width: 79 } }, null],
    [{ options: { speed_v: 10 } }, "options"],
    [{ freshSeed: false }, "seed"],
    [{ origin: "script" }, "script"],
    [{ origin: "bot" }, "bot"],
    [{ origin: "library" }, "library"],
    [{ parent: "00000000", parentStep: 0 }, "branch"],
  ];
  for (const [given, reason] of cases) assert.equal(why(played(flappy, 1, given)), reason);
  assert.equal(why(played(fury, 1, { city: "Oslo", options: { level: "hard" } })), null);
  assert.equal(why(played(fury, 1, { city: "Oslo", options: { nuke: true } })), "options");
  assert.equal(why(played(fury, 1)), "guest");
  assert.equal(why(played(oregon, 1)), null);
});

Deno.test("FURY's board adds each player's ranked battles to the points for registering", async () => {
  using box = new Sandbox();
  store(box.db, [
    battle(1, "Ann", 20, { ending: "out_of_turns" }),
    battle(2, "ANN", 40),
    battle(3, "Ann", 30, { city: "Rome" }),
    battle(4, "Ann", 40, { freshSeed: false }),
    battle(5, "Ann", 0, { ending: null, score: null }),
    battle(6, "Bo", 40, { origin: "script" }),
    flight(7, "Ann", 99),
  ]);
  const { stdout, stderr } = await box.ok(["scores", "fury"]);
  assert.deepEqual(cells(stdout), [
    ["Rank", "Name", "City", "Score", "Battles", "Wins", "Best", "Session"],
    ["1", "Ann", "Oslo", "160", "2", "1", "40", "00000002"],
    ["2", "Ann", "Rome", "130", "1", "1", "30", "00000003"],
    ["3", "Bo", "Oslo", "100", "0", "0", "-", "-"],
  ]);
  assert.equal(
    stderr,
    "Left out 2 unranked sessions: 1 played by a script, 1 played from a chosen seed. " +
      "--all lists them.\n",
  );
  const all = await box.json(["scores", "fury", "--all"]);
  assert.deepEqual(
    all.map((row: Record<string, unknown>) => [row.score, row.origin, row.unranked]),
    [
      [40, "live", null],
      [40, "live", "seed"],
      [40, "script", "script"],
      [30, "live", null],
      [20, "live", null],
    ],
  );
});

Deno.test("a tie goes to whoever got there first, whatever was stored first", () => {
  using box = new Sandbox();
  store(box.db, [
    battle(4, "Ann", 20),
    battle(1, "Ann", 20),
    battle(9, "Bo", 0),
    battle(3, "Bo", 40),
    flight(2, "Ann", 5),
    flight(1, "Bo", 5),
    flight(3, "Cy", 6),
  ]);
  using db = new Database(box.db, "write");
  addLocalPlayer(db, { name: "Cy", city: "Oslo" }, 6);
  addLocalPlayer(db, { name: "Di", city: "Oslo" }, 5);
  const board = standings(db, "fury", LEAGUE);
  assert.deepEqual(board.map(({ name }) => name), ["Bo", "Ann", "Di", "Cy"]);
  assert.equal(board[1].session, "00000001-fury");
  assert.deepEqual(standings(db, "fury", LEAGUE, { limit: 1 }), board.slice(0, 1));
  assert.deepEqual(highScores(db, "flappy").map(({ name }) => name), ["Cy", "Bo", "Ann"]);
});

Deno.test("deleting a session takes its points away, and lets a copy of it count", () => {
  using box = new Sandbox();
  store(box.db, [battle(1, "Ann", 40), battle(1, "Bo", 40, { id: "the-copy", startedMs: 5000 })]);
  using db = new Database(box.db, "write");
  const board = () => standings(db, "fury", LEAGUE).map(({ name, score }) => `${name} ${score}`);
  assert.deepEqual(board(), ["Ann 140", "Bo 100"]);
  deleteSession(db, "00000001-fury");
  assert.deepEqual(board(), ["Bo 140", "Ann 100"]);
});

Deno.test("an empty board says how to get on it, and a script or a bot does not", async () => {
  using box = new Sandbox();
  const empty = await box.ok(["scores", "fury"]);
  assert.equal(empty.stdout, "");
  assert.match(empty.stderr, /^Nobody is on the board yet.* register and play: .*fury\n$/);
  await box.ok(["flappy"], { stdin: "flap\n" });
  await box.ok(["flappy", "--bot", "random", "--set", "high=1", "--set", "height=1"]);
  const { stdout, stderr } = await box.ok(["scores", "flappy"]);
  assert.equal(stdout, "");
  assert.match(stderr, /No scores yet.* finish a game at a terminal: .*flappy\n/);
  assert.match(stderr, /Left out 2 unranked sessions: 1 played by a bot, 1 played by a script\./);
  const all = (await box.ok(["scores", "flappy", "--all"])).stdout;
  assert.match(all, /random .* bot +height=1 high=1\n/);
  assert.match(all, /tester .* script\n/);
  await box.fails(2, /Did you mean "flappy"/, ["scores", "flapy"]);
});

Deno.test("a table shows the top 20, and an export every row unless it is limited", async () => {
  using box = new Sandbox();
  store(box.db, Array.from({ length: 25 }, (_, i) => flight(i, i % 2 ? "José" : "Bo", i)));
  const { stdout, stderr } = await box.ok(["scores", "flappy"]);
  assert.equal(cells(stdout).length, 21);
  assert.match(stderr, /top 20; --limit shows more/);
  await box.ok(["scores", "flappy", "--output", "all.JSON"]);
  const rows = JSON.parse(box.read("all.JSON"));
  assert.equal(rows.length, 25);
  assert.deepEqual(rows[1], {
    rules: 1,
    imported: false,
    rank: 2,
    name: "José",
    city: null,
    score: 23,
    ending: "crashed",
    date: "1970-01-01T00:00:23Z",
    session: "00000023-flappy",
    origin: "live",
    options: flappy.options({}),
    unranked: null,
  });
  const csv = await box.ok(["scores", "flappy", "--format", "CSV", "--limit", 1]);
  assert.equal(
    csv.stdout,
    "Rank,Name,Score,Ending,Date,Session\r\n" +
      "1,Bo,24,crashed,1970-01-01T00:00:24Z,00000024-flappy\r\n",
  );
  const own = await box.json(["scores", "flappy", "--player", "jose\u0301", "--limit", 2]);
  assert.deepEqual(own, [rows[1], rows[3]]);
});

Deno.test("in a CSV file, names survive and none is a formula", async () => {
  using box = new Sandbox();
  const names = ['O\'Neil, "Al"', "李", "a;=1", "=1+1", "+1", "-1", "@SUM(A1)"];
  store(box.db, names.map((name, i) => battle(i, name, 10, { city: i ? "Oslo" : "=A1" })));
  const { stderr } = await box.ok(["scores", "fury", "--output", "scores.csv"]);
  assert.equal(stderr, "Wrote 7 rows to scores.csv.\n");
  const [heading, ...lines] = box.read("scores.csv").trimEnd().split("\r\n");
  assert.equal(heading, "\ufeffRank,Name,City,Score,Battles,Wins,Best,Session");
  assert.deepEqual(lines.map((line) => line.replace(/,110,1,1,10,\d+-fury$/, "")), [
    `1,"O'Neil, ""Al""",'=A1`,
    "2,李,Oslo",
    '3,"a;=1",Oslo',
    "4,'=1+1,Oslo",
    "5,'+1,Oslo",
    "6,'-1,Oslo",
    "7,'@SUM(A1),Oslo",
  ]);
  const json = await box.json(["scores", "fury"]);
  assert.deepEqual(json.map((row: { name: string }) => row.name), names);
});

Deno.test("a failed export leaves the old file, and nothing beside it", async () => {
  using box = new Sandbox();
  store(box.db, Array.from({ length: 300 }, (_, i) => flight(i, "Ann", i)));
  const file = box.write("out/scores.json", "the old scores");
  // Room for SQLite's 32 KB of shared memory, but not for the export.
  const limited = ["bash", "-c", 'ulimit -f 64; exec "$@"', "bash", ...REPRISE];
  const { code, stderr } = await box.exec([...limited, "scores", "flappy", "--output", file]);
  assert.match(stderr, /cannot write out\/scores.json: file too large/);
  assert.equal(code, 3);
  assert.equal(box.read(file), "the old scores");
  assert.equal([...Deno.readDirSync(box.path("out"))].length, 1);
});

Deno.test("a mistaken export is refused with the way to do it", async () => {
  using box = new Sandbox();
  store(box.db, [battle(1, "Ann", 40)]);
  const scores = ["scores", "fury", "--output"];
  await box.fails(3, /cannot write no\/s.csv: no such file or folder/, [...scores, "no/s.csv"]);
  await box.fails(2, /give --format, or end the name with .csv, .json/, [...scores, "s.xlsx"]);
  await box.fails(2, /is the database/, [...scores, box.db, "--format", "csv"]);
  await box.fails(2, /reprise scores fury --output/, ["export", "fury"]);
  await box.fails(2, /reprise scores fury --output/, ["export", "fury", "--format", "csv"]);
});

Deno.test("FURY's menus show a name of 60 characters whole, within the frame", () => {
  const name = "Maria de los Dolores Fernández-Villaverde y García del Valle";
  const city = "Llanfairpwllgwyngyll Comprehensive";
  using db = new Database(":memory:", "write");
  for (let i = 0; i < 11; i++) addLocalPlayer(db, { name: `Pupil ${i}`, city: "Oslo" }, i);
  addLocalPlayer(db, { name, city }, 99);
  const rows = standings(db, "fury", LEAGUE);
  const board = leaderboard(rows, rows[11]).map(stripVTControlCharacters);
  assert.match(board.join("\n"), /\n \.\.\.\n +12 +Maria .* 100 {2}<- you\n[^]*Valle/);
  const crowded = leaderboard(rows.map((row) => ({ ...row, name, city })), rows[11]);
  const title = menu(`${name} of ${city}`, ["Play"], `Welcome back, ${name}. You have 100 points.`);
  assert.ok(crowded.length <= 22);
  for (const line of [...board, ...crowded, ...title]) assert.ok(widthOf(line) < 80, line);
});

Deno.test("a table marks provisional ratings, and an empty filter is not an empty board", async () => {
  using box = new Sandbox();
  store(box.db, [battle(1, "Ann", 30)]);
  holding([match(1, [person("Ann"), person("Bob")], FIRST_WINS)], box.db)[Symbol.dispose]();
  const { stdout } = await box.ok(["scores", connectFour.id]);
  assert.match(stdout, /Ann +Oslo +1662\? +1 +0 +0\n[^]*\? marks a provisional rating/);
  const { stderr } = await box.ok(["scores", "fury", "--since", "2020-01-01"]);
  assert.match(stderr, /No fury scores match/);
});

Deno.test("an export that is made in pieces reads as one text", () => {
  for (const length of [0, 1, PIECE_ROWS, PIECE_ROWS + 1]) {
    const rows = Array.from({ length }, (_, i) => ({ score: i - 1 }));
    const text = (format: string) => boardText({ rows, columns: ["score"] }, format, false);
    assert.equal(text("json"), `${JSON.stringify(rows, undefined, 2)}\n`);
    assert.equal(text("csv"), ["Score", ...rows.map(({ score }) => score), ""].join("\r\n"));
  }
});
