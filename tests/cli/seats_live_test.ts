import assert from "node:assert/strict";
import { sample } from "../recordings.ts";
import { CONNECT_FOUR, FIRST_WINS } from "../seats.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

/** An unhit tank on a board. */
const TANK = / T .*│/;

terminalTest("a duel is you against best, and goes on after you leave", async (box) => {
  // On this seed you shoot first, so none of your tanks is hit yet.
  await using first = new Terminal(box, ["duel", "--level", "hard", "--seed", 1]);
  await first.answer("tester (seat 0) to play", "random");
  const screen = await first.see("Your turn.");
  assert.equal(screen.match(/ T (?=.*│)/g)!.length, 10);
  assert.doesNotMatch(first.output, /Pass the keyboard|too small/);
  await first.type(KEYS.ctrlC);
  assert.match(await first.ends(), /Continue it: reprise duel --continue/);

  await using second = new Terminal(box, ["duel", "--continue"]);
  await second.answer("Your turn.", "resign");
  assert.match(await second.ends(), /best wins: \w+ resigned[^]*between registered people/);
  assert.equal((await box.json(["list"])).length, 1);
});

terminalTest("two people pass the keyboard, log in, and are rated", async (box) => {
  const { added: [ann, bob] } = await box.json(["players", "add", "Ann, Oslo", "Bob, Oslo"]);
  await using terminal = new Terminal(box, [
    "duel",
    "--player",
    "Ann, Oslo",
    "--seat",
    "1=human:Bob, Oslo",
  ]);
  await terminal.answer("Ann of Oslo has a password", ann.password);
  await terminal.answer("Bob of Oslo has a password", bob.password);
  await terminal.answer("Where does tank 1", "a1 across");
  assert.match(await terminal.see("Where does tank 2"), TANK);
  await terminal.answer("Where does tank 2", "random");
  assert.doesNotMatch(await terminal.see(/Pass the keyboard to Bob.*\nCtrl-C/), TANK);
  await terminal.type(KEYS.ctrlC);
  assert.doesNotMatch(await terminal.ends(), TANK);

  await using later = new Terminal(box, ["duel", "--continue", "--player", "Bob"]);
  await later.answer("Ann of Oslo has a password", ann.password);
  await later.answer("Bob of Oslo has a password", bob.password);
  await later.answer("Pass the keyboard to Bob", "");
  assert.doesNotMatch(await later.see("Where does tank 1"), TANK);
  await later.answer("Bob (seat 1) to play", "a1 across");
  await later.answer("Where does tank 2", "resign");
  assert.match(
    await later.ends(),
    /Ann wins[^]*Ratings now: Ann 1662 \(rank 1\), Bob 1338 \(rank 2\)/,
  );
});

terminalTest("Connect Four hides nothing, so its players just take turns", async (box) => {
  await using terminal = new Terminal(box, ["play", CONNECT_FOUR, "--seat", "1=human"]);
  for (const [i, column] of [...FIRST_WINS].entries()) {
    await terminal.answer(i % 2 ? "guest (seat 1) to play" : "tester (seat 0) to play", column);
  }
  assert.match(await terminal.ends(), /tester wins: Four in a row/);
  assert.doesNotMatch(terminal.output, /Pass the/);
});

terminalTest("with no --seat, a person plays the default opponent, as in a page", async (box) => {
  await using terminal = new Terminal(box, ["play", CONNECT_FOUR]);
  await terminal.answer("tester (seat 0) to play against search (seat 1)", "4");
  await terminal.see(/│ O │[^]*tester \(seat 0\) to play/);
});

terminalTest("a replay switches sides, and the side that is shown is taken over", async (box) => {
  await using terminal = new Terminal(box, [
    "replay",
    sample("duel"),
    "--from",
    2,
    "--speed",
    0.001,
  ]);
  assert.doesNotMatch(await terminal.see("side: spectator"), TANK);
  await terminal.type("ss");
  assert.match(await terminal.see("side: best (seat 1)"), TANK);
  await terminal.type("t");
  await terminal.answer("tester (seat 1) to play", "resign");
  assert.match(await terminal.ends(), /best wins/);
  const [{ seats, parentStep }] = await box.json(["list"]);
  assert.deepEqual([seats[0].origin, seats[1].origin, parentStep], ["bot", "live", 2]);
});

terminalTest("FURY's menu offers the duel, at a terminal and in a pipe", async (box) => {
  await using terminal = new Terminal(box, ["fury"]);
  await terminal.type("y\r6\r1\rrandom\r");
  await terminal.answer("Your turn.", "resign");
  await terminal.answer(/They win the duel[^]*Play again/, "n");
  await terminal.answer("MAIN MENU", "5");
  await terminal.ends();
  const piped = await box.json(["fury"], { stdin: "y\nduel\nhard\nrandom\nresign\nn\n5\n" });
  assert.deepEqual([piped.game, piped.scores], ["duel", [0, 1]]);
});
