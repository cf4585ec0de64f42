import assert from "node:assert/strict";
import { ROOT, type Sandbox, until } from "../sandbox.ts";
import { idle, KEYS, Terminal, terminalTest } from "../terminal.ts";
import { together } from "../together.ts";

const BATTLE = ["fury", "--level", "hard"];
const OUTFIT = ["no", "3", "250", "200", "50", "50", "50"];

const inputs = (box: Sandbox) =>
  box.sql("SELECT input FROM inputs ORDER BY step").map(({ input }) => input);

async function quit(term: Terminal) {
  await term.type(KEYS.ctrlC);
  await term.ends();
}

terminalTest("a line can be edited before Enter", async (box) => {
  await using term = new Terminal(box, BATTLE);
  await term.answer("Your shot", `b77${KEYS.backspace.repeat(2)}4`);
  await term.answer("B4: ", `5${KEYS.left}c${KEYS.up}`);
  await term.answer("C5: ", `nonsense\x15x1${KEYS.home}${KEYS.ctrlD}d${KEYS.end}0`);
  await term.see("D10: ");
  await quit(term);
  assert.deepEqual(inputs(box), ["B4", "C5", "D10"]);
});

terminalTest("the cursor follows wide characters, and backspace takes a whole one", async (box) => {
  await using term = new Terminal(box, BATTLE);
  await term.see("Your shot");
  const start = (await until(() => term.cursor, "the cursor"))!.column;
  await term.type("é李😀");
  await until(() => term.cursor?.column === start + 5, "the cursor after five cells");
  await term.type(KEYS.backspace + KEYS.enter);
  await term.see('not "é李"');
  await term.type("Ｂ４\r");
  await term.see("B4: ");
  await quit(term);
  assert.deepEqual(inputs(box), ["B4"]);
});

terminalTest("a paste gives an answer a line, whatever ends its lines", async (box) => {
  await using term = new Terminal(box, BATTLE);
  await term.see("Your shot");
  await term.type(`a1\r\na\t2\n${"x".repeat(3000)}\ra3\r`);
  await term.see("A3: ");
  await quit(term);
  assert.deepEqual(inputs(box), ["A1", "A2", "A3"]);
});

terminalTest("a long answer scrolls, and a resize keeps it", async (box) => {
  await using term = new Terminal(box, BATTLE);
  await term.see("Your shot");
  await term.type(`${"x".repeat(100)}end`);
  await term.see(/> x+end$/m);
  await term.resize(40, 8);
  await term.see(/column 1-10\)\?\n > x+end\nThe window is too small/);
});

terminalTest("Ctrl-C and Ctrl-D leave a valid unfinished session", async () => {
  const cases = [[BATTLE, "B4", KEYS.ctrlD], [["oregon"], "no", KEYS.ctrlC]] as const;
  await together(cases, async (box, [args, answer, key]) => {
    await using term = new Terminal(box, [...args]);
    await term.answer(/ >$/m, answer);
    await term.type(key);
    assert.match(
      await term.ends(),
      /Unfinished after 1 step.*\nContinue it: reprise \w+ --continue/,
    );
    assert.deepEqual(box.sql("SELECT steps, ending FROM sessions"), [{ steps: 1, ending: null }]);
    await box.ok(["verify", "last"]);
  });
});

terminalTest("Oregon understands $250, stray spaces and YES; a refusal is no step", async (box) => {
  await using term = new Terminal(box, ["oregon"]);
  await term.answer("No refunds", "YES");
  await term.see("How good a shot");
  assert.match(term.text, /^THE OREGON TRAIL[^]*5 {2}Hopeless/);
  await term.type("average\r199\r");
  await term.answer("from 200 to 300", "$250");
  await term.answer("You have $450", " 250 ");
  await term.see("You have $200");
  await quit(term);
  assert.deepEqual(inputs(box), ["yes", "3", "250", "250"]);
});

terminalTest("a shot is timed from the signal, and earlier keys do not count", async (box) => {
  await using term = new Terminal(box, ["oregon", "--seed", 1]);
  await term.answer("No refunds", [...OUTFIT, "hunt", " \r "].join("\r"));
  await term.see("Wait for the signal");
  const waiting = performance.now();
  await term.see("NOW!");
  await term.type("x");
  await idle(300);
  assert.match(term.text, /NOW!/);
  // A finger that bounces must not answer the next question.
  await term.type(" \r");
  const [, shown] = /Reaction time: (\d+) ms/.exec(await term.see("How will you eat?"))!;
  assert.ok(Number(shown) >= 299 && Number(shown) < performance.now() - waiting);
  await quit(term);
  assert.deepEqual(box.sql("SELECT input, ms FROM inputs WHERE step = 9"), [
    { input: shown, ms: Number(shown) },
  ]);
  await box.ok(["verify", "last"]);
});

terminalTest("a reaction with no key in time is one more than the limit", async (box) => {
  box.write(
    "duel.js",
    `import { fromGenerator } from "${ROOT}mod.ts";
    function* play() {
      const ms = yield { id: "draw", prompt: "Steady", kind: "reaction", limitMs: 50 };
      return { ending: "shot", score: Number(ms) };
    }
    export default {
      id: "duel", rules: 1, options: () => ({}), render: () => ["High noon"],
      start: () => fromGenerator(play(), { view: () => ({}), checkpoint: () => ({}) }),
    };`,
  );
  await using term = new Terminal(box, ["play", "duel.js"]);
  assert.match(await term.ends(), /Score: 51 [^]*reprise replay \w+ --game duel.js/);
});

terminalTest("an Oregon trip survives closing the terminal", async (box) => {
  await using first = new Terminal(box, ["oregon"]);
  await first.answer("No refunds", OUTFIT.join("\r"));
  const left = await first.see(/What will you do\? >\nCtrl-C: quit/);
  assert.equal(await first.hangUp(), 129);
  await using second = new Terminal(box, ["resume", "last"]);
  await second.see(left);
  await second.answer("What will you do?", "travel");
  await second.see("How will you eat?");
  await quit(second);
  assert.deepEqual(box.sql("SELECT steps, parent_step FROM sessions"), [
    { steps: 7, parent_step: null },
    { steps: 8, parent_step: 7 },
  ]);
});
