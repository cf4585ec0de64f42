import assert from "node:assert/strict";
import { seedsOfPart, unitsOfPart } from "../../bench/eval/part.ts";
import { unitsOf } from "../../bench/eval/units.ts";
import { pairings } from "../../replays/reports/tournament.ts";
import { Sandbox } from "../sandbox.ts";

Deno.test("parts hold every seed and unit once, evenly, in any order of the bots", () => {
  const planOf = (names) => ({
    bots: names.map((player) => ({ player })),
    lineups: pairings(names.length, 2),
    first: 1,
    last: 110,
  });
  const named = (plan, units) =>
    [...units].map(({ lineup, from }) =>
      `${plan.lineups[lineup].map((bot) => plan.bots[bot].player)} ${from}`
    ).sort();
  const plan = planOf(["a", "b", "c"]), shuffled = planOf(["c", "a", "b"]);
  for (const count of [1, 2, 6, 7, 40]) {
    const parts = Array.from({ length: count }, (_, i) => ({ number: i + 1, count }));
    const shares = parts.map((part) => named(plan, unitsOfPart(plan, part)));
    assert.deepEqual(shares.flat().sort(), named(plan, unitsOf(plan)));
    assert.deepEqual(parts.map((part) => named(shuffled, unitsOfPart(shuffled, part))), shares);
    assert.ok(shares.every(({ length }) => Math.abs(length - 30 / count) < 1));
    for (const last of [14, Number.MAX_SAFE_INTEGER]) {
      const ranges = parts.map((part) => seedsOfPart(5, last, part));
      assert.deepEqual(
        [...ranges.map(([from]) => from), last + 1],
        [5, ...ranges.map(([, to]) => to + 1)],
      );
    }
  }
});

const BATCH = ["eval", "fury", "--bot", "random", "best", "--seeds", "1..5"];

Deno.test("a bad part, or one that would be thrown away, is refused", async () => {
  using box = new Sandbox();
  await box.fails(2, /numbered from 1, so these are 1\/4 to 4\/4/, [...BATCH, "--part", "0/4"]);
  await box.fails(2, /numbered from 1/, [...BATCH, "--part", "5/4"]);
  for (const text of ["2", "/4", "1/0", "1.5/4"]) {
    await box.fails(2, /must be K\/N/, [...BATCH, "--part", text]);
  }
  await box.fails(2, /--part needs --record/, [...BATCH, "--part", "1/2"]);
  await box.fails(2, /Play part 1 first/, [...BATCH, "--hidden", "--record", "--part", "2/2"]);
  const empty = await box.ok([...BATCH, "--record", "--part", "1/9"]);
  assert.match(empty.stdout, /^Part 1 of 9 is empty/);
});

Deno.test("overlapping parts give the table of one run, and a forfeit stands", async () => {
  using box = new Sandbox();
  const quitter = box.write("quitter.js", `export default () => () => "nonsense";`);
  const batch = [...BATCH, "--bot", quitter, "--record"];
  const { stdout } = await box.ok([...batch, "--part", "2/2", "--db", "parts/2.db"]);
  assert.match(stdout, /^fury, seeds 3\.\.5[^]*This is only part 2 of 2/);
  const { part, seeds } = await box.json([...batch, "--part", "2/3", "--db", "parts/3.db"]);
  assert.deepEqual({ part, seeds }, { part: { number: 2, count: 3 }, seeds: [2, 3] });
  await box.ok([...batch, "--part", "1/2", "--db", "parts/1.db"]);
  const imported = await box.json(["import", "parts"]);
  assert.deepEqual(imported, { added: 15, extended: 0, known: 6, refused: [] });
  const last = await box.ok(batch);
  assert.match(last.stderr, /^15 of these games were in the database already/m);
  using single = new Sandbox();
  single.write(quitter, box.read(quitter));
  assert.equal(last.stdout, (await single.ok(batch)).stdout);
});

Deno.test("the parts of a hidden batch share one secret, for one batch", async () => {
  using box = new Sandbox();
  const hidden = ["eval", "fury", "--seeds", "1..4", "--hidden", "--record", "--bot"];
  await box.ok(["eval", "flappy", "--bot", "random", "--seeds", 1, "--record"]);
  const seedsIn = (path) => box.sql("SELECT DISTINCT seed FROM sessions WHERE game = 'fury'", path);
  for (const round of [1, 2]) {
    for (const [k, ...bots] of [[1, "random", "best"], [2, "best", "random"]]) {
      await box.ok(["backup", `${round}-${k}.db`]);
      await box.ok([...hidden, ...bots, "--part", `${k}/2`, "--db", `${round}-${k}.db`]);
    }
    assert.equal((await box.ok(["import", `${round}-2.db`, `${round}-1.db`])).stderr, "");
    const { stderr } = await box.ok([...hidden, "random", "best"]);
    assert.match(stderr, /^8 of these games were in the database already/);
    assert.equal(seedsIn(box.db).length, 4 * round);
  }
  const alone = await box.ok([...hidden, "best", "--part", "1/1", "--db", "stranger.db"]);
  assert.match(alone.stderr, /Copy this database for the other parts/);
  assert.match((await box.ok(["import", "stranger.db"])).stderr, /has other seeds here/);
  assert.deepEqual(box.sql("SELECT * FROM batches"), [], "a stranger cannot choose the seeds");
});

/** An entry that remembers earlier games, and that fails in its third. */
const entry = (stride) =>
  `let games = 0;
  export default () => {
    const game = ++games;
    return (_view, { candidates }) => game === 3 ? "?" : candidates[game * ${stride} % candidates.length];
  };`;
const CONTEST = ["eval", "duel", "--challenge", "Cup", "--no-sandbox", "--bot"];

async function newContest(box, rounds, ...copies) {
  await box.ok(["challenge", "create", "Cup", "--game", "duel", "--bots", "--rounds", rounds]);
  for (const copy of copies) await box.ok(["backup", copy]);
}

async function importInto(box, ...paths) {
  const [{ counted, known, uncounted }] = (await box.json(["import", ...paths])).contests;
  return [counted, known, ...uncounted.map(({ games, reason }) => `${games}: ${reason}`)];
}

Deno.test("a contest's parts count in any order, twice over or cut short", async () => {
  using box = new Sandbox();
  box.write("entries/kim.js", entry(1));
  const contest = [...CONTEST, "entries", "random"];
  await newContest(box, 30, "1.db", "2.db", "whole.db");
  const whole = await box.json([...contest, "--db", "whole.db"]);
  assert.ok(whole.ranking.some(({ forfeits }) => forfeits === 4));
  const { stdout } = await box.ok([...contest, "--part", "1/2", "--db", "1.db"]);
  assert.match(stdout, /^Cup: played 30 of its 60 games\.\nThis is only part 1 of 2/);
  await box.ok([...contest, "--part", "2/2", "--db", "2.db"]);

  await box.ok(["backup", "cut.db", "--db", "2.db"]);
  box.sql(
    "DELETE FROM sessions WHERE seed IN (SELECT seed FROM rounds WHERE round = 9)",
    box.path("cut.db"),
  );
  assert.match((await importInto(box, "cut.db")).join(), /^5,0,24: the rest of their block/);
  assert.deepEqual(await importInto(box, "2.db", "1.db", "1.db"), [55, 35]);
  assert.deepEqual(
    await box.json(["scores", "--challenge", "Cup"]),
    await box.json(["scores", "--challenge", "Cup", "--db", "whole.db"]),
  );
  assert.deepEqual(await box.json(contest), { ...whole, played: 0 });
});

Deno.test("an imported game counts only for its own contest, entry and limits", async (t) => {
  using box = new Sandbox();
  box.write("old/kim.js", entry(1));
  box.write("new/kim.js", entry(2));
  await newContest(box, 2, "new.db", "limits.db", "late.db", "false.db", "closed.db");
  const play = (db, ...more) =>
    box.json([...CONTEST, "random", ...more, "--part", "1/1", "--db", db]);
  await play(box.db, "old");
  const table = () => box.json(["scores", "--challenge", "Cup"]);
  const before = await table();

  await t.step("other limits, a late entry, another version, another contest", async () => {
    await play("limits.db", "old", "--timeout", "9s");
    assert.match((await importInto(box, "limits.db")).join(), /^0,0,4: .*other limits/);
    await play("late.db", "search");
    assert.deepEqual(await importInto(box, "late.db"), [0, 0, "4: search is not entered here"]);
    await play("new.db", "new");
    assert.match((await importInto(box, "new.db")).join(), /^0,0,4: another version of kim/);
    await box.ok([
      "challenge",
      "create",
      "Cup",
      "--game",
      "duel",
      "--bots",
      "--rounds",
      2,
      "--db",
      "other.db",
    ]);
    await play("other.db", "old");
    assert.match((await importInto(box, "other.db")).join(), /^0,0,4: .*another contest/);
    assert.deepEqual(await table(), before);
  });

  await t.step("eval enters the new version, and plays none of its games again", async () => {
    const { games, played } = await box.json([...CONTEST, "random", "new"]);
    assert.deepEqual({ games, played }, { games: 4, played: 0 });
  });

  await t.step("a game that is false, or that came after the close", async () => {
    await play("false.db", "best");
    await box.ok(["backup", "true.db", "--db", "false.db"]);
    box.sql("UPDATE seats SET score = 7 - score WHERE session = 1", box.path("false.db"));
    const { stdout } = await box.fails(1, /refused false.db/, [
      "import",
      "false.db",
      "--db",
      "closed.db",
    ]);
    assert.match(
      stdout,
      /Cup: counted 2 games\.\n.*no-sandbox: 2\.\n {2}Did not count 1: the rest/,
    );
    await box.ok(["challenge", "close", "Cup", "--db", "closed.db"]);
    const late = await importInto(box, "true.db", "--db", "closed.db");
    assert.match(late.join(), /^0,2,2: the contest has closed/);
  });
});
