import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { within } from "../deadline.ts";
import { REPRISE, Sandbox, until } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const linux = { ignore: Deno.build.os !== "linux" };
const BATCH = ["eval", "flappy", "--jobs", "1", "--max-steps", "3"];

/** The ids of the processes that a test's bots are, or have started: those in its folder. */
function processesIn(box) {
  return [...Deno.readDirSync("/proc")].map(({ name }) => name).filter((pid) => {
    try {
      return /^\d+$/.test(pid) && Deno.readLinkSync(`/proc/${pid}/cwd`) === box.dir;
    } catch {
      return false;
    }
  });
}

function noneLeft(box) {
  return until(() => processesIn(box).length === 0, () => `the end of ${processesIn(box)}`);
}

/** Plays seeds 1 to 3 with bots that go wrong in their process's second game. */
async function loseOneGame(box, faults, name, ...flags) {
  const bots = faults.map(([, fault], i) => name(fault, i));
  const { stdout, stderr } = await box.ok(
    [...BATCH, "--seeds", "1..3", "--json", ...flags, "--bot", ...bots],
  );
  const report = JSON.parse(stdout);
  faults.forEach(([reason, fault, message], i) => {
    assert.deepEqual(report.bots[i].endings, { step_cap: 2, [reason]: 1 }, fault);
    const line = stderr.split("\n").find((line) => line.startsWith(`${bots[i]}, seed 2: the bot`));
    assert.match(line, message);
  });
  assert.ok(stderr.length < 2000 && !stderr.includes("\x1b"));
  await noneLeft(box);
}

const file = (box) => (fault, i) =>
  box.write(
    `bot${i}.ts`,
    `let games = 0;
    export default () => ++games === 2 ? async () => { ${fault} } : () => "wait";`,
  );

const command = (box) => (fault, i) =>
  "sh " + box.write(
    `bot${i}.sh`,
    `sleep 600 & games=0
    while read -r line; do
      case $line in *'"first":true'*) games=$((games + 1));; esac
      if [ $games = 2 ]; then ${fault}; else echo '{"input": "wait"}'; fi
    done`,
  );

Deno.test("a faulty bot file loses that one game, with the reason", linux, async () => {
  using box = new Sandbox();
  await loseOneGame(box, [
    ["bot_threw", `throw new Error("no \\x1b[2Jidea")`, /threw: no .*idea/],
    ["bot_exited", "Deno.exit(7)", /exited with code 7/],
    ["bot_illegal", `return "swim"`, /answered "swim" at step 1/],
    ["bot_illegal", "return { flap: true }", /a string or a number/],
    ["bot_flooded", `for (;;) console.log("thinking".repeat(99))`, /printed over 256 KB/],
  ], file(box));
});

Deno.test("a faulty command loses that one game, and what it started is ended", linux, async () => {
  using box = new Sandbox();
  await loseOneGame(box, [
    ["bot_threw", `echo '{"error": "no model"}'`, /threw: no model/],
    ["bot_exited", "echo out of luck >&2; exit 3", /exited with code 3: out of luck/],
    ["bot_illegal", "echo flap", /wrote "flap", not a line such as/],
    ["bot_flooded", `yes '{"input": "wait"}'`, /many lines/],
    ["bot_flooded", "yes | tr -d '\\n'", /flooded its output/],
  ], command(box));
});

Deno.test("a bot that hangs loses that one game", linux, async () => {
  using spinning = new Sandbox(), sleeping = new Sandbox();
  const hung = (fault) => [["bot_hung", fault, /no answer in 1500 ms$/]];
  await Promise.all([
    loseOneGame(spinning, hung("for (;;);"), file(spinning), "--timeout", 1500),
    loseOneGame(sleeping, hung("sleep 600"), command(sleeping), "--timeout", 1500),
  ]);
});

Deno.test("a command that has never answered is told to flush", async () => {
  using box = new Sandbox();
  const bot = `while read -r line; do printf '{"input": "wait"}'; done`;
  const { stderr } = await box.ok([...BATCH, "--seeds", 1, "--timeout", 1, "--bot", bot]);
  assert.match(stderr, /gave no answer in 2001 ms.* ended and flushed/);
});

Deno.test("a forfeit scores nothing, and a recorded one is played again", async () => {
  using box = new Sandbox();
  box.write(
    "bot.js",
    `export default () => ({ score }, { candidates }) =>
      score > 0 ? "what?" : candidates[0];`,
  );
  const args = ["eval", "fury", "--bot", "bot.js", "--seeds", "1..3", "--record", "--json"]
    .concat("--jobs", 1);
  const first = await box.ok(args), { mean, endings } = JSON.parse(first.stdout).bots[0];
  assert.deepEqual([mean, endings], [0, { bot_illegal: 2, out_of_turns: 1 }]);
  const second = await box.ok(args);
  assert.equal(second.stdout, first.stdout);
  assert.match(second.stderr, /^1 of these games/m);
  assert.equal(box.sql("SELECT id FROM sessions").length, 3);
});

Deno.test("a file that is no bot says why, and a single game fails", async () => {
  using box = new Sandbox();
  const fails = (message, code) =>
    box.fails(2, message, ["flappy", "--json", "--bot", box.write("bot.ts", code)]);
  await fails(/default export must be \(rng\) =>/, `export default () => "wait";`);
  box.write("cut.ts", "export default () => {");
  const { code, stderr } = await box.exec([...REPRISE, "flappy", "--json", "--bot", "cut.ts"]);
  assert.match(stderr, /cut\.ts:1:23\n+reprise: the bot exited with code 1: .*SyntaxError/);
  assert.equal(code, 2);
});

const BUSY = `sleep 600 & read -r line; : > busy; wait`;
const STUCK = ["eval", "flappy", "--jobs", "2", "--timeout", "600000", "--bot", "sh busy.sh"];

for (const [signal, code] of [["SIGTERM", 143], ["SIGHUP", 129]]) {
  Deno.test(`no process is left after ${signal}`, linux, async () => {
    using box = new Sandbox();
    box.write("busy.sh", BUSY);
    const child = box.spawn([...REPRISE, ...STUCK]);
    await until(() => existsSync(box.path("busy")), "the bot");
    assert.ok(processesIn(box).length >= 3);
    child.kill(signal);
    await child.stdin.close();
    assert.equal((await within(child.output(), "reprise to exit")).code, code);
    await noneLeft(box);
  });
}

terminalTest("no process is left after Ctrl-C, in a batch or in one game", async (box) => {
  box.write("busy.sh", BUSY);
  box.write("spin.js", `export default () => () => { Deno.mkdirSync("busy"); for (;;); };`);
  const spin = ["--bot", "spin.js", "--allow", "write=busy", "--timeout", 600_000];
  for (const args of [STUCK, ["eval", "fury", ...spin], ["flappy", "--headless", ...spin]]) {
    await using terminal = new Terminal(box, args);
    await until(() => existsSync(box.path("busy")), "the bot");
    await terminal.type(KEYS.ctrlC);
    await terminal.ends(130);
    await noneLeft(box);
    Deno.removeSync(box.path("busy"));
  }
});

Deno.test("a bot file has no permission until it is granted", async () => {
  using box = new Sandbox();
  let requests = 0;
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(`${++requests}`),
  );
  const host = `127.0.0.1:${server.addr.port}`;
  box.write("model.txt", "weights");
  box.write("other.txt", "private");
  const needs = {
    "read=model.txt": `Deno.readTextFileSync("model.txt")`,
    "write=notes.txt": `Deno.writeTextFileSync("notes.txt", "")`,
    [`net=${host}`]: `await (await fetch("http://${host}/")).text()`,
    "run=true": `new Deno.Command("true").outputSync()`,
    "env=USER": `Deno.env.get("USER")`,
  };
  const tries = [...Object.values(needs), `Deno.readTextFileSync("other.txt")`];
  // It tries one thing in each game.
  const bot = box.write(
    "bot.js",
    `const tries = [${tries.map((code) => `async () => (${code}, "wait")`)}];
    export default () => tries.shift();`,
  );
  const run = async (...flags) => {
    const { stderr } = await box.ok([
      ...BATCH,
      "--seeds",
      "1..6",
      "-o",
      "g.csv",
      ...flags,
      "--bot",
      bot,
    ]);
    return { stderr, endings: box.read("g.csv").match(/bot_threw|step_cap/g) };
  };

  const denied = await run();
  assert.deepEqual(denied.endings, Array(6).fill("bot_threw"));
  assert.match(denied.stderr, /Requires read access.*--allow read grants/);
  assert.deepEqual([requests, existsSync(box.path("notes.txt"))], [0, false]);

  const granted = await run(...Object.keys(needs).flatMap((need) => ["--allow", need]));
  assert.deepEqual(granted.endings, [...Array(5).fill("step_cap"), "bot_threw"], granted.stderr);
  assert.deepEqual([requests, existsSync(box.path("notes.txt"))], [3, true]);
});

Deno.test("a bot file may import code, but importing data takes permission", async () => {
  using box = new Sandbox();
  box.write("move.txt", "wait");
  box.write("lib/make.ts", `import "reprise"; export default (move: string) => () => () => move;`);
  const bot = `import make from "../lib/make.ts";
    import move from "../move.txt" with { type: "text" };
    export default make(move);`;
  const play = (path) => ["eval", "flappy", "--seeds", 1, "--bot", box.write(path, bot)];
  const denied = await box.ok(play("bots/bot.ts"));
  assert.match(denied.stderr, /Requires read access to ".*move\.txt"/);
  const granted = await box.json([...play("bots/bot.ts"), "--allow", "read=move.txt"]);
  assert.deepEqual(granted.bots[0].endings, { crashed: 1 });

  await box.fails(2, /has a comma; move the file, or add --allow read/, play("a,b/bot.ts"));
  const all = await box.json([...play("a,b/bot.ts"), "--allow", "read", "--allow", "read=lib"]);
  assert.deepEqual(all.bots[0].endings, { crashed: 1 });
});
