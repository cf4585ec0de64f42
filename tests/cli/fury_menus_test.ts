import assert from "node:assert/strict";
import { fury } from "../../games/fury/fury.ts";
import type { FuryView } from "../../games/fury/view.ts";
import { Sandbox, until } from "../sandbox.ts";
import { begin } from "../sessions.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const typed = (...answers: (string | string[])[]) => answers.flat().join("\n") + "\n";
/** Shots off the grid, which lose an easy battle. */
const WASTED = Array<string>(15).fill("Z9");
const REGISTER = ["3", "José", "São Paulo", "n"];

/** The cells that the end of a lost battle reveals as `mark`. */
function hidden(mark: string, seed: number, options: unknown = {}) {
  const session = begin(fury, seed, options);
  while (!session.outcome) session.answer("Z9");
  return (session.view() as FuryView).board.flatMap((row, r) =>
    [...row].flatMap((cell, c) => cell === mark ? ["ABCDEFGHIJ"[r] + (c + 1)] : [])
  );
}

/** Types each line once its screen shows. */
async function walk(term: Terminal, ...steps: [string | RegExp, string][]) {
  for (const [screen, line] of steps) await term.answer(screen, line);
}

/** Passes the intro, and skips the loading screen with a key. */
async function enter(term: Terminal) {
  await term.answer("Ready to play?", "y");
  await term.see(/Warm|MAIN MENU|Password/);
  await term.type(KEYS.left);
}

terminalTest("a player registers, wins a ranked battle, and logs out", async (box) => {
  await using term = new Terminal(box, ["fury"]);
  await term.see("Ready to play?");
  assert.deepEqual(["██", "Dawn", ">"].map((text) => term.colourOf(text)), [
    "green",
    "yellow",
    "cyan",
  ]);
  await enter(term);
  await term.answer("MAIN MENU", "7");
  await term.see(/MAIN MENU[^]*not "7"/);
  assert.deepEqual(["MAIN", "1.", "Answer"].map((text) => term.colourOf(text)), [
    "magenta",
    "cyan",
    "red",
  ]);
  await walk(
    term,
    ["MAIN MENU", "3"],
    ["Name >", "José"],
    ["City >", "São Paulo"],
    ["Set a password?", "n"],
    ["You start with 100 points", "3"],
    ["RULES OF ENGAGEMENT", ""],
    ["José of São Paulo", "1"],
    [/Hard +10 x 10 +5 tanks +30 turns +points x1\.3/, "3"],
  );
  await term.see("row A-J, column 1-10");
  const { seed } = await until(() => box.sql("SELECT seed FROM sessions")[0], "the session");
  await term.type(typed(hidden("T", Number(seed), { level: "hard" })));
  assert.match(await term.see("Play again?"), /F U R Y[^]*Victory.*130.*\n.*now 230, .* rank 1/);
  await walk(
    term,
    ["Play again?", "n"],
    ["José of São Paulo", "2"],
    [/Rank +Name +City +Score\n +1 +José +São Paulo +230 +<- you/, ""],
    ["4. Logout", "4"],
    ["Log out?", "n"],
    ["4. Logout", "4"],
    ["Log out?", "y"],
    [/MAIN MENU[^]*Logged out/, "5"],
  );
  assert.match(await term.ends(), /reprise replay \w+\n.*shut down/);
  assert.deepEqual(box.sql("SELECT origin, ending, score, unranked FROM sessions"), [
    { origin: "live", ending: "won", score: 130, unranked: null },
  ]);
  await box.ok(["verify", "--all"]);
});

terminalTest("a password is never shown or stored, and guards --player too", async (box) => {
  const password = "pässword 1";
  {
    await using term = new Terminal(box, ["fury"]);
    await enter(term);
    await term.answer("MAIN MENU", "3\rAda\rLondon\ry");
    await walk(term, ["Password (", password], ["The same again", "other"]);
    await walk(term, ["did not match", password], ["The same again", password]);
    await term.answer("Welcome, Ada", "4\ry\r2\rada\rLONDON");
    await walk(term, ["has a password", "wrong"], ["Wrong password", "2\rada\rLONDON"]);
    await term.answer("has a password", password);
    await term.see("Welcome back, Ada. You have 100 points and rank 1.");
    await term.type(KEYS.ctrlD);
    await term.ends();
    assert.doesNotMatch(term.output, /pässword|wrong/);
  }
  const [row] = box.sql("SELECT password FROM players");
  assert.match(String(row.password), /^scrypt\$32768\$8\$3\$\w{32}\$\w{64}$/);
  assert.ok(!box.read("reprise.db").includes(password));

  const args = ["fury", "--level", "easy", "--player", "Ada"];
  await using refused = new Terminal(box, args);
  await refused.answer("has a password", "wrong");
  assert.match(await refused.ends(2), /not Ada's password/);
  await using admitted = new Terminal(box, args);
  await admitted.answer("has a password", password);
  await admitted.answer("Your shot", WASTED.join("\r"));
  assert.match(await admitted.ends(), /Your total is now 100/);
  assert.deepEqual(box.sql("SELECT city, unranked FROM sessions"), [
    { city: "London", unranked: null },
  ]);
});

terminalTest("each kind of shot has its colour, and the end reveals the tanks", async (box) => {
  const [tank] = hidden("T", 5, { nuke: true }), [nuke] = hidden("N", 5, { nuke: true });
  const [empty] = hidden("~", 5, { nuke: true });
  await using term = new Terminal(box, ["fury", "--set", "nuke=true", "--level=easy", "--seed=5"]);
  await term.see("out there somewhere");
  assert.equal(term.colourOf("15"), "green");
  const shots = [
    [tank, "Hit!", "green"],
    [empty, "Miss.", "red"],
    [tank, "Already shot", "cyan"],
    ["A0", "Off the grid", "yellow"],
    [nuke, "The nuke!", "magenta"],
  ];
  for (const [shot, message, colour] of shots) {
    await term.type(`${shot}\r`);
    await term.see(message);
    assert.equal(term.colourOf(message), colour);
  }
  for (const [shots, left, colour] of [[3, "7 of 15", "yellow"], [6, "1 of 15", "red"]] as const) {
    await term.type("Z9\r".repeat(shots));
    await term.see(`Turns left  ${left}`);
    assert.equal(term.colourOf(left), colour);
  }
  assert.doesNotMatch(term.text, / T /);
  await term.type("Z\r");
  await term.answer("which column (1-5)", "9");
  assert.match(await term.ends(), /Out of turns[^]*does not count: played from a chosen seed/);
  assert.equal(term.colourOf("T  "), "yellow");
});

terminalTest("NO_COLOR leaves the menus and the battle without colour", async (box) => {
  await using term = new Terminal(box, ["fury"], { env: { NO_COLOR: "1" } });
  await enter(term);
  await term.answer("MAIN MENU", "1\rn\r2\rB4");
  await term.see("B4: ");
  await term.type(KEYS.ctrlC);
  assert.match(await term.ends(), /Continue it: reprise fury --continue/);
  assert.doesNotMatch(term.output, /\x1b\[[\d;]+m/);
});

Deno.test("a pipe plays as a guest, again and again, one session a battle", async () => {
  using box = new Sandbox();
  const stdin = typed(
    "y",
    "1",
    "y",
    "1",
    WASTED,
    "y",
    "medium",
    WASTED,
    WASTED.slice(10),
    "n",
    "5",
  );
  const { stdout } = await box.ok(["fury"], { stdin });
  assert.match(stdout, /RULES OF ENGAGEMENT[^]*Register, and your battles will[^]*shut down/);
  assert.doesNotMatch(stdout, /Warming|\x1b/);
  assert.deepEqual(box.sql("SELECT options ->> 'level' level, steps, unranked FROM sessions"), [
    { level: "easy", steps: 15, unranked: "guest" },
    { level: "medium", steps: 20, unranked: "guest" },
  ]);
});

Deno.test("a name is taken in any case or Unicode form, and logs in by any", async () => {
  using box = new Sandbox();
  const other = ["JOSÉ".normalize("NFD"), " são  paulo "];
  const stdin = typed(
    ["y", ...REGISTER, "4", "y"],
    ["3", ...other],
    ["2", "O'Neil", "New York"],
    ["3", "x".repeat(61), "李", ""],
    ["2", ...other],
  ).replaceAll("\n", "\r\n");
  const { stdout } = await box.ok(["fury"], { stdin });
  assert.match(
    stdout,
    /already registered[^]*New York is not registered[^]*1 to 60 characters[^]*Cancelled[^]*Welcome back, José\./,
  );
  assert.deepEqual(box.sql("SELECT name, city FROM players"), [
    { name: "José", city: "São Paulo" },
  ]);
});

Deno.test("a pipe's battle is ranked, unless its seed or options were chosen", async () => {
  using box = new Sandbox();
  await box.ok(["fury"], { stdin: typed("y", REGISTER, "1", "1", WASTED) });
  const stdin = typed("y", "1", "1", hidden("T", 5), WASTED);
  const { stdout } = await box.ok(["fury", "--player", "josé", "--seed", 5], { stdin });
  assert.match(stdout, /Victory[^]*does not count: played from a chosen seed/);
  await box.ok(["fury", "--player", "José, São Paulo", "--set", "nuke=on"], { stdin });
  assert.deepEqual(box.sql("SELECT city, unranked FROM sessions"), [
    { city: "São Paulo", unranked: null },
    { city: "São Paulo", unranked: "seed" },
    { city: "São Paulo", unranked: "options" },
  ]);
});

Deno.test("the menus list the top ten, and the player's own row below them", async () => {
  using box = new Sandbox();
  const players = Array.from({ length: 12 }, (_, i) => ["3", `P${10 + i}`, "Rome", "n", "4", "y"]);
  const stdin = typed("y", ...players, "2", "P21", "Rome", "2");
  const { stdout } = await box.ok(["fury"], { stdin });
  assert.match(stdout, /\n +10 +P19 +Rome +100\n \.\.\.\n +12 +P21 +Rome +100 +<- you\n/);
});

Deno.test("the end of the input leaves cleanly from any screen", async () => {
  using box = new Sandbox();
  const cuts = [[], ["no"], ["y"], ["y", "3", "Ada"], ["y", "1", "n", "1", "oops", "A1", "B"]];
  for (const answers of cuts) {
    const { stdout } = await box.ok(["fury"], { stdin: answers.join("\n") });
    assert.match(stdout, /shut down\. To start again: reprise fury\n$/);
  }
  assert.deepEqual(box.sql("SELECT steps, ending FROM sessions"), [{ steps: 2, ending: null }]);
  assert.deepEqual(box.sql("SELECT * FROM players"), []);
  await box.ok(["verify", "last"]);
});

Deno.test("with --json, the menus keep standard output for the results", async () => {
  using box = new Sandbox();
  const { ending, steps } = await box.json(["fury"], { stdin: typed("y", "1", "n", "1", WASTED) });
  assert.deepEqual([ending, steps], ["out_of_turns", 15]);
});

Deno.test("a script piped into the menus is refused, so its @expect cannot pass unread", async () => {
  using box = new Sandbox();
  await box.fails(2, /add --script -/, ["fury"], { stdin: "# mine\n@expect score 999\nA1\n" });
});

Deno.test("scores takes a player's name as the login does", async () => {
  using box = new Sandbox();
  await box.ok(["fury"], { stdin: "y\n3\nAnn\nParis\nn\n" });
  assert.equal((await box.json(["scores", "fury", "--player", "ann,paris"])).length, 1);
});
