import assert from "node:assert/strict";
import { oregon } from "reprise";
import { Cursor } from "../../replays/session/cursor.ts";
import { LONG_NOTE, notedBattle, notedDuel } from "../noted.ts";
import { played, recordingOf, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { KEYS, Terminal, terminalTest } from "../terminal.ts";

const linesIn = (text: string) => text.trim().split("\n").map((line) => JSON.parse(line));

Deno.test("notes are shown, survive import, export and an update, and go with delete", async () => {
  using box = new Sandbox();
  const log = notedBattle(), file = box.write("game.jsonl", recordingOf(log));
  await box.ok(["import", file]);
  assert.equal((await box.ok(["export", "last"])).stdout.trim(), box.read(file).trim());

  const { stdout } = await box.ok(["show", "last"]);
  assert.match(stdout, /^ +1 {2}shot .*\n +Thought for 8.2 s\n +\| Start in the open.\n +2 /m);
  assert.match(stdout, /^ +Refused "fire!": Not a shot.\n +\u200e\| <\/script>/m);
  assert.match(stdout, /^ +6 {2}shot +north +\(failed\)\n +\| I am lost.$/m);
  assert.match(stdout, /^Failure .*"north"\n +That is no cell.\n +loading\n +out of ideas$/m);
  assert.ok(!stdout.includes("\x1b") && !stdout.includes("\u202e"));
  const { notes, error } = await box.json(["show", "last"]);
  assert.deepEqual([notes[0], error], [{ step: 1, ...log.notes![0][1] }, log.error]);

  box.write("old.jsonl", box.read(file).replace('"turnsLeft":27', '"turnsLeft":99'));
  await box.ok(["test", "old.jsonl", "--update"]);
  const updated = await box.json(["show", "old.jsonl"]);
  assert.notEqual(updated.id, log.id);
  assert.deepEqual([updated.notes, updated.error], [notes, error]);

  const branch = await box.json(["resume", "last", "--at", 3, "--bot", "best"]);
  assert.deepEqual((await box.json(["show", branch.id])).notes, notes.slice(0, 2));
  for (const { id } of [branch, log]) await box.ok(["delete", id]);
  assert.deepEqual(
    box.sql("SELECT session FROM step_notes UNION SELECT session FROM session_errors"),
    [],
  );
  assert.ok(!box.read("reprise.db").includes("Start in the open"));
});

Deno.test("--all has each step's notes, and leaves out a seed that is still secret", async () => {
  using box = new Sandbox();
  store(box.db, [notedBattle(), notedDuel(2, false)]);
  const { stdout, stderr } = await box.ok(["export", "--all"]);
  const rows = linesIn(stdout);
  assert.deepEqual(rows.map(({ seed }) => seed), [1, 1, 1, 1, 1, null, null, null, null]);
  assert.equal(rows[3].refused[0].answer, "fire!");
  for (const { note, view } of rows.slice(5)) assert.equal(note, `secret of seat ${view.seat}`);
  assert.match(stderr, /The seed is null in 1 session /);
});

terminalTest("the viewer shows notes without moving its picture or controls", async (box) => {
  await using term = new Terminal(box, [
    "replay",
    box.write("game.jsonl", recordingOf(notedBattle())),
    "--speed",
    0.0001,
  ]);
  const stops = [
    ["", /after 8.2 s\s+Start in the open/],
    ["n", /plan: corners\s+then edges/],
    ["n", /Refused "fire!": Not a shot/],
    ["n", /reason 1 {2}reason 2[^]*r: read all/],
  ] as const;
  for (const [key, wanted] of stops) {
    await term.type(key);
    await term.see(wanted);
    await term.see(/^.*F U R Y.*\n(.*\n){21}P\w+ .* step \d\/5.*\nSpace pause .* q quit$/);
  }
  await term.type("r");
  await term.see(/^reason 21\nPaused .*\n22\/4002 lines/m);
  await term.type(KEYS.end);
  await term.see(/^reason 4000\n\[The note is cut here.\]/m);
  await term.type("qe");
  await term.see(/A bot failed at step 6, on the answer "north": That is no cell[^]*out of ideas/);
});

terminalTest("under a picture that fills the window, a note takes the keys' line", async (box) => {
  const log = played(oregon, 1, { origin: "bot" }, 9);
  log.notes = [[9, { note: LONG_NOTE }]];
  const rows = new Cursor(oregon, log).seek(8).session.frame().length + 3;
  const file = box.write("game.jsonl", recordingOf(log));
  await using term = new Terminal(box, ["replay", file, "--from", 8, "--speed", 0.0001], { rows });
  await term.see(/^╭─ THE OREGON TRAIL[^]*step 8\/9.*\nStep 9: .* reason 1 .* r: read all$/);
});
