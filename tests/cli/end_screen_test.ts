import assert from "node:assert/strict";
import { idle, KEYS, Terminal, terminalTest } from "../terminal.ts";

/** Shots off the grid, which lose an easy battle. */
const LOSE = "Z9\r".repeat(15);
/** One answer ends it, with that score. */
const PICK = `export default {
  id: "pick", rules: 1, endings: { picked: "You have made your choice and must live with it" },
  options: () => ({}), render: () => ["PICK"],
  start: () => ({
    ask: { id: "n", prompt: "How many?", kind: "number", min: 0, max: 9 },
    step(input) { this.outcome = { ending: "picked", score: Number(input) }; },
    view: () => ({}), checkpoint: () => ({}),
  }),
};`;

terminalTest("an end has the game's words and the rank, and a key plays again", async (box) => {
  await using term = new Terminal(box, ["play", box.write("pick.js", PICK)], { columns: 40 });
  await term.answer("How many?", "5");
  assert.match(await term.see("q: quit"), /must live\nwith it\. Score: 5 .*\nRank 1 of 1\./);
  await term.type("r");
  await term.answer("How many?", "3");
  await term.see(/Rank 2 of 2\. Best so far: 5[^]*r: play again {3}w: watch {3}q: quit/);
  await term.type("q");
  const text = await term.ends();
  assert.match(text, /must live\nwith it\. Score: 5[^]*Score: 3[^]*Rank 2 of 2/);
  assert.doesNotMatch(text, /play again/);
  assert.equal(box.sql("SELECT DISTINCT seed FROM sessions WHERE unranked IS NULL").length, 2);
});

terminalTest("a key that is held down from the game does nothing at its end", async (box) => {
  await using term = new Terminal(box, ["fury", "--level", "easy", "--no-record"]);
  await term.see("Your shot");
  await term.type(LOSE);
  const end = await term.see("q: quit");
  assert.match(end, /Out of turns\. Score: 0.*\nIt does not count: not recorded/);
  for (const key of ["r", "w", "q", " ", KEYS.enter]) await term.type(key.repeat(3));
  await idle(400);
  assert.equal(term.text, end);
  await term.type("w");
  await term.see(/step \d+\/15/);
  await term.type(KEYS.end);
  await term.see("Out of turns");
  await term.type("q");
  await term.see("r: play again");
  await term.type(KEYS.ctrlC);
  await term.ends();
});

terminalTest("a first flight is in colour and ranked, and can be raced", async (box) => {
  await using term = new Terminal(box, ["flappy"]);
  await term.see("Ready?");
  assert.equal(term.cell(4, 5).getBgColor(), 220, "the bird is yellow");
  await term.type(" ");
  await term.seeInFlight(
    /Crashed\. Score: 0.*\nRank 1 of 1\. Best so far: 0 \(this game\)\.\n.*g: race this flight/,
  );
  await term.type("g");
  await term.see("Ready?");
  await term.type(" ");
  await term.seeInFlight(/The ghost scored 0\.\n.*chosen seed\.\n.*g: race the ghost again/);
  await term.type(KEYS.escape);
  const [, replay] = /Replay it: reprise (.*)$/.exec(await term.ends())!;
  const [first, race] = box.sql("SELECT * FROM sessions ORDER BY key");
  assert.deepEqual([first.origin, first.player, first.unranked], ["live", "tester", null]);
  assert.deepEqual([race.seed, race.unranked], [first.seed, "seed"]);
  assert.equal((await box.json(replay.split(" "))).id, race.id);
});

terminalTest("the first settings file's colours give way to NO_COLOR", async (box) => {
  await using term = new Terminal(box, ["flappy"], { env: { NO_COLOR: "1" } });
  await term.see("Ready?");
  assert.match(box.read(".1-o-flappy"), /p_skin = "\\033/);
  assert.equal(term.colourOf("O"), "default");
});

terminalTest("a program gets no keys, and a pipe gets the ending's name", async (box) => {
  const pick = ["play", box.write("pick.js", PICK)];
  await Promise.all([
    [[...pick, "--json"], ""],
    [pick, "> out.txt"],
    [[...pick, "--bot", "random"], ""],
    [[...pick, "--script", box.write("s.txt", "4\n")], ""],
  ].map(async ([args, redirect]) => {
    await using term = new Terminal(box, args as string[], { redirect: redirect as string });
    if (args.length < 4) await term.answer("How many?", "7");
    await term.ends();
    assert.doesNotMatch(term.output, /watch|play again/);
  }));
  assert.match(box.read("out.txt"), /^Game over! Score: 7 \(picked, 1 step\)$/m);
});

terminalTest("FURY's menus offer the nuke and a replay, but not to a pipe", async (box) => {
  await using term = new Terminal(box, ["fury"]);
  await term.type("y\r1\rn\r");
  await term.answer(/4\. Nuke +off/, "4");
  await term.answer(/4\. Nuke +on/, "1");
  await term.see("Your shot");
  await term.type(LOSE);
  await term.answer(/changed options[^]*w to watch/, "w");
  await term.see(/step \d+\/15/);
  await term.type("q");
  await term.answer("Play again?", "n");
  await term.answer("MAIN MENU", "5");
  await term.ends();
  await box.ok(["fury"], { stdin: "y\n1\nn\n4\nn\n2\nA1\n" });
  assert.deepEqual((await box.json(["list"])).map(({ options }: { options: unknown }) => options), [
    { level: "medium", nuke: false },
    { level: "easy", nuke: true },
  ]);
});
