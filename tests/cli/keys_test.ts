import assert from "node:assert/strict";
import { KeyReader } from "../../cli/terminal/keys.ts";
import { askLine } from "../../cli/terminal/prompt.ts";
import { AnswerGate } from "../../replays/play/answer-gate.ts";
import { EventQueue } from "../../replays/play/events.ts";
import { within } from "../deadline.ts";
import { sample } from "../recordings.ts";
import { FakeDisplay } from "../replays/display.ts";
import { idle, KEYS, Terminal, terminalTest } from "../terminal.ts";

/** What xterm, rxvt and the Linux console send in their various modes, and the keys meant. */
const SENT = {
  "\x1b[A\x1bOB\x1b[1;2C\x1b[1;5D": "up down right ctrl-left",
  "\x1b[H\x1bOH\x1b[1~\x1b[7~\x1b[F\x1bOF\x1b[4~\x1b[8~": "home home home home end end end end",
  "\x1b[3~\x1b[5~\x1b[6;2~": "delete pageup pagedown",
  "\x1bOp\x1bOy\x1bOk\x1bOm\x1bOn\x1bOX\x1bO \x1bOM": "0 9 + - . = space enter",
  "\x7f\b\t\x03": "backspace backspace tab ctrl-c",
  "\ra\nb\r\nc\r\0d\r\r": "enter a enter b enter c enter d enter enter",
  "\x1b[27;2;13~\x1b[27;5;99~\x1b[99;5u": "enter ctrl-c ctrl-c",
  "\x1b[200~Bй😀\x1b[201~": "b й 😀",
  "\x1b[I\x1b[O\x1b[M #!\x1b[<2;12;5M\x1b[<64;12;5M\x1b[32;1;1M\x1b[?1;2c\x1b[3;9Rx": "x",
  "\x1b[<0;120;5M\x1b[<0;120;5m": "click",
  "\x1bOP\x1b[15;2~\x1b[[A\x1b[2$\x1b[E\x1b[Zx": "x",
  "\x1b\x03\x1b[1;\x03": "escape ctrl-c ctrl-c",
};

function keysOf(...reads: Uint8Array[]) {
  const names: string[] = [];
  using reader = new KeyReader(({ name, ctrl, meta }) =>
    names.push(`${ctrl ? "ctrl-" : ""}${meta ? "alt-" : ""}${name}`)
  );
  for (const bytes of reads) reader.read(bytes);
  return names.join(" ");
}

const encode = (text: string) => new TextEncoder().encode(text);

Deno.test("a key is the same in every mode, whole or a byte at a time", () => {
  for (const [sent, keys] of Object.entries(SENT)) {
    assert.equal(keysOf(encode(sent)), keys);
    assert.equal(keysOf(...[...encode(sent)].map((byte) => Uint8Array.of(byte))), keys);
  }
  assert.equal(keysOf(encode("\x1bb\x1b\x7f")), "alt-b alt-backspace");
  assert.equal(keysOf(encode("\x1b"), encode("b")), "escape b");
});

terminalTest("the player takes a slow arrow for one key, and Escape alone quits", async (box) => {
  await using term = new Terminal(box, ["replay", sample("oregon"), "--from", 9, "--speed", 0.01]);
  await term.see("step  9/");
  await term.trickle(KEYS.left);
  await term.see(/Paused .*step {2}8\//);
  await term.type("\x1bOC".repeat(30) + "й");
  await term.see(/step 38\/.*\n"й" is not a Latin letter.*Esc quit/);
  await term.type(KEYS.escape);
  await term.ends();
});

terminalTest("a prompt takes slow, keypad and pasted keys, and no report", async (box) => {
  await using term = new Terminal(box, ["fury", "--level", "hard"]);
  await term.answer("Your shot", "В4");
  await term.see(/not "В4"\. "В" is not\sa\sLatin\sletter/);
  await term.type("4");
  await term.trickle(KEYS.left);
  await term.type("b\x1b[I\x1b[<0;3;4M\x1bOM");
  await term.type("cx\b\x1bOu\r\n\x1b[200~d6\re7\n\x1b[201~");
  await term.see("E7: ");
  await term.type(KEYS.ctrlC);
  await term.ends();
  assert.deepEqual(
    box.sql("SELECT input FROM inputs ORDER BY step").map(({ input }) => input),
    ["B4", "C5", "D6", "E7"],
  );
});

terminalTest("a slow arrow in FURY's menu types nothing", async (box) => {
  await using term = new Terminal(box, ["fury"]);
  await term.see(/ >$/m);
  await term.trickle(KEYS.down);
  await term.type("zz");
  await term.see(/ > zz$/m);
});

terminalTest("a slow arrow and the key behind it each get a tick", async (box) => {
  box.write(
    "steer.js",
    `import { fromGenerator } from "reprise";
    const keys = { up: "up", left: "left" };
    function* play() {
      const ask = { id: "go", prompt: "Steer", kind: "tick", micros: 200000, keys, idle: "on" };
      while ((yield ask) !== "left");
      return { ending: "turned", score: 1 };
    }
    export default {
      id: "steer", rules: 1, options: () => ({}), render: () => ["Road"],
      start: () => fromGenerator(play(), { view: () => ({}), checkpoint: () => ({}) }),
    };`,
  );
  await using term = new Terminal(box, ["play", "steer.js"]);
  await term.see("Ready?");
  await term.trickle("\x1b[");
  await term.type(`A${KEYS.left}`);
  await term.seeInFlight(/w: watch/);
  const [up, left] = box.sql("SELECT step, input FROM inputs ORDER BY step");
  assert.deepEqual([up.input, left], ["up", { step: Number(up.step) + 1, input: "left" }]);
});

terminalTest("Space, held through Oregon's signal, fires only when pressed anew", async (box) => {
  await using term = new Terminal(box, ["oregon", "--seed", 1]);
  await term.answer("No refunds", "no\r3\r250\r200\r50\r50\r50\rhunt");
  await term.see("Wait for the signal");
  for (let after = 0; after < 5; after += Number(!term.text.includes("Wait for the signal"))) {
    await term.type(" ");
    await idle(30);
  }
  await idle(400);
  await term.type(" ");
  const [, ms] = /Reaction time: (\d+) ms/.exec(await term.see("How will you eat?"))!;
  assert.ok(Number(ms) > 400, ms);
});

Deno.test("a prompt drops keys pressed ahead, the rest of their phrase and a second press", async () => {
  using clock = new FakeDisplay([]);
  const events = new EventQueue(new AbortController().signal);
  const screen = {
    events,
    gate: new AnswerGate(1),
    columns: 80,
    rows: 24,
    reportClicks() {},
    show() {},
  };
  using reader = new KeyReader((key) => events.emit({ name: key.name, key }));
  const type = (reads: Iterable<string>) => [...reads].forEach((text) => reader.read(encode(text)));
  function ask(ahead: Iterable<string>, after: Iterable<string>, page = {}) {
    type(ahead);
    clock.now += 50;
    const answer = askLine(screen, { frame: [], prompt: "Say", ...page });
    type(after);
    return within(answer, "an answer");
  }
  assert.equal(await ask("220\r", "a\r"), "a");
  assert.equal(await ask("", "\rb\r"), "b");
  assert.equal(await ask("6", "0\r70\r"), "70");
  assert.equal(await ask(["c\rd\r"], ""), "c");
  assert.equal(await ask("", ""), "d");
  const keys = { w: "north", s: "south" };
  assert.equal(await ask("w", "s", { keys }), "south");
  assert.equal(await ask("w", "", { keys }), "north");
});
