// Runs the recipes of docs/bots/cluster.md, as the page has them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { within } from "../deadline.ts";
import { REPRISE, ROOT, Sandbox, until } from "../sandbox.ts";
import { shellWords } from "../terminal.ts";
import { Slurm } from "./slurm.ts";

/** The blocks of code under a heading of the page. */
function recipes(heading) {
  const page = Deno.readTextFileSync(join(ROOT, "docs/bots/cluster.md"));
  return page.split(`\n## ${heading}\n`)[1].split(/^```.*\n/m).filter((_, i) => i % 2 === 1);
}

/** A folder with `part.sh`, with `reprise` on the path, and with `local` for the tasks' copies. */
function newMachine() {
  const box = new Sandbox();
  box.write("bin/reprise", `#!/bin/sh\nexec ${shellWords(REPRISE)} "$@"\n`);
  Deno.chmodSync(box.path("bin/reprise"), 0o755);
  box.write("part.sh", recipes("A script for one part")[0]);
  Deno.mkdirSync(box.path("local"));
  Object.assign(box.env, { PATH: `${box.path("bin")}:${box.env.PATH}`, TMPDIR: box.path("local") });
  return box;
}

async function sh(box, script) {
  const result = await box.exec(["sh", "-ec", script]);
  assert.equal(result.code, 0, result.stderr);
  return result;
}

const namesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
const PARTS = ["1.db", "2.db", "3.db", "4.db"];

/** The number of rows that `table` has in the first task's copy, or 0 while it is being made. */
function rowsSoFar(box, table) {
  const copy = namesIn(box.path("local")).map((name) => box.path(`local/${name}/part.db`))
    .find((path) => existsSync(`${path}-wal`));
  return copy ? box.sql(`SELECT count(*) n FROM ${table}`, copy)[0].n : 0;
}

/** A slow entry whose moves depend on the games that its process has played before. */
const slowEntry = (seed) =>
  `import json, random, sys, time
random.seed(${seed})
for line in sys.stdin:
    request = json.loads(line)
    if request["first"]:
        time.sleep(0.08)
    print(json.dumps({"input": random.choice(request["ask"]["candidates"])}), flush=True)
`;

Deno.test("under GNU parallel, the last eval of a hidden batch plays nothing", async () => {
  using box = newMachine();
  await box.ok(["eval", "flappy", "--bot", "random", "--seeds", 1, "--record"]);
  const { stdout, stderr } = await sh(box, recipes("GNU parallel")[0]);
  assert.match(stdout, /This is only part 4 of 4[^]*Added 2000,.*\nfury, 1,000 hidden seeds/);
  assert.match(stderr, /^2,000 of these games were in the database already/m);
  assert.deepEqual(namesIn(box.path("parts")), PARTS);
  assert.deepEqual(namesIn(box.path("local")), []);
});

Deno.test("part.sh keeps its games when only the shell gets SIGTERM", async () => {
  using box = newMachine();
  await box.ok(["eval", "flappy", "--bot", "random", "--seeds", 1, "--record"]);
  await box.ok(["backup", "start.db"]);
  const batch = ["fury", "--bot", "random", "--seeds", "1..100000000"];
  await using task = box.spawn(["dash", "part.sh", "2", ...batch], { PARALLEL_SEQ: "2" });
  await until(() => rowsSoFar(box, "sessions") > 1, "the first games");
  task.kill("SIGTERM");
  await task.stdin.close();
  assert.equal((await within(task.output(), "the task to end")).code, 143);
  assert.deepEqual([namesIn(box.path("parts")), namesIn(box.path("local"))], [["2.db"], []]);
  assert.ok((await box.json(["import", "parts"])).added > 0);
});

Deno.test("under Slurm, a contest with a cancelled task gives the table of one run", async () => {
  using box = newMachine();
  await using slurm = new Slurm();
  await slurm.start();
  Object.assign(box.env, slurm.env);
  box.write("entries/ann.py", slowEntry(1));
  box.write("entries/bob/bot.py", slowEntry(2));
  await box.ok(["challenge", "create", "Day 1", "--game", "duel", "--bots", "--rounds", 200]);
  await box.ok(["backup", "single.db"]);
  const [submit, gather] = recipes("Slurm");

  // Part 3 is released alone, so that the copy in `local` is known to be its own.
  const held = await sh(box, submit.replace("sbatch", "sbatch --hold"));
  const [, job] = /Submitted batch job (\d+)/.exec(held.stdout);
  await slurm.run("scontrol", "release", `${job}_3`);
  await until(() => rowsSoFar(box, "entry_games") > 0, "the first games of part 3");
  await slurm.run("scancel", `${job}_3`);
  await slurm.run("scontrol", "release", `${job}_[1,2,4]`);
  await slurm.drain();
  const log = box.read(`slurm-${job}_3.out`);
  assert.match(log, /CANCELLED[^]*Interrupted after/);
  assert.deepEqual([namesIn(box.path("parts")), namesIn(box.path("local"))], [PARTS, []], log);
  const [{ counted, uncounted }] = (await box.json(["import", "parts"])).contests;
  assert.ok(counted > 300 && counted < 400, `${counted} games\n${log}`);
  assert.deepEqual(uncounted, []);

  await sh(box, submit.replace("--array=1-4", "--array=3"));
  const contest = ["eval", "duel", "--challenge", "Day 1", "--bot", "entries"];
  const single = await box.ok([...contest, "--jobs", 8, "--db", "single.db"]);
  await slurm.drain();
  const { stdout, stderr } = await sh(box, gather);
  assert.match(
    stdout,
    new RegExp(`counted ${400 - counted} games, and ${counted} counted already`),
  );
  assert.match(stderr, /^Played 0 games/m);
  assert.equal(stdout.slice(-single.stdout.length), single.stdout);
  assert.deepEqual(box.sql("SELECT * FROM entry_games WHERE forfeit IS NOT NULL"), []);
});
