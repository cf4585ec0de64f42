import assert from "node:assert/strict";
import { fury } from "../../games/fury/fury.ts";
import { Database } from "../../replays/store/db/database.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { played, sample } from "../recordings.ts";
import type { Sandbox } from "../sandbox.ts";
import { idle, KEYS, Terminal, terminalTest } from "../terminal.ts";

/** So slow that only the keys move it. */
const STILL = ["replay", "last", "--speed", 0.0001];
const SHOTS = ["A1", "B2", "C3", "D4", "E5", "A2", "B3", "C4", "D5", "E1"];

function battle(box: Sandbox) {
  const stdin = SHOTS.join("\n");
  return box.json(["fury", "--level", "hard", "--seed", 1], { stdin });
}

function flight(box: Sandbox) {
  return box.json(["flappy", "--bot", "best", "--seed", 1, "--max-steps", 200]);
}

const at = (state: string, step: number) => new RegExp(`^${state} .* step +${step}/`, "m");

terminalTest("a session that is being played is followed to its end", async (box) => {
  using db = new Database(box.db, "write");
  using lock = new SessionLock(db);
  const playTo = (steps: number) =>
    assert.ok(lock.save(fury, played(fury, 1, { options: { level: "hard" } }, steps), steps === 2));
  playTo(2);
  await using term = new Terminal(box, ["replay", "last"]);
  await term.see(at("Live", 2));
  playTo(3);
  await term.see(at("Live", 3));
  await term.type(" ");
  await term.see(/End back to live/);
  playTo(4);
  await term.see(/^Paused .* step 3\/4/m);
  await term.type(KEYS.end);
  await term.see(at("Live", 4));
  playTo(300);
  await term.see(/^End /m);
  await term.type("q");
  await term.see(/Score: /);
});

terminalTest("the keys pause, step, jump and change the speed", async (box) => {
  await flight(box);
  await using term = new Terminal(box, [...STILL, "--from", 50]);
  await term.see(at("Playing", 50));
  await term.see(/^Space pause .* t take over {2}q quit$/m);
  const moves: [string, string, number][] = [
    [" ", "Paused", 50],
    [KEYS.right, "Paused", 51],
    [KEYS.left + KEYS.left, "Paused", 49],
    ["]", "Paused", 69],
    [KEYS.pageDown, "Paused", 89],
    ["[" + KEYS.pageUp, "Paused", 49],
    ["..,", "Paused", 50],
    ["7", "Paused", 140],
    [KEYS.home + KEYS.left, "Paused", 0],
    [KEYS.end + KEYS.right, "End", 200],
    [" ", "Playing", 0],
    ["G", "End", 200],
    ["g5", "Paused", 100],
  ];
  for (const [keys, state, step] of moves) {
    await term.type(keys);
    await term.see(at(state, step));
  }
  const [done, left] = /(█+)(░+)/.exec(term.text)!.slice(1).map((bar) => bar.length);
  assert.ok(Math.abs(done - left) <= 1, "the bar is half full");
  await term.type("+".repeat(8));
  await term.see(/ 2x$/m);
  await term.type("-" + KEYS.down);
  await term.see(/ 0\.5x$/m);
  await term.type(KEYS.up.repeat(8) + " ");
  await term.see(at("End", 200));
  await term.type("q");
  await term.ends();
  assert.equal(box.sql("SELECT * FROM sessions").length, 1);
});

terminalTest("the panel shows a step's input and its labelled draws", async (box) => {
  await battle(box);
  await using term = new Terminal(box, STILL);
  await term.see(at("Playing", 0));
  await term.type("i");
  const panel = await term.see(/Step 0 {2}input: \(set-up\)[^]*Playing/);
  const draws = box.sql("SELECT * FROM draws ORDER BY ord")
    .map(({ label, value, min, max }) => `${label}=${value} (${min}..${max})`);
  assert.deepEqual(panel.match(/\w+=\d \(\d\.\.\d\)/g), draws);
  await term.type(KEYS.right);
  await term.see('Step 1  input: "A1"  draws: none');
  await term.type("i" + KEYS.right);
  assert.doesNotMatch(await term.see(at("Paused", 2)), /input:/);
  await term.type(KEYS.escape);
  await term.ends();
});

terminalTest("a replay left alone types the answers, and closes at its end", async (box) => {
  await using live = new Terminal(box, ["fury", "--level", "hard"]);
  await live.see("Your shot");
  await idle(600);
  await live.type(`j10\r${KEYS.ctrlC}`);
  await live.ends();
  assert.ok(Number(box.sql("SELECT ms FROM inputs")[0].ms) >= 599);
  await using term = new Terminal(box, ["replay", "last"]);
  assert.match(await term.ends(), /J10: [^]*Unfinished after 1 step/);
  assert.match(term.output, /\x1b\[37GJ[^]*End/, "the answer shows after the prompt");
});

terminalTest("t takes over a battle as a branch, but not once it is over", async (box) => {
  const parent = await box.json(["fury", "--bot", "best", "--seed", 1]);
  await using term = new Terminal(box, STILL);
  await term.see("Playing");
  await term.type(KEYS.end + "t");
  await term.see("Step back to take over");
  await term.type(KEYS.home + KEYS.right + KEYS.right + "t");
  await term.answer("Ctrl-C: quit", "Z9");
  await term.see("Z9: Off the grid");
  await term.type(KEYS.ctrlC);
  await term.ends();
  assert.deepEqual(box.sql("SELECT parent, parent_step, steps, origin FROM sessions")[1], {
    parent: parent.id,
    parent_step: 2,
    steps: 3,
    origin: "live",
  });
  await box.ok(["verify", "--all"]);
});

terminalTest("taking over a flight counts down first, and drops early keys", async (box) => {
  await flight(box);
  await box.ok(["export", "last", "--output", "flight.jsonl"]);
  await using term = new Terminal(box, ["replay", "flight.jsonl", "--speed", 0.0001, "--from", 90]);
  await term.see("Playing");
  const frame = term.lines.slice(0, 20);
  await term.type("t");
  await term.see("Your turn in");
  await term.type(" ");
  assert.deepEqual(term.lines.slice(0, 20), frame);
  await term.seeInFlight(/Crashed\. Score: /);
  assert.match(await term.ends(), /Unranked: continued from another session/);
  assert.deepEqual(box.sql("SELECT * FROM inputs WHERE session = 2 AND step > 90"), []);
  assert.equal(box.sql("SELECT parent_step FROM sessions")[1].parent_step, 90);
});

terminalTest("a small window keeps the controls, and a signal restores it", async (box) => {
  await flight(box);
  await using term = new Terminal(box, STILL, { columns: 60, rows: 12 });
  await term.see(/step +0\/200.*\nThe window is too small to show it all. q quit/);
  await term.resize(80, 24);
  await term.see(/▀{79}\n+Playing.*\nSpace pause/);
  await term.signal("SIGTERM");
  await term.ends(143);
});

terminalTest("without a terminal a replay prints its end; --from has limits", async (box) => {
  const played = await battle(box);
  assert.deepEqual(await box.json(["replay", "last"]), played);
  await using term = new Terminal(box, ["replay", "last", "--headless"]);
  assert.match(await term.ends(), /E1: [^]*Unfinished after 10 steps/);
  assert.ok(!term.output.includes("\x1b[?1049h"));
  await box.fails(2, /the session has 10 steps/, ["replay", "last", "--from", 11]);
});

terminalTest("without a screen, --from shows the frame of that step", async (box) => {
  const args = ["replay", sample("flappy"), "--headless", "--from", 14];
  const { stdout } = await box.ok(args);
  assert.match(stdout, /^.* 0\.7s .*\n[^]*\nStep 14 of [\d,]+\. Score so far: 0\n$/);
  const { frame, ...result } = await box.json(args);
  assert.ok(stdout.startsWith(frame.join("\n")));
  assert.deepEqual(result, await box.json(args.slice(0, 3)));
});
