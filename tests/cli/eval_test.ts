import assert from "node:assert/strict";
import { hiddenSeed } from "../../bench/eval/hidden.ts";
import { botIdentity } from "../../bench/eval/identity.ts";
import { fury } from "../../games/fury/fury.ts";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox, until } from "../sandbox.ts";
import { botSession } from "../sessions.ts";
import { shellWords, Terminal, terminalTest } from "../terminal.ts";

/** One job, since each costs a thread. A later `--jobs` wins. */
const FURY = ["eval", "fury", "--jobs", 1, "--bot", "random", "best"];

/** A FURY bot with a memory, a generator and Math.random, any of which could leak between games. */
const FORGETFUL = `export default (rng) => {
  let shots = rng.int("start", 0, 24);
  return async (_, { candidates }) => {
    shots += Math.floor(Math.random() * 3);
    return candidates[shots % candidates.length];
  };
};`;

/** A bot that stalls in its 21st game for as long as the file `stall` is there. */
const STALLING = `games=0
while read -r line; do
  case $line in *'"first":true'*) games=$((games + 1));; esac
  if [ $games = 21 ] && [ -e stall ]; then : > stalled; sleep 600; fi
  echo '{"input": "wait"}'
done`;

function rows(box, name) {
  const [header, ...lines] = box.read(name).trim().split(/\r?\n/).map((line) => line.split(","));
  return lines.map((cells) => Object.fromEntries(header.map((key, i) => [key, cells[i]])));
}

function paste(box, command) {
  return box.exec(["sh", "-c", `reprise() { ${shellWords(REPRISE)} "$@"; }; ${command} --json`]);
}

async function interrupt(box, args) {
  box.write("stall", "");
  const child = box.spawn([...REPRISE, ...args, "--timeout", "600000"]);
  await until(() => [...Deno.readDirSync(box.dir)].some((f) => f.name === "stalled"), "a stall");
  child.kill("SIGINT");
  await child.stdin.close();
  const { code, stdout, stderr } = await within(child.output(), "reprise to exit");
  assert.deepEqual([code, stdout.length], [130, 0]);
  Deno.removeSync(box.path("stall"));
  return new TextDecoder().decode(stderr);
}

Deno.test("the report and the CSV agree with the games played one by one", async () => {
  using box = new Sandbox();
  const report = await box.json([...FURY, "--seeds", "11..40", "--output", "games.csv"]);
  const games = [];
  for (let seed = 11; seed <= 40; seed++) {
    for (const bot of ["random", "best"]) {
      const { score, ending, steps } = (await botSession(fury, bot, seed)).log;
      games.push({
        bot,
        seed: `${seed}`,
        score: `${score}`,
        ending,
        steps: `${steps}`,
        session: "",
      });
    }
  }
  assert.deepEqual(rows(box, "games.csv"), games);

  const scores = report.bots.map(({ name, mean, median, endings }) => {
    const own = games.filter(({ bot }) => bot === name), scores = own.map((game) => +game.score);
    const sorted = scores.toSorted((a, b) => a - b);
    assert.equal(mean, scores.reduce((a, b) => a + b) / 30);
    assert.equal(median, (sorted[14] + sorted[15]) / 2);
    const groups = Map.groupBy(own, ({ ending }) => ending);
    assert.deepEqual(endings, Object.fromEntries([...groups].map(([k, v]) => [k, v.length])));
    return scores;
  });
  const gains = scores[1].map((score, i) => score - scores[0][i]);
  const gain = gains.reduce((a, b) => a + b) / 30;
  const half = 2.0452 * Math.sqrt(gains.reduce((sum, x) => sum + (x - gain) ** 2, 0) / 29 / 30);
  const [{ name, minus, mean, interval }] = report.differences;
  assert.deepEqual([name, minus, mean], ["best", "random", gain]);
  assert.ok(Math.hypot(interval[0] - gain + half, interval[1] - gain - half) < 0.001);
  assert.throws(() => Deno.statSync(box.db), "nothing is stored without --record");
});

Deno.test("the results are the same for any number of jobs", async () => {
  using box = new Sandbox();
  const args = [...FURY, box.write("bot.js", FORGETFUL), "--seeds", "1..60"];
  const one = await box.ok([...args, "--jobs", 1, "-o", "one.csv"]);
  const three = await box.ok([...args, "--jobs", 3, "-o", "three.csv"]);
  assert.equal(three.stdout, one.stdout);
  assert.equal(box.read("three.csv"), box.read("one.csv"));
  assert.match(one.stdout, /^best minus random: [\d.]+ \(95% interval [\d.]+ to [\d.]+\)$/m);
  assert.match(one.stdout, /^ +\d+ +\d+ +█{40}$/m);
  assert.match(one.stdout, /recognise these seeds.*--hidden/);
  assert.doesNotMatch(one.stdout + one.stderr, /\x1b|\r|bot_/);
});

Deno.test("the commands for the best and the worst game play those games", async () => {
  using box = new Sandbox();
  box.write("it's mine.js", FORGETFUL);
  for (
    const args of [
      ["fury", "--bot", "it's mine.js", "--set", "level=hard", "--hidden"],
      ["oregon", "--bot", "best", "--reaction", 8000],
      ["fury", "--bot", "random", "--record", "--db", "my games.db"],
    ]
  ) {
    const { bots: [{ best, worst }] } = await box.json([
      "eval",
      ...args,
      "--seeds",
      "1..4",
      "--jobs",
      1,
    ]);
    for (const { command, seed, score } of args.includes("--record") ? [best, worst] : [best]) {
      const played = JSON.parse((await paste(box, command)).stdout);
      assert.deepEqual([played.seed, played.score], [seed, score], command);
    }
  }
});

Deno.test("the reaction time is reported, and a slow shot does worse", async () => {
  using box = new Sandbox();
  const args = ["eval", "oregon", "--bot", "best", "--seeds", "1..20", "--jobs", 1];
  const quick = await box.json(args), slow = await box.json([...args, "--reaction", 8000]);
  assert.deepEqual([quick.reactionMs, slow.reactionMs], [500, 8000]);
  assert.ok(quick.bots[0].mean > slow.bots[0].mean);
});

Deno.test("the step cap ends a game with its score so far, and says so", async () => {
  using box = new Sandbox();
  const args = ["eval", "flappy", "--bot", "best", "--seeds", "1..3", "--max-steps", 300]
    .concat("--jobs", 1);
  const { stdout } = await box.ok([...args, "--record", "-o", "games.csv"]);
  assert.match(stdout, /at most 300 steps[^]*step_cap: 3 \(100\.00%\), stopped at --max-steps/);
  assert.doesNotMatch(stdout, /--hidden/, "a built-in bot does not recognise seeds");
  assert.ok(rows(box, "games.csv").every(({ steps, score }) => steps === "300" && score > 0));
  assert.equal((await box.ok([...args, "--record"])).stdout, stdout);
});

Deno.test("--hidden plays new seeds each time, the same for every bot", async () => {
  using box = new Sandbox();
  const seeds = [];
  for (const record of [[], ["--record"], ["--record"]]) {
    const report = await box.json([
      ...FURY,
      "--seeds",
      "1..5",
      "--hidden",
      "-o",
      "g.csv",
      ...record,
    ]);
    assert.deepEqual([report.seeds, report.games], [null, 5]);
    const [first, second] = ["random", "best"].map((name) =>
      rows(box, "g.csv").filter(({ bot }) => bot === name).map(({ seed }) => Number(seed))
    );
    assert.deepEqual(second, first);
    seeds.push(...first);
  }
  assert.equal(new Set(seeds).size, 15);
  assert.ok(seeds.every((seed) => seed > 5 && seed < 1e15), "a spreadsheet keeps 15 digits");
});

for (const hidden of [[], ["--hidden"]]) {
  const args = ["eval", "flappy", "--bot", "sh bot.sh", "--seeds", "1..30", "--jobs", "1"]
    .concat("--max-steps", "5", "--record", hidden);
  Deno.test(`an interrupted batch continues where it stopped ${hidden}`.trim(), async () => {
    using box = new Sandbox();
    box.write("bot.sh", STALLING);
    assert.match(await interrupt(box, args), /The same command continues/);
    const kept = box.sql("SELECT * FROM sessions ORDER BY key");
    assert.equal(kept.length, 20);
    const { stderr, stdout } = await box.ok(args);
    assert.match(stderr, /^20 of these games were in the database already/);
    assert.match(stdout, /step_cap: 30 /);
    assert.equal(stdout.includes("add --hidden"), hidden.length === 0);
    const all = box.sql("SELECT * FROM sessions ORDER BY key");
    assert.deepEqual([all.length, all.slice(0, 20)], [30, kept]);
  });
}

Deno.test("an edited bot is not credited with the old one's games", async () => {
  using box = new Sandbox();
  box.write("bot.js", `import { shot } from "./shot.js"; export default () => () => shot;`);
  const allow = [`read=${box.path("model.txt")}`];
  const spec = { name: box.path("bot.js"), player: "bot.js", allow, command: [] };
  const identities = [];
  for (const [shot, model] of [["A1", "a"], ["B2", "a"], ["A1", "b"], ["A1", "a"]]) {
    box.write("shot.js", `export const shot = "${shot}";`);
    box.write("model.txt", model);
    identities.push(await botIdentity(spec, "fury"));
  }
  assert.deepEqual(identities.map((one) => identities.indexOf(one)), [0, 1, 2, 0]);
});

Deno.test("of the bots of release 0.1.0, only Oregon's best has a new identity", async () => {
  const best = { name: "best", player: "best" };
  for (const game of ["flappy", "fury"]) assert.equal(await botIdentity(best, game), "best");
  assert.notEqual(await botIdentity(best, "oregon"), "best");
});

Deno.test("parts from several machines import to the table of one run", async () => {
  using box = new Sandbox();
  const batch = (box, seeds, ...more) =>
    box.ok([...FURY, box.write("bot.js", FORGETFUL), "--seeds", seeds, "--record", ...more]);
  const overlapping = ["1..12", "10..20"];
  for (const seeds of overlapping) {
    using machine = new Sandbox();
    await batch(machine, seeds, "--db", box.path(`parts/${seeds}.db`));
  }
  const counts = await box.json(["import", "parts"]);
  assert.deepEqual(counts, { added: 60, extended: 0, known: 9, refused: [] });
  const merged = await batch(box, "1..20", "-o", "merged.csv");
  assert.match(merged.stderr, /^60 of these games/m);

  using single = new Sandbox();
  assert.equal(merged.stdout, (await batch(single, "1..20", "-o", "one.csv")).stdout);
  assert.equal(box.read("merged.csv"), single.read("one.csv"));
});

Deno.test("bad usage is refused before any game", async () => {
  using box = new Sandbox();
  await box.fails(2, /rising range/, [...FURY, "--seeds", "9..1"]);
  await box.fails(2, /--output writes CSV/, [...FURY, "--output", "games.json"]);
  await box.fails(2, /levle/, [...FURY, "--set", "levle=hard"]);
  await box.fails(3, /nowhere/, [...FURY, "-o", "nowhere/games.csv"]);
  await box.fails(2, /cannot run the bot/, [...FURY, "./no-such-bot --fast"]);
  await box.fails(2, /--allow takes/, [...FURY, box.write("b.js", FORGETFUL), "--allow", "disk"]);
});

terminalTest("a terminal shows a progress bar, and the report leaves none of it", async (box) => {
  await using terminal = new Terminal(box, [...FURY, "--seeds", "1..50"], { rows: 60 });
  assert.match(await terminal.ends(), /^fury, seeds 1\.\.50, [^░]*$/);
  assert.match(terminal.output, /░{30} 0\/100 games[^]*█{30} 100\/100 games/);
});

terminalTest("the progress counts games that end while an earlier one is still on", async (box) => {
  const stuck = "sh -c 'read request; sleep 600'";
  const args = ["eval", "fury", "--bot", "best", stuck, "--timeout", "10m", "--jobs", 1];
  await using terminal = new Terminal(box, args);
  await terminal.see(/ 1\/200 games, [\d,]+ s left/);
  await terminal.type("\x03");
  await terminal.see("Interrupted after 0 seeds");
});

Deno.test("a hidden batch of release 0.1.0 continues on the seeds that it began with", () => {
  const secret = "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed";
  assert.deepEqual([1, 2].map((number) => hiddenSeed(secret, number)), [
    4918712376387427,
    5356114091862936,
  ]);
});

Deno.test("the game may follow --bot, but a module is never guessed to be one", async () => {
  using box = new Sandbox();
  const report = await box.json(["eval", "--bot", "best", "Fury", "--bot", "random", "--seeds", 1]);
  assert.deepEqual([report.game, ...report.bots.map(({ name }) => name)], [
    "fury",
    "best",
    "random",
  ]);
  box.write("theirs.js", `Deno.mkdirSync("ran");`);
  await box.fails(2, /reprise eval theirs.js --bot best$/m, ["eval", "--bot", "best", "theirs.js"]);
  assert.throws(() => Deno.statSync(box.path("ran")));
  await box.fails(2, /name the game before --bot/, ["eval", "--bot", "best"]);
});
