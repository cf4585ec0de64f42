import assert from "node:assert/strict";
import { windowsWord } from "../../cli/process/command-line.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { played, recordingOf, sample } from "../recordings.ts";
import { REPRISE } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const DUMB = { env: { TERM: "dumb" } };

terminalTest("on a dumb terminal, a game of prompts is played line by line", async (box) => {
  await using term = new Terminal(box, ["fury", "--level", "hard"], DUMB);
  await term.answer(/Your shot.* >$/, `b77${KEYS.backspace.repeat(2)}4`);
  await term.answer(/B4: [^]* >$/, "?");
  await term.see(/such as B4, not "\?"\.\n.* >$/);
  await term.type(KEYS.ctrlD);
  assert.match(await term.ends(), /Unfinished after 1 step/);
  assert.doesNotMatch(term.output, /\x1b/);
});

terminalTest("on a dumb terminal, a password is hidden and can be corrected", async (box) => {
  await using term = new Terminal(box, ["fury"], DUMB);
  await term.answer("Ready to play?", "y");
  await term.answer("MAIN MENU", "3\rAda\rLondon\ry");
  await term.answer(/Password \(.* >$/, `secret words😀${KEYS.backspace}`);
  await term.answer(/The same again.* >$/, "secret words");
  await term.see("Welcome, Ada");
  await term.type(KEYS.ctrlC);
  await term.ends(130);
  assert.doesNotMatch(term.output, /secret|\x1b/);
});

terminalTest("on a dumb terminal, moving pictures say what they need", async (box) => {
  await using flight = new Terminal(box, ["flappy"], DUMB);
  await using replay = new Terminal(box, ["replay", sample("fury")], DUMB);
  await flight.ends(2);
  await replay.ends();
  for (const { output } of [flight, replay]) {
    assert.match(output, /needs a terminal that can redraw, and TERM is dumb/);
    assert.doesNotMatch(output, /\x1b/);
  }
  assert.match(replay.text, /Victory\. Score: /);
});

terminalTest("where the locale is not UTF-8, all is drawn in ASCII", async (box) => {
  const env = { LC_ALL: "C" };
  await using trip = new Terminal(box, ["replay", sample("oregon"), "--from", 20], { env });
  await using menu = new Terminal(box, ["fury"], { env });
  await trip.see(/^\+- THE OREGON TRAIL[^]*=@\.[^]*#\.+ step/i);
  await menu.see(/ >$/m);
  await trip.type("q");
  await trip.ends();
  for (const { output } of [trip, menu]) assert.doesNotMatch(output, /[^\0-\x7f]/);
});

terminalTest("under NO_COLOR, only the user's own skins are coloured", async (box) => {
  const options = { roll_skin: "\x1b[42m \x1b[0m" };
  box.write("green.jsonl", recordingOf(played(flappy, 1, { options }, 10)));
  await using term = new Terminal(box, ["replay", "green.jsonl", "--from", 10], {
    env: { NO_COLOR: "1" },
    columns: 75,
  });
  const green = () =>
    term.lines.some((_, row) =>
      Array.from({ length: 75 }, (_, i) => term.cell(row, i).getBgColor()).includes(2)
    );
  await term.see("step 10/10");
  assert.ok(green(), "in the player");
  assert.equal(term.colourOf("█"), "default");
  await term.type("q");
  await term.ends();
  assert.ok(green(), "in the cropped frame at the end");
});

terminalTest("as on Windows, a new size is noticed with no signal", async (box) => {
  // reprise's own files ask `Deno.build` for the system.
  box.write(
    "windows.js",
    `import "node:process";
    Object.defineProperty(Deno, "build", { value: { ...Deno.build, os: "windows" } });
    const listen = Deno.addSignalListener;
    Deno.addSignalListener = (signal, listener) => {
      if (["SIGINT", "SIGHUP", "SIGTERM"].includes(signal)) listen(signal, listener);
      else if (!["SIGBREAK", "SIGWINCH"].includes(signal)) throw new TypeError("no " + signal);
    };`,
  );
  const program = REPRISE.toSpliced(2, 0, "--preload", box.path("windows.js"));
  await using term = new Terminal(box, ["flappy", "--db", "my games.db"], { program, rows: 10 });
  await term.see("the window is too small");
  await term.resize(80, 24);
  await term.see("Ready?");
  await term.type(" ");
  await term.seeInFlight(/UTC {2}(?!0\.0s)/);
  await term.type(KEYS.ctrlZ + KEYS.ctrlC);
  assert.match(await term.ends(), /--db "my games.db"/);
});

Deno.test("a printed command is quoted for Windows's shells", () => {
  const words = {
    "bots\\mine.py": "bots\\mine.py",
    "C:\\Ann's games\\a.db": `"C:\\Ann's games\\a.db"`,
    "a,b": '"a,b"',
    "my games\\": '"my games\\\\"',
    "Ann's $5": "'Ann''s $5'",
  };
  for (const [word, quoted] of Object.entries(words)) assert.equal(windowsWord(word), quoted);
});
