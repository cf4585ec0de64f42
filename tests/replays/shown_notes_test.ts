import assert from "node:assert/strict";
import { fury, readRecording } from "reprise";
import { Playback, type PlaybackOptions } from "../../replays/play/playback.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { Log } from "../../replays/session/log.ts";
import { notedBattle, notedDuel } from "../noted.ts";
import { gameOf, recordingOf } from "../recordings.ts";
import { FakeDisplay } from "./display.ts";

/** Returns the position at the start and after each key, with its notes as one text. */
async function positions(log: Log, keys: string[], options: PlaybackOptions = {}) {
  using display = new FakeDisplay([...keys]);
  await new Playback(display, new Cursor(gameOf(log), log), { playing: false, ...options }).run();
  return display.scenes.map((scene) => {
    assert.equal(scene.kind, "replay");
    const { notes } = scene.position;
    const text = [notes?.heading, ...notes?.parts.flatMap(({ lines }) => lines) ?? []].join("\n");
    return { ...scene.position, text };
  });
}

Deno.test("a note is shown beside the picture that the bot saw", async () => {
  const log = notedBattle();
  const shown = await positions(log, [..."nnnnn"]);
  assert.deepEqual(shown.map(({ step }) => step), [0, 2, 3, 4, 5, 5]);
  assert.equal(shown[0].text, `Step 1: "${log.inputs[0][1]}" after 8.2 s\nStart in the open.`);
  assert.match(shown[1].text, /\nplan: corners\nthen edges\nodds: \[1,2\]$/);
  assert.match(
    shown[2].text,
    /\nRefused "fire!": Not a shot.\n<\/script>.*�\]0;title��\[31m�שלום$/,
  );
  assert.match(shown[3].text, /\nreason 4000\n\[The note is cut here.\]$/);
  assert.match(
    shown[4].text,
    /"north": That is no cell.\nI am lost.\n.*log:\nloading\nout of ideas$/,
  );
  assert.equal(shown[5].notice, "No later step has a note.");
  assert.deepEqual((await positions(log, [..."eepp"])).map(({ step }) => step), [0, 3, 5, 4, 3]);
});

Deno.test("a seat's notes are shown only on its own side", async () => {
  const log = notedDuel(2, true), steps = Array(4).fill("right"), loser = log.error!.seat;
  for (const seat of [undefined, 0, 1]) {
    const text = (await positions(log, steps, { seat })).map(({ text }) => text).join("\n");
    const read = [0, 1].filter((owner) => text.includes(`secret of seat ${owner}`));
    assert.deepEqual(read, seat === undefined ? [] : [seat]);
    assert.match(text, /A bot failed at step 5: the bot exited/);
    assert.equal(text.includes("last words"), seat === undefined || seat === loser);
  }
  const [, jumped] = await positions(log, ["n"]);
  assert.match(jumped.text, /secret of seat 1/, "the key takes a spectator to that side");
  const sealed = await positions(log, [...steps, "p", "r"], { sealed: true });
  assert.ok(sealed.every(({ notes, stop, reader }) => !notes && !stop && !reader));
});

Deno.test("the library has the notes, and a fork keeps those of its steps", () => {
  const log = notedBattle(), session = readRecording(recordingOf(log), fury);
  assert.deepEqual(session.notes(), log.notes!.map(([step, notes]) => ({ step, ...notes })));
  const [first, second, , , last] = session.transitions();
  assert.deepEqual([first.seed, first.note, first.thinkMs], [1, "Start in the open.", 8200]);
  assert.ok(!("note" in second) && !("error" in second));
  assert.deepEqual([last.cut, last.error], [true, { ...log.error, note: "I am lost." }]);

  const fork = session.fork({ at: 3, seed: 9 });
  fork.answer("A1");
  assert.deepEqual([fork.notes().map(({ step }) => step), fork.error], [[1, 3], undefined]);
  assert.deepEqual([...fork.transitions()].map(({ seed }) => seed), [1, 1, 1, 9]);
  assert.equal(session.fork().notes().length, 4, "the failed step is not kept");
});
