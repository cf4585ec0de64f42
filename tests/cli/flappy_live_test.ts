import assert from "node:assert/strict";
import { REPRISE, type Sandbox, until } from "../sandbox.ts";
import { idle, KEYS, shellWords, Terminal, terminalTest } from "../terminal.ts";
import { together } from "../together.ts";

/** A bird that does not fall, among rolls that are all gap. With a skin of its own, it is an O. */
const HOVER = ["flappy", "--set=speed_h=0.000001", "--set=roll_range=99", "--set=roll_skin=#"];
/** The title bar once the clock has moved. */
const FLYING = /UTC {2}(?!0\.[01]s)/;

const birdRow = (term: Terminal) => term.lines.findIndex((line) => line.startsWith("O"));
const seconds = (term: Terminal) => Number(/ ([\d.]+)s /.exec(term.lines[0])![1]);
const stored = (box: Sandbox) => box.sql("SELECT * FROM sessions ORDER BY key DESC")[0];

/** Begins a game that waits for its first key. */
async function takeOff(term: Terminal, key = " ") {
  await term.see("Ready?");
  await term.type(key);
}

/** Pauses with Ctrl-C, which must not be the key that quits a game that has stalled. */
async function pause(term: Terminal) {
  if (!term.text.includes("PAUSED")) await term.type(KEYS.ctrlC);
  await term.see("PAUSED");
}

async function savedUnfinished(box: Sandbox) {
  const { steps, ending } = stored(box);
  assert.ok(Number(steps) > 0);
  assert.equal(ending, null);
  await box.ok(["verify", "last"]);
}

/** A real-time game whose third step runs `code`. */
function tickGame(box: Sandbox, code: string) {
  return box.write(
    "ticks.js",
    `export default {
      id: "ticks", rules: 1, options: () => ({}), render: (n) => ["Tick " + n],
      start() {
        let n = 0;
        return {
          ask: { id: "t", prompt: "Go", kind: "tick", micros: 20000, keys: { a: "a" }, idle: "-" },
          step() { if (++n === 3) { ${code} } },
          view: () => n,
          checkpoint: () => ({ n }),
        };
      },
    };`,
  );
}

terminalTest("Enter, Space and Up flap, and the flap is a row while the game goes on", async () => {
  await together([KEYS.enter, " ", KEYS.up], async (box, key) => {
    await using term = new Terminal(box, HOVER);
    await term.see("Ready?");
    assert.ok(term.fullScreen && !term.cursor);
    assert.equal(birdRow(term), 4);
    await term.type(`x${key}`);
    await term.seeInFlight(/^(.*\n){3}O/);
    await until(() => box.sql("SELECT * FROM inputs").length, "the flap's row");
    assert.deepEqual(box.sql("SELECT input FROM inputs"), [{ input: "flap" }]);
    // The frame of the flap's own step already shows it.
    const [{ step }] = box.sql("SELECT step FROM inputs");
    const raised = (await term.film(4)).findIndex((frame) => frame.includes("\nO"));
    assert.ok(raised > 0 && raised <= Number(step));
  });
});

terminalTest("Ctrl-C stops the clock, Enter continues, and Ctrl-C twice quits", async (box) => {
  await using term = new Terminal(box, HOVER);
  await takeOff(term);
  await term.seeInFlight(FLYING);
  await pause(term);
  const paused = term.text;
  await term.type(" ");
  await idle(250);
  assert.equal(term.text, paused);
  const before = seconds(term);
  await term.press(KEYS.enter);
  await term.seeInFlight(new RegExp(`UTC {2}(?!${before.toFixed(1)}s)`));
  await pause(term);
  await term.type(KEYS.ctrlC);
  assert.match(
    await term.ends(),
    /Unfinished after \d+ steps.*\nContinue it: reprise flappy --continue/,
  );
  assert.equal(box.sql("SELECT * FROM inputs").length, 1, "keys in a pause are no flaps");
  await savedUnfinished(box);
});

terminalTest("a signal saves the flight and restores the terminal", async () => {
  const signals = [["SIGINT", 130], ["SIGTERM", 143], ["SIGHUP", 129]] as const;
  await together(signals, async (box, [signal, code]) => {
    await using term = new Terminal(box, HOVER);
    await takeOff(term);
    await term.seeInFlight(FLYING);
    await term.signal(signal);
    const [, steps] = /Unfinished after (\d+) steps/.exec(await term.ends(code))!;
    assert.equal(stored(box).steps, Number(steps));
    await savedUnfinished(box);
  });
});

terminalTest("closing the terminal saves the flight", async (box) => {
  await using term = new Terminal(box, HOVER);
  await takeOff(term);
  await term.seeInFlight(FLYING);
  const seen = seconds(term);
  assert.equal(await term.hangUp(), 129);
  assert.ok(Number(stored(box).steps) >= seen * 20 - 1);
  await savedUnfinished(box);
});

terminalTest("a setting that turns invalid stops the flight, and is named", async (box) => {
  const failing = "speed_v=50 if time.time()-start_time < 0.1 else -7";
  await using term = new Terminal(box, [...HOVER, "--set", failing]);
  await takeOff(term);
  await term.seeInFlight(/reprise:/);
  const text = await term.ends(2);
  assert.match(text, /speed_v.*-7/s);
  assert.doesNotMatch(text, /Continue it/);
  await savedUnfinished(box);
});

terminalTest("an error thrown by a game saves it and restores the terminal", async (box) => {
  await using term = new Terminal(box, ["play", tickGame(box, `throw new Error("boom")`)]);
  await takeOff(term, "a");
  await term.seeInFlight(/reprise:/);
  assert.match(await term.ends(2), /ticks stopped at step 3: boom/);
  assert.equal(stored(box).steps, 2);
});

terminalTest("a stall pauses instead of fast-forwarding", async (box) => {
  const block = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500)";
  await using term = new Terminal(box, ["play", tickGame(box, block)]);
  await takeOff(term, "a");
  await term.seeInFlight(/Tick 3/);
  assert.match(await term.see("PAUSED"), /^Tick 3\n/);
  await term.type(KEYS.ctrlC);
  await term.ends();
  assert.equal(stored(box).steps, 3);
});

terminalTest("Ctrl-Z gives the shell its terminal back, and fg finds a pause", async (box) => {
  await using term = new Terminal(box, ["-i"], { program: ["sh"], env: { PS1: "ready> " } });
  await term.answer("ready>", shellWords([...REPRISE, ...HOVER]));
  await takeOff(term);
  await term.seeInFlight(FLYING);
  await term.type(KEYS.ctrlZ);
  await term.see(/Stopped[^]*ready>$/);
  assert.ok(!term.fullScreen && term.cursor);
  await term.type("echo $((6 * 7))\r");
  await term.answer(/echo.*\n42\nready>$/, "fg");
  const paused = await term.see("PAUSED");
  await idle(200);
  assert.equal(term.text, paused);
  await term.type(KEYS.ctrlC);
  await term.answer(/Replay it.*\nready>$/, "exit");
  await term.ends();
  await savedUnfinished(box);
});

terminalTest("a small window pauses the game, which is redrawn when it grows", async (box) => {
  await using term = new Terminal(box, HOVER, { columns: 60, rows: 10 });
  assert.match((await term.see("quit.")).replaceAll("\n", " "), /too small.* 60x10.* 79x21/);
  await term.type(KEYS.enter);
  await idle(150);
  await term.resize(80, 24);
  await term.see(/PAUSED|Ready/);
  assert.equal(seconds(term), 0);
  await term.press(KEYS.enter);
  await term.seeInFlight(FLYING);
  await term.resize(80, 20);
  await term.see("too small");
  await term.resize(79, 21);
  await term.see("PAUSED");
  assert.equal(birdRow(term), 3);
  assert.equal(term.lines[19], "-".repeat(79));
});

terminalTest("a replay has the live frames, whatever the settings and clock say", async (box) => {
  box.write(
    ".1-o-flappy",
    `p_skin = "\\033[33m@\\033[0m"\nwidth = 30\nhigh = 5\nspeed_h = "5 + time.time() % 1"\n`,
  );
  await using live = new Terminal(box, ["flappy", "--seed", 3]);
  await takeOff(live);
  await live.seeInFlight(FLYING);
  await live.type(" ");
  await live.seeInFlight(/Game over!/);
  await live.ends();
  const frames = await live.film(20);
  assert.equal(frames.length, Number(stored(box).steps) + 1);

  box.write(".1-o-flappy", `p_skin = "#"\nwidth = 50\nspeed_h = 1\n`);
  const args = ["replay", "last", "--speed", 0.0001];
  await using replay = new Terminal(box, args, { env: { TZ: "Asia/Tokyo" } });
  await replay.see("Playing");
  assert.equal(replay.colourOf("@"), "yellow");
  await replay.type(KEYS.right.repeat(frames.length));
  await replay.see(/^End /m);
  assert.deepEqual(await replay.film(20), frames);
});

terminalTest("the best bot can be watched, at under 400 bytes a frame", async (box) => {
  const args = ["flappy", "--bot", "best", "--seed", 1, "--max-steps", 100, "--set=speed_v=60"];
  await using term = new Terminal(box, args);
  await term.see(/Watching|Unfinished/);
  await term.type(" ");
  assert.match(await term.ends(), /Unfinished after 100 steps/);
  assert.ok(term.output.indexOf("\x1b[?1049l") / 100 < 400);
  await box.ok([...args, "--headless"]);
  const [watched, headless] = [1, 2].map((key) =>
    box.sql(`SELECT step, input FROM inputs WHERE session = ${key}`)
  );
  assert.deepEqual(watched, headless);
});

terminalTest("a ghost flies as a dim bird on the same rolls", async (box) => {
  const ghost = await box.json([...HOVER, "--max-steps", 2000], { stdin: "wait\n" });
  await using term = new Terminal(box, ["flappy", "--ghost", ghost.id, "--set=roll_skin=#"]);
  await takeOff(term);
  await term.seeInFlight(/^O.*\no/m);
  assert.ok(term.cell(4, 0).isDim() && !term.cell(3, 0).isDim());
  await pause(term);
  await term.type(KEYS.ctrlC);
  assert.match(await term.ends(), /The ghost scored \d+\./);
  const { steps, seed, unranked } = stored(box);
  assert.deepEqual([seed, unranked], [ghost.seed, "seed"]);
  const [theirs, ours] = [1, 2].map((key) =>
    box.sql(`SELECT step, value FROM draws WHERE session = ${key} AND step <= ${steps}`)
  );
  assert.ok(ours.length > 0);
  assert.deepEqual(ours, theirs);
});

terminalTest("a ghost must be a flight, and keeps its rules", async (box) => {
  await box.ok(["fury", "--bot", "best"]);
  await box.fails(2, /needs a flappy session, not fury/, ["flappy", "--ghost", "last"]);
  await box.ok(["flappy"]);
  await box.fails(2, /only skins can change/, ["flappy", "--ghost", "last", "--set", "high=3"]);
  await box.ok(["flappy", "--ghost", "last", "--set", "p_skin=@"]);
});

terminalTest("with --json in a file, the game is drawn on standard error", async (box) => {
  const args = ["flappy", "--json", "--no-record", "--set", "high=1"];
  await using term = new Terminal(box, args, { redirect: "> out.json" });
  await takeOff(term);
  await term.seeInFlight(/Game over!/);
  await term.ends();
  const { id, ending } = JSON.parse(box.read("out.json"));
  assert.deepEqual([id, ending], [null, "crashed"]);
});
