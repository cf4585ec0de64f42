// Contests at the command line. The sandbox needs bubblewrap, so tests/interop has those runs.

import assert from "node:assert/strict";
import { parse } from "csv-parse/sync";
import { REPRISE, Sandbox, until } from "../sandbox.ts";
import { CONNECT_FOUR } from "../seats.ts";

/** A duel bot that shoots at the nth cell that is left, and first runs `before`. */
const shooter = (nth: number, before = "") =>
  `let moves = 0;
  export default () => (view, ask) => {
    moves++; ${before};
    return ask.id === "place" ? "random" : ask.candidates.at(${nth} % ask.candidates.length);
  };`;

const create = (box, name, game, rounds, ...more) =>
  box.ok(["challenge", "create", name, "--game", game, "--bots", "--rounds", rounds, ...more]);
const play = (
  game,
  name,
  ...bots
) => ["eval", game, "--challenge", name, "--no-sandbox", "--bot", ...bots];
const unix = { ignore: Deno.build.os === "windows" };
const names = ({ ranking }) => ranking.map(({ name }) => name).sort();

Deno.test("late, changed, broken, missing and withdrawn entries", async () => {
  using box = new Sandbox();
  await create(box, "Day 1", "duel", 3, "--set", "level=easy");
  const duel = (...bots) => play("duel", "Day 1", ...bots);
  box.write("entries/ann.ts", shooter(0));
  box.write("entries/bob.ts", shooter(1, `if (ask.id === "shot") throw new Error("hush")`));
  box.write("entries/cy.ts", shooter(0, `throw new Error("no idea")`));
  const run = await box.ok([...duel("entries"), "--timeout", "9s", "--output", "games.csv"]);
  assert.match(
    run.stdout,
    /1 {2}ann +100\.0%[^]*2 {2}bob +0\.0% .* 6 +6\n[^]*Left out.*\n {2}cy\n/,
  );
  assert.match(run.stderr, /cy: .*no idea[^]*bob forfeits round 1 against ann: .*hush/);
  const open = await box.ok(["scores", "--challenge", "day-1"]);
  assert.match(open.stderr, /cy is left out/);
  assert.doesNotMatch(run.stdout + open.stdout + open.stderr, /hush|no idea/);
  const printed = run.stdout + run.stderr + box.read("games.csv");
  for (const { seed } of box.sql("SELECT seed FROM rounds")) {
    assert.ok(!printed.includes(`${seed}`));
  }
  assert.equal(parse(box.read("games.csv"), { bom: true, columns: true }).length, 6);

  box.write("late/dee.ts", shooter(2));
  const late = await box.json(duel("late/dee.ts"));
  assert.deepEqual([late.played, late.games, late.missing], [12, 18, 0]);
  assert.equal(late.limits.timeout, 9000);
  await box.fails(2, /with --timeout 9s.*same limits/, [...duel("best"), "--timeout", "1s"]);

  box.write("entries/bob.ts", shooter(1));
  const changed = await box.json(duel("entries"));
  assert.deepEqual([changed.played, changed.games], [12, 18]);
  assert.ok(changed.ranking.every(({ forfeits }) => forfeits === 0));
  assert.deepEqual(box.sql("SELECT count(*) n FROM sessions"), [{ n: 18 }]);

  Deno.removeSync(box.path("late/dee.ts"));
  const gone = await box.ok(duel("best"));
  assert.match(gone.stderr, /dee is not at [^]*incomplete: it has 30 of 36 games/);
  await box.ok(["challenge", "edit", "Day 1", "--withdraw", "DEE"]);
  box.write("entries/ann.ts", "export default (");
  const broken = await box.json(duel("entries"));
  assert.deepEqual([names(broken), broken.played, broken.games], [["best", "bob"], 0, 6]);

  await box.ok(["challenge", "close", "Day 1"]);
  assert.match((await box.ok(["scores", "--challenge", "day-1"])).stderr, /cy .*no idea/);
  await box.fails(2, /has closed/, duel("entries"));
  await box.fails(2, /has closed/, ["challenge", "edit", "Day 1", "--withdraw", "bob"]);
});

Deno.test("an entry keeps its name and its games when a namesake arrives", async () => {
  using box = new Sandbox();
  await create(box, "c", "fury", 2);
  const first = "export default () => (_view, ask) => ask.candidates[0];";
  box.write("entries/ann.ts", first);
  await box.ok(play("fury", "c", "entries"));
  box.write("entries/ann.js", first);
  const late = await box.json(play("fury", "c", "entries"));
  assert.deepEqual([names(late), late.played], [["ann", "ann.js"], 2]);
  Deno.removeSync(box.path("entries/ann.ts"));
  const alone = await box.json(play("fury", "c", "entries"));
  assert.deepEqual([names(alone), alone.played], [["ann", "ann.js"], 0]);
});

Deno.test("an entry's folder or main file, named alone, is still that entry", async () => {
  using box = new Sandbox();
  await create(box, "c", "fury", 2);
  box.write("entries/cy/main.ts", `export { default } from "./aim.ts";`);
  box.write("entries/cy/aim.ts", shooter(0));
  await box.ok(play("fury", "c", "entries"));
  const same = await box.json(play("fury", "c", "entries/cy/main.ts"));
  assert.deepEqual([names(same), same.played], [["cy"], 0]);
  box.write("entries/cy/aim.ts", shooter(1));
  const changed = await box.json(play("fury", "c", "entries/cy/"));
  assert.deepEqual([names(changed), changed.leftOut, changed.played], [["cy"], [], 2]);
});

Deno.test("a fault of the machine costs an entry no game", unix, async () => {
  using box = new Sandbox();
  await create(box, "c", "duel", 1, "--set", "level=easy");
  const library = box.path(box.write("library.txt", "")), shell = box.path("rare-shell");
  box.write("entries/ann.ts", shooter(0, `Deno.statSync(${JSON.stringify(library)})`));
  const bob = box.path(box.write(
    "bob.js",
    `import { createInterface } from "node:readline";
    for await (const line of createInterface({ input: process.stdin })) {
      const { ask } = JSON.parse(line);
      console.log(JSON.stringify({ input: ask.id === "place" ? "random" : ask.candidates[0] }));
    }`,
  ));
  Deno.symlinkSync("/bin/sh", shell);
  box.write("entries/bob", `#!${shell}\nexec '${Deno.execPath()}' run -A '${bob}'\n`);
  const duel = [...play("duel", "c", "entries"), "--allow", `read=${box.dir}`];
  assert.equal((await box.json(duel)).games, 2);

  Deno.removeSync(library);
  Deno.removeSync(shell);
  const { stdout, stderr } = await box.ok([...duel, "--bot", "best", "--json"]);
  assert.match(stderr, /bob cannot be run here[^]*ann passed its trial before.*library\.txt/);
  assert.deepEqual([JSON.parse(stdout).games, JSON.parse(stdout).missing], [2, 4]);

  box.write("library.txt", "");
  Deno.symlinkSync("/bin/sh", shell);
  const { played, ranking } = await box.json(duel);
  assert.deepEqual([played, ranking.map(({ forfeits }) => forfeits)], [4, [0, 0, 0]]);
});

Deno.test("the table does not depend on the jobs, the order, a kill or a deleted game", async () => {
  using box = new Sandbox();
  await create(box, "c", "duel", 60, "--set", "level=easy");
  await box.ok(["backup", "copy.db"]);
  // What this bot does depends on every game that its process has played.
  box.write("ann.ts", shooter(0).replace("at(0", "at(moves"));
  const whole = await box.json([...play("duel", "c", "ann.ts", "best", "random"), "--jobs", 1]);

  const other = [...play("duel", "c", "random", "best", "ann.ts"), "--jobs", 2, "--db", "copy.db"];
  const child = box.spawn([...REPRISE, ...other.map(String)]);
  const counted = () => box.sql("SELECT 1 FROM entry_games", box.path("copy.db")).length;
  await until(counted, "the first games");
  child.kill("SIGKILL");
  await child.stdin.close();
  await child.output();
  const { ranking, pairs } = await box.json(other);
  assert.deepEqual({ ranking, pairs }, { ranking: whole.ranking, pairs: whole.pairs });

  const [{ id }] = box.sql("SELECT id FROM sessions WHERE player = 'ann' LIMIT 1 OFFSET 7");
  assert.match((await box.ok(["delete", id])).stderr, /table of c lacks that game/);
  assert.match((await box.ok(["scores", "--challenge", "c"])).stderr, /359 of 360 games/);
  assert.deepEqual((await box.json(play("duel", "c", "best"))).pairs, whole.pairs);
  assert.equal((await box.json(play("duel", "c", "best"))).played, 0);
  box.sql("DELETE FROM challenges");
  for (const table of ["rounds", "contests", "entries", "entry_games"]) {
    assert.deepEqual(box.sql(`SELECT 1 FROM ${table}`), []);
  }
});

Deno.test("a contest's figures are those of its games, and stay off people's boards", async () => {
  using box = new Sandbox();
  await create(box, "solo", "fury", 8, "--set", "level=easy");
  await create(box, "pairs", CONNECT_FOUR, 2);
  await box.ok(play("fury", "solo", "best", "random"));
  await box.ok(play(CONNECT_FOUR, "pairs", "random", "twin=random"));
  const rows = await box.json(["scores", "--challenge", "solo"]);
  assert.deepEqual(
    rows.map(({ name, mean }) => ({ name, mean })),
    box.sql(`SELECT player name, avg(score) mean FROM sessions WHERE game = 'fury'
      GROUP BY 1 ORDER BY 2 DESC`),
  );
  const csv = await box.ok(["scores", "--challenge", "pairs", "--format", "csv"]);
  assert.match(
    csv.stdout,
    /^Rank,Name,Mean,Low,High,Games,Wins,Draws,Losses,Forfeits,Against \w+,/,
  );
  const points = await box.json(["scores", "--challenge", "pairs", "--player", "RANDOM"]);
  const season = await box.json(["scores", "--challenge", "solo", "--challenge", "pairs"]);
  const expected = [rows.find(({ name }) => name === "random").mean, 100 * points[0].mean];
  const random = season.find(({ name }) => name === "random");
  assert.deepEqual([random.scores, random.score], [expected, expected[0] + expected[1]]);
  assert.equal(season.find(({ name }) => name === "best").scores[1], null);

  assert.equal((await box.json(["stats", "fury", "--challenge", "solo"])).finished, 16);
  assert.equal((await box.json(["list", "--challenge", "pairs"])).length, 4);
  assert.equal((await box.json(["stats", "fury"])).finished, 0);
  assert.match((await box.ok(["scores", "fury"])).stderr, /contest: .*scores --challenge solo\n/);
  await box.fails(2, /eval duel --challenge solo/, [
    "eval",
    "--challenge",
    "solo",
    "--bot",
    "best",
  ]);
  for (const args of [["scores", "fury"], ["scores", CONNECT_FOUR], ["players", "list"]]) {
    assert.deepEqual(await box.json(args), []);
  }
});

Deno.test("what does not belong in a contest is refused", async () => {
  using box = new Sandbox();
  await create(box, "big", "fury", 100_000);
  assert.deepEqual(box.sql("SELECT count(DISTINCT seed) n FROM rounds"), [{ n: 100_000 }]);
  await box.ok(["challenge", "create", "people", "--game", "fury"]);
  const refusals: [RegExp, (string | number)[]][] = [
    [/only --bots allows more/, ["challenge", "create", "x", "--game", "fury", "--rounds", 101]],
    [/has seats; --bots/, ["challenge", "create", "x", "--game", "duel"]],
    [/contest of fury, not of duel/, play("duel", "big", "best")],
    [/challenge for people/, play("fury", "people", "best")],
    [/challenge for people/, play("fury", "daily", "best")],
    [/cannot be used with.*--seeds/, [...play("fury", "big", "best"), "--seeds", "1..100"]],
    [/cannot be used with.*--set/, [...play("fury", "big", "best"), "--set", "level=easy"]],
    [/cannot be used with.*--hidden/, [...play("fury", "big", "best"), "--hidden"]],
    [/contest for bots/, ["play", "fury", "--challenge", "big", "--player", "Ann, Leeds"]],
    [/cannot be added up/, ["scores", "--challenge", "big", "--challenge", "people"]],
    [/counts all its games/, ["scores", "--challenge", "big", "--no-imported"]],
    [/has no entry "zed"/, ["challenge", "edit", "big", "--withdraw", "zed"]],
  ];
  for (const [message, args] of refusals) await box.fails(2, message, args);

  const rules = (version: number, score: number) =>
    `export default { id: "one", rules: ${version}, start: () => ({ outcome: null,
      ask: { kind: "choice", id: "go", prompt: "Go?", choices: ["go"] }, view: () => ({}), checkpoint: () => ({}),
      step() { this.outcome = { ending: "done", score: ${score} }; } }), render: () => ["."] };`;
  await create(box, "own", box.write("a.ts", rules(1, 1)), 2);
  assert.equal((await box.json(play("a.ts", "own", "random"))).games, 2);
  await box.fails(
    2,
    /version 1 of the rules/,
    play(box.write("b.ts", rules(2, 1)), "own", "random"),
  );
  await box.fails(
    2,
    /one has changed since/,
    play(box.write("c.ts", rules(1, 5)), "own", "random"),
  );
});

Deno.test("no game counts once the contest has closed in mid-run", async () => {
  using box = new Sandbox();
  await create(box, "c", "fury", 100_000);
  const child = box.spawn([...REPRISE, ...play("fury", "c", "random"), "--jobs", "1"]);
  const counted = () => box.sql("SELECT count(*) n FROM entry_games")[0].n;
  await until(counted, "the first games");
  assert.match((await box.ok(["challenge", "close", "c"])).stderr, /incomplete/);
  const atClose = counted();
  await child.stdin.close();
  const { code, stderr } = await child.output();
  assert.match(new TextDecoder().decode(stderr), /c has closed/);
  assert.deepEqual([code, counted()], [2, atClose]);
});
