import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { openAttempt } from "../../replays/store/club/attempts.ts";
import { createChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { played, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const FLIGHT = ["flappy", "--bot", "simple", "--seed", 7, "--headless"];
const TRIP = ["oregon", "--bot", "best", "--seed", 3, "--headless"];

Deno.test("a played game is listed, shown, replayed and verified with one result", async () => {
  using box = new Sandbox();
  const played = await box.json(FLIGHT);
  assert.deepEqual([played.game, played.seed, played.ending], ["flappy", 7, "crashed"]);
  assert(played.score > 0);
  const [listed] = await box.json(["list"]);
  const shown = await box.json(["show", played.id.slice(0, 4).toUpperCase()]);
  const replayed = await box.json(["replay", "last", "--headless"]);
  for (const field of ["id", "game", "seed", "steps", "ending", "score"]) {
    for (const seen of [listed, shown, replayed]) assert.equal(seen[field], played[field], field);
  }
  assert.deepEqual(shown.inputs, box.sql("SELECT step, input, ms FROM inputs"));
  assert.deepEqual(shown.draws, box.sql("SELECT step, label, min, max, value FROM draws"));
  assert.deepEqual(await box.json(["verify", "last"]), { verified: 1, failed: [] });
});

Deno.test("show names each step's ask, input and draws, even of an edited session", async () => {
  using box = new Sandbox();
  await box.ok(TRIP);
  const { stdout } = await box.ok(["show", "last"]);
  assert.match(stdout, /^Seed +3 \(chosen\)$/m);
  assert.match(stdout, /^ +1 +instructions +no$/m);
  assert.match(stdout, /^ +\d+ +eat +\d +travel=\d+ \(1\.\.10\), /m);

  box.sql("UPDATE inputs SET input = 'x' || char(27) || '[2J' WHERE step = 3");
  const edited = (await box.ok(["show", "last"])).stdout;
  assert.match(edited, /^ +3 +buy_oxen +x/m);
  assert(!edited.includes("\x1b"));
  assert.equal(edited.split("\n").length, stdout.split("\n").length);
});

Deno.test("list filters and limits, and delete removes every row of one session", async () => {
  using box = new Sandbox();
  const flight = await box.json(FLIGHT), trip = await box.json(TRIP);
  const ids = async (...args: string[]) =>
    (await box.json(["list", ...args])).map(({ id }: { id: string }) => id);
  assert.deepEqual(await ids(), [trip.id, flight.id]);
  assert.deepEqual(await ids("FLAPPY"), [flight.id]);
  const { stdout, stderr } = await box.ok(["list", "--limit", 1]);
  assert.match(stdout, /^Id +Game .*\n\w{8} +oregon .* arrived +\d+\n$/);
  assert.match(stderr, /latest 1/);

  await box.ok(["delete", flight.id]);
  assert.deepEqual(await ids(), [trip.id]);
  for (const table of ["inputs", "draws", "checkpoints"]) {
    assert.deepEqual(box.sql(`SELECT DISTINCT session FROM ${table}`), [{ session: 2 }]);
  }
  await box.fails(2, /there is no session/, ["delete", flight.id]);
  await box.fails(2, /there is no session/, ["delete", ""]);
});

Deno.test("list filters by player, day, challenge and origin, a page at a time", async () => {
  using box = new Sandbox();
  const noon = new Date(2020, 4, 17, 12).getTime();
  const logs = [
    played(flappy, 1, { city: "Oslo", startedMs: noon }),
    played(fury, 2, { startedMs: noon }, 1),
    played(flappy, 3, { origin: "bot", player: "best" }),
    { ...played(oregon, 4, { player: "Bo" }, 1), stopped: "game_threw" },
  ];
  store(box.db, logs);
  using db = new Database(box.db, "write");
  const cup = createChallenge(db, "Cup", fury);
  const round = openAttempt(db, fury, cup, { name: "Ann", city: "Oslo" }).session;
  const all = [...logs.map(({ id }) => id), round];
  const listed = async (...args: (string | number)[]) =>
    (await box.json(["list", ...args])).map(({ id }: { id: string }) => all.indexOf(id));
  assert.deepEqual(await listed("--player", "ann"), [4, 1, 0]);
  assert.deepEqual(await listed("--player", "ann,oslo", "--day", "17 May 2020"), [0]);
  assert.deepEqual(await listed("fury", "--day", "2020-05-17"), [1]);
  assert.deepEqual(await listed("--challenge", "cup"), [4]);
  assert.deepEqual(await listed("--origin", "BOT"), [2]);
  assert.deepEqual(await listed("--limit", 2, "--page", 2), [2, 1]);
  assert.match((await box.ok(["list", "--page", 2])).stderr, /the list ends before it/);
  const { stderr } = await box.ok(["list", "oregon", "--day", "2020-05-17"]);
  assert.equal(stderr, "No sessions of oregon on 2020-05-17.\n");
  await box.fails(2, /--day: .* is not one whole day/, ["list", "--day", "May 2020"]);
  await box.fails(2, /no challenge "Cop"/, ["list", "--challenge", "Cop"]);
  await box.fails(2, /live, script, bot, library/, ["list", "--origin", "robot"]);

  using lock = new SessionLock(db);
  lock.take(round);
  assert.deepEqual(
    (await box.json(["list"])).map(({ status }: { status: string }) => status),
    ["playing", "crashed", "finished", "left", "finished"],
  );
  assert.match(
    (await box.ok(["list"])).stdout,
    /fury .* playing .*\n.*oregon .* crash: error +-\n/,
  );
});

terminalTest("a name of 60 characters is listed whole in 80 columns", async (box) => {
  const player = "Maria de los Angeles Fernandez de Cordoba y Alvarez de Leiva";
  store(box.db, [played(fury, 1, { player, city: "Oslo" }, 1)]);
  await using term = new Terminal(box, ["list"]);
  const lines = (await term.ends()).split("\n");
  assert.match(lines[1], /^00000001 +fury .* Maria.*… +live +1 +left +-$/);
  assert.equal(lines[2], `  └ by ${player}, Oslo`);
});

terminalTest("the home screen gives up a left game, but not one being played", async (box) => {
  const log = played(fury, 1, { player: "tester" }, 1);
  store(box.db, [log]);
  using db = new Database(box.db, "write");
  using lock = new SessionLock(db);
  lock.take(log.id);
  await using term = new Terminal(box, []);
  assert.doesNotMatch(await term.see(/1 step in, being played elsewhere[^]*q: quit/), /give it up/);
  lock.release(log.id);
  const steps = [["q: quit", `bq${KEYS.home}`], ["x: give it up", "x"], ["no score", "\r"]];
  for (const [screen, keys] of [...steps, ["x: give it up", "x"], ["no score", "y"]]) {
    await term.see(screen);
    await term.type(keys);
  }
  assert.doesNotMatch(await term.see("You have given that game up."), /Continue/);
  assert.deepEqual(box.sql("SELECT stopped FROM sessions"), [{ stopped: "given_up" }]);
});

Deno.test("a prefix that fits two sessions is refused", async () => {
  using box = new Sandbox();
  await box.ok(FLIGHT);
  await box.ok(FLIGHT);
  box.sql("UPDATE sessions SET id = 'ab' || key");
  await box.fails(2, /more than one session.*ab1, ab2/, ["delete", "ab"]);
});

Deno.test("verify names the step, the field and both values of an edit", async (t) => {
  using box = new Sandbox();
  const { steps, score } = await box.json(FLIGHT);
  const [draw] = box.sql("SELECT step, value FROM draws LIMIT 1 OFFSET 5");
  const edits = {
    [`UPDATE draws SET value = 99 WHERE step = ${draw.step}`]:
      `step ${draw.step}, draw roll: expected ${draw.value}, found 99`,
    "UPDATE sessions SET score = 1000": `step ${steps}, score: expected ${score}, found 1000`,
    "INSERT INTO inputs VALUES (1, 1, 'fly', NULL)": "step 1, input: expected .*, found fly",
    "DELETE FROM inputs WHERE step < 100": "step \\d+, .*: expected .*, found ",
  };
  for (const [i, [edit, message]] of Object.entries(edits).entries()) {
    await t.step(edit, async () => {
      const copy = box.path(`${i}.db`);
      Deno.copyFileSync(box.db, copy);
      box.sql(edit, copy);
      await box.fails(1, new RegExp(message), ["verify", "--all", "--db", copy]);
      await box.fails(1, new RegExp(message), ["replay", "last", "--headless", "--db", copy]);
    });
  }
});

Deno.test("seeds are distinct and repeatable, and one out of range is refused", async () => {
  using box = new Sandbox();
  const seeds = [0, 1, 2 ** 32 + 1, Number.MAX_SAFE_INTEGER];
  for (const seed of [...seeds, ...seeds]) await box.ok(["flappy", "--seed", seed]);
  const games = box.sql(`SELECT seed, group_concat(value) drawn
    FROM sessions JOIN draws ON session = key GROUP BY key ORDER BY seed`);
  assert.deepEqual(games.map(({ seed }) => seed), seeds.flatMap((seed) => [seed, seed]));
  for (let i = 0; i < games.length; i += 2) assert.deepEqual(games[i], games[i + 1]);
  assert.equal(new Set(games.map(({ drawn }) => drawn)).size, seeds.length);
  for (const seed of ["-1", "1.5", String(2 ** 53), ""]) {
    await box.fails(2, /seed is a whole number from 0/, ["flappy", "--seed", seed]);
  }
});

Deno.test("reading and --no-record make no database", async () => {
  using box = new Sandbox();
  assert.match((await box.ok(["list"])).stderr, /No sessions yet/);
  assert.match((await box.ok(["verify", "--all"])).stderr, /no session in .*reprise\.db/);
  await box.fails(2, /no session in/, ["show", "last"]);
  const { stdout, stderr } = await box.ok(["flappy", "--no-record"], { stdin: "\n" });
  assert.match(stdout, /Score: 0/);
  assert.match(stderr, /To play by hand/);
  assert(!existsSync(box.db));
});

Deno.test("the database is --db, else REPRISE_DB, else in the data folder", async () => {
  using box = new Sandbox();
  await box.ok(["flappy", "--db", "a folder/x.db"]);
  assert(existsSync(box.path("a folder/x.db")) && !existsSync(box.db));
  await box.ok(["flappy"], { env: { REPRISE_DB: "", XDG_DATA_HOME: box.path("data") } });
  assert(existsSync(box.path("data/reprise/reprise.db")));
});

Deno.test("sessions deleted in plain SQL leave no rows in the next one's way", async () => {
  using box = new Sandbox();
  await box.ok(FLIGHT);
  {
    using sqlite = new DatabaseSync(box.db, { enableForeignKeyConstraints: false });
    sqlite.exec("DELETE FROM sessions");
  }
  await box.ok(TRIP);
  assert.deepEqual(await box.json(["verify", "--all"]), { verified: 1, failed: [] });
});

Deno.test("reading a blank SQLite file leaves it as it is", async () => {
  using box = new Sandbox();
  box.sql("VACUUM", box.path("blank.db"));
  const before = Deno.readFileSync(box.path("blank.db"));
  await box.ok(["list", "--db", "blank.db"]);
  await box.ok(["import", "blank.db"]);
  assert.deepEqual(Deno.readFileSync(box.path("blank.db")), before);
});
