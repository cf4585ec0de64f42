import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import xterm from "@xterm/headless";
import { exportedPage } from "../../cli/web/pages/exported.tsx";
import { GAMES } from "../../games/catalog.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { writeCast } from "../../replays/formats/cast.ts";
import { safeLine } from "../../replays/screen/escape.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { Database } from "../../replays/store/db/database.ts";
import { played, recordingOf, sample } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { Terminal, terminalTest } from "../terminal.ts";

Deno.test("replay, verify, diff, resume and export take a recording, with no database", async () => {
  using box = new Sandbox();
  const file = sample("oregon");
  const { ending, steps } = await box.json(["replay", file]);
  assert.equal(ending, "arrived");
  assert.equal((await box.json(["verify", file])).verified, 1);
  assert.equal((await box.json(["diff", file, file])).step, null);
  assert.equal((await box.ok(["export", file])).stdout, Deno.readTextFileSync(file));
  const resume = ["resume", file, "--at", steps - 1, "--bot", "best"];
  assert.equal((await box.json([...resume, "--no-record"])).ending, "arrived");
  assert.ok(!existsSync(box.db));
  await box.ok(resume);
  assert.deepEqual(box.sql("SELECT parent_step FROM sessions"), [{ parent_step: steps - 1 }]);
});

Deno.test("an exported script reproduces its session, whatever the settings file says", async () => {
  using box = new Sandbox();
  box.write(".1-o-flappy", "speed_h = 9");
  await box.ok(["export", sample("flappy"), "--output", "run.txt"]);
  assert.equal((await box.ok(["flappy", "--script", "run.txt"])).stderr, "");
  const { step, setup } = await box.json(["diff", sample("flappy"), "last"]);
  assert.deepEqual([step, setup], [null, []]);
});

Deno.test("a session that fails can be exported as a recording, but not as a page", async () => {
  using box = new Sandbox();
  const file = box.write("bad.jsonl", recordingOf({ ...played(fury, 1), score: 999 }));
  assert.equal((await box.ok(["export", file])).stdout, box.read(file));
  box.write("page.html", "the old page");
  await box.fails(1, /bad.jsonl: it does not verify/, ["export", file, "-o", "page.html"]);
  assert.equal(box.read("page.html"), "the old page");
});

Deno.test("a cast is asciicast v2, and ends on the session's last frame", async () => {
  for (const game of GAMES) {
    const log = played(game, 3);
    const [header, ...events] = [...writeCast(game, log)].map((line) => JSON.parse(line));
    assert.deepEqual([header.version, header.width, header.height], [2, 80, 24]);
    const times = events.map(([time]) => time);
    assert.deepEqual(times, times.toSorted((a, b) => a - b));
    // Each tick takes 50 ms, and the last frame stays for two seconds.
    if (game === flappy) assert.equal(times.at(-1), (log.steps * 50 + 2000) / 1000);
    const screen = new xterm.Terminal({ cols: 80, rows: 24, allowProposedApi: true });
    await new Promise<void>((done) => screen.write(events.map((event) => event[2]).join(""), done));
    const frame = [
      ...new Cursor(game, log).seek(log.steps).session.frame(),
      log.seats ? " Ann (seat 0) wins." : "",
    ];
    for (let row = 0; row < 24; row++) {
      assert.equal(
        screen.buffer.active.getLine(row)!.translateToString().trimEnd(),
        safeLine(frame[row] ?? "", false).trimEnd(),
      );
    }
    screen.dispose();
  }
});

// A new window title, a write to the clipboard, a C1 control, a reset and a reversal of the text.
const CONTROLS = "\x1b]0;title\x07\x1b]52;c;aGk=\x07\x9b2J\x1bc\u202e";
const ANY_OF_THEM = /\x1b[\]c]|[\x07\x9b\u202e]/;
const NOISY = played(flappy, 1, {
  player: "</title><b>\u202e",
  options: { p_skin: `\x1b[31mO\x1b[m${CONTROLS}`, v_border: "</script><!--", width: 5 },
}, 5);

Deno.test("text in a recording reaches no output as a control sequence", async () => {
  using box = new Sandbox();
  const file = box.write("noisy.jsonl", recordingOf(NOISY));
  const edited = box.write(
    "labels.jsonl",
    box.read(file).replace(/"(roll|flap)"/g, JSON.stringify(CONTROLS)),
  );
  const commands = [
    ["replay", file],
    ["show", edited],
    ["verify", edited],
    ["diff", file, edited],
    ["import", file, edited],
    ["export", file],
    ["export", file, "--format", "script"],
  ];
  for (const command of commands) {
    const { stdout, stderr } = await box.run(command);
    assert.match(stdout + stderr, /title/, command.join(" "));
    assert.doesNotMatch(stdout + stderr, ANY_OF_THEM, command.join(" "));
  }
  const shown = [...writeCast(flappy, NOISY)].slice(1).map((line) => JSON.parse(line)[2]).join("");
  assert.match(shown, /31mO/);
  assert.doesNotMatch(shown, ANY_OF_THEM);
});

terminalTest("a skin colours a replay, and does nothing else to the terminal", async (box) => {
  const file = box.write("noisy.jsonl", recordingOf(NOISY));
  await using terminal = new Terminal(box, ["replay", file]);
  await terminal.see("O�]0;title");
  await terminal.type("q");
  await terminal.ends();
  assert.equal(terminal.colourOf("O�]0;title"), "red");
  assert.doesNotMatch(terminal.output, ANY_OF_THEM);
});

Deno.test("text in a recording adds no markup to the page", async () => {
  using db = new Database(":memory:", "write");
  const markup = async (log) => (await exportedPage(db, [], log)).match(/<[!/\w]+/g);
  assert.deepEqual(await markup(NOISY), await markup(played(flappy, 1)));
});
