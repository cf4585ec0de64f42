import assert from "node:assert/strict";
import { ROOT, type Sandbox, until } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const { up, down, left, right, enter } = KEYS;

const inputs = (box: Sandbox) =>
  box.sql("SELECT input FROM inputs ORDER BY step").map(({ input }) => input);

async function quit(term: Terminal) {
  await term.type(KEYS.ctrlC);
  await term.ends();
}

terminalTest(
  "FURY is aimed by arrows, clicks or typing, and never by a bare Enter",
  async (box) => {
    await using term = new Terminal(box, ["fury", "--level", "hard"], { env: { NO_COLOR: "1" } });
    await term.answer("aim with the arrows", "");
    await term.answer("A shot is one row letter", down + down + right);
    await term.see(/B │ {2}~ \([X!]\)/);
    await term.type(enter + right);
    await term.see(/B │ {2}~ {2}[X!] \[~\][^]*Enter: B3/);
    // Typing lowers the aim, and the arrows then move the cursor.
    await term.type(`x${KEYS.backspace}${enter}5${left}e${enter}`);
    await term.see("E5: ");
    await term.click("D │  ~  ~");
    await term.answer("D2: ", up + up);
    await term.see("A2: ");
    // In a short window the frame's top is cut off, and a click must allow for that.
    await term.resize(80, 14);
    await term.see("too small");
    await term.click("J │  ~");
    await term.see("J1: ");
    await quit(term);
    assert.deepEqual(inputs(box), ["B2", "E5", "D2", "A2", "J1"]);
  },
);

terminalTest("the mouse is given back while suspended, and at a signal", async (box) => {
  await using term = new Terminal(box, ["fury", "--level", "easy"]);
  await until(() => term.reportsClicks, "the mouse");
  await term.type(KEYS.ctrlZ);
  await until(() => term.output.includes("\x1b[?1049l"), "the main screen");
  assert.match(term.output, /\[\?1000l.\[\?1006l[^h]*h[^h]*h.\[\?1049l/);
  await term.signal("SIGCONT");
  await term.click("A │  ~");
  await term.see("A1: ");
  await term.signal("SIGTERM");
  await term.ends(143);
});

terminalTest("a duel asks which way a tank lies, and keeps each seat's aim secret", async (box) => {
  // On this seed seat 0 shoots first, so the keyboard goes back to it.
  const duel = ["duel", "--level", "easy", "--seed", 1, "--seat", "1=human"];
  await using term = new Terminal(box, duel);
  await term.click("B │  ~");
  await term.see("[ B1 across ]  B1 down");
  await term.type(KEYS.escape);
  await term.answer("Enter: B1", "");
  await term.answer("Which one?", down);
  await term.see("Where does tank 2 go");
  await term.click("A │  ~  ~  ~");
  await term.click("A3 across");
  await term.see("Pass the keyboard");
  assert.ok(!term.reportsClicks);
  await term.type(enter);
  assert.doesNotMatch(await term.see("Where does tank 1 go"), /[([]~/);
  await term.click("Place at random");
  await term.see("Pass the keyboard");
  await quit(term);
  assert.deepEqual(inputs(box), ["B1 down", "A3 across", "random"]);
});

terminalTest("a choice's key answers at once, and a barred one says why not", async (box) => {
  box.write(
    "maze.js",
    `import { fromGenerator } from "${ROOT}mod.ts";
    const ask = {
      id: "go", prompt: "Which way?", kind: "choice", choices: ["north", "west"],
      keys: { up: "north", a: "west", down: "south" }, barred: { south: "A wall." },
    };
    function* play() {
      while ((yield ask) !== "west");
      yield { ...ask, prompt: "Or rest?", choices: ["north", "rest"] };
      return { ending: "out", score: 1 };
    }
    export default {
      id: "maze", rules: 1, options: () => ({}), render: () => ["Maze"],
      start: () => fromGenerator(play(), { view: () => ({}), checkpoint: () => ({}) }),
    };`,
  );
  await using term = new Terminal(box, ["play", "maze.js"]);
  await term.see("Which way?");
  await term.type(`x${enter}${up}${down}`);
  await term.see("Which way?\nA wall.");
  await term.type("A");
  await term.answer("Or rest? >", "rest");
  await until(() => inputs(box).length === 3, "the last answer");
  assert.deepEqual(inputs(box), ["north", "west", "rest"]);
  assert.equal((await box.json(["play", "maze.js"], { stdin: "north\nwest\nrest\n" })).score, 1);
});

terminalTest(
  "Oregon skips $1 to $1, loses nothing of a paste, and unfolds a death",
  async (box) => {
    await using term = new Terminal(box, ["oregon", "--seed", 1]);
    await term.answer("No refunds", "no\r3\r300\r397");
    await term.see(/There is only one answer here: 1[^]*Any key: go on/);
    await term.type(`2\r${"3\r".repeat(19)}`);
    await term.see(/Mile 1[5-7]\d\d[^]*Any key: go on/);
    assert.doesNotMatch(term.text, /†|CHAMBER OF COMMERCE/);
    await term.type(" ");
    await term.see(/†[^]*CHAMBER OF COMMERCE/);
    await until(() => inputs(box).length === 27, "the last answer");
    assert.deepEqual(inputs(box).slice(3, 9), ["397", "1", "1", "1", "2", "3"]);
  },
);

terminalTest("a game that is left before its first move is not kept", async (box) => {
  await box.ok(["fury"], { stdin: "y\n1\nn\n1\nA1\n" });
  const starts = [["flappy", "", "Ready?"], ["resume last", "", "Your shot"]];
  for (const [command, keys, screen] of [...starts, ["fury", "y\r1\rn\r1\r", "Your shot"]]) {
    await using term = new Terminal(box, command.split(" "));
    await term.type(keys);
    await term.see(screen);
    await until(() => box.sql("SELECT * FROM sessions").length === 2, "the first save");
    await term.type(KEYS.ctrlC);
    assert.doesNotMatch(await term.ends(), /Replay/);
    assert.deepEqual(box.sql("SELECT steps FROM sessions"), [{ steps: 1 }]);
  }
});

terminalTest("an undo replaces the stored branch, which verifies after a kill", async (box) => {
  await box.ok(["flappy", "--bot", "best", "--seed", 2, "--max-steps", 150]);
  await using term = new Terminal(box, ["resume", "last", "--at", 100]);
  const stored = (steps: number) =>
    until(() => {
      const rows = box.sql("SELECT id, steps FROM sessions WHERE parent IS NOT NULL");
      return rows.length === 1 && rows[0].steps === steps && rows[0].id;
    }, `one branch of ${steps} steps`);
  await term.see("Your turn in");
  await term.type(".. .");
  await term.see("Step 103");
  const first = await stored(103);
  await term.type(",,,.. .");
  assert.notEqual(await stored(104), first);
  await term.signal("SIGKILL");
  await box.ok(["verify", "--all"]);
  assert.deepEqual(box.sql("SELECT step FROM inputs WHERE step > 100 AND session > 1"), [
    { step: 103 },
  ]);
});

terminalTest("only a paste answers a question that has not been shown", async (box) => {
  box.write(
    "wait.js",
    `import { fromGenerator } from "${ROOT}mod.ts";
    function* play() {
      for (let round = 1;; round++) {
        yield { id: "say", prompt: "Word " + round, kind: "text", candidates: ["a"] };
        yield { id: "only", prompt: "", kind: "number", min: 0, max: 0 };
      }
    }
    export default {
      id: "wait", rules: 1, options: () => ({}),
      start() {
        let steps = 0;
        return fromGenerator(play(), { view: () => steps++, checkpoint: () => ({}) });
      },
      // New words take long to read, so only a key ends the pause.
      render: (n) => [Array.from({ length: 900 }, (_, i) => n + "x" + i).join(" ")],
    };`,
  );
  await using term = new Terminal(box, ["play", "wait.js"]);
  await term.answer("Word 1", "one");
  await term.see("only one answer");
  await term.type("t");
  await term.see(/Word 2 >$/m);
  await term.answer("Word 2", "two");
  await term.see("only one answer");
  await term.type("\x1b[200~x\x1b[201~");
  await term.answer("Word 3 > x", "");
  await until(() => inputs(box).length === 5, "the pasted answer");
  assert.deepEqual(inputs(box), ["one", "0", "two", "0", "x"]);
});
