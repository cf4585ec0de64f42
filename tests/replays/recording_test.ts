import assert from "node:assert/strict";
import * as fc from "fast-check";
import { GAMES } from "../../games/catalog.ts";
import { InputError } from "../../games/core/errors.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { readRecording } from "../../replays/formats/recording.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession } from "../../replays/store/sessions/sessions.ts";
import { assertNamed, bytesOf, importSession, played, recordingOf } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";

const read = (content: string | Uint8Array, size?: number) =>
  readRecording("r", bytesOf(content, size));

const BATTLE = played(fury, 1, { player: "José 李", city: "São Paulo" });
const TEXT = recordingOf(BATTLE);

Deno.test("a recording holds all of a session, finished or not", async () => {
  for (const game of GAMES) {
    for (const steps of [0, 1, 300]) {
      const log = played(game, 2 ** 32 + steps, { parent: "00000000", parentStep: 0 }, steps);
      assert.deepEqual(await read(recordingOf(log), 7), log);
    }
  }
});

Deno.test("a recording cut at any byte is refused", async () => {
  for (const log of [BATTLE, played(flappy, 1, {}, 20)]) {
    const bytes = new TextEncoder().encode(recordingOf(log));
    for (let length = 0; length < bytes.length; length++) {
      await assert.rejects(read(bytes.subarray(0, length)), /^Error: r(:\d+)?: .*(cut|empty)/);
    }
  }
});

Deno.test("a recording that an editor has saved, or that has new fields, reads the same", async () => {
  const variants = [
    `\ufeff${TEXT.replaceAll("\n", "\r\n")}\r\n`,
    TEXT.replaceAll("\n", "\r"),
    `\n${TEXT.replaceAll("\n", " \t\n\n  ")}\n\n`,
    TEXT.replace(/}$/gm, ', "note": "new"}'),
  ];
  for (const text of variants) assert.deepEqual(await read(text), BATTLE);
});

Deno.test("a malformed recording is refused with the line and the cause", async () => {
  const lines = TEXT.split("\n"), last = lines.length;
  const input = lines.findIndex((line) => line.includes('"input"'));
  const cases: [string, string][] = [
    ["A1\nB2", "r:1: the line is not JSON: this is not a reprise recording"],
    ['{"version":2}', "r:1: this is not a reprise recording"],
    [TEXT.replace('"version":1', '"version":4'), "r:1: .*version 4.* a newer one is needed"],
    [TEXT.replace('"seed":1,', ""), "r:1: seed: it is missing"],
    [TEXT.replace('"seed":1,', '"seed":1.5,'), "r:1: seed: it must be a whole number"],
    [TEXT.replace("00000001-fury", "../../etc/x"), "r:1: id: it is not a session id"],
    [TEXT.replace("José", "\\u001b[2J"), "r:1: player: .*none of them a control"],
    [lines.with(1, "{}").join("\n"), "r:2: the line is no input, draw"],
    [lines.toSpliced(input, 0, lines[input]).join("\n"), `r:${input + 2}: step 1 is out of order`],
    [lines.toSpliced(-1, 0, lines[1]).join("\n"), `r:${last}: step 0 is out of order`],
    [`${TEXT}\n${TEXT}`, `r:${last + 1}: there is more after the end marker`],
  ];
  for (const [text, message] of cases) await assert.rejects(read(text), new RegExp(message));
});

Deno.test("any text or bytes give an error that names the file", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.string({ unit: "binary" }), fc.json(), fc.uint8Array()),
      (text) => assert.rejects(read(text), (error) => (assertNamed(error, /^r(:\d+)?: /), true)),
    ),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("an edited recording is refused, or else stored just as it says", async () => {
  using box = new Sandbox();
  using db = new Database(box.db, "write");
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.integer({ min: -1, max: 30 }),
    fc.constantFrom(undefined, 2 ** 53 - 1, 1e300, "", "flap", "A1", "constructor", "\0", "\ud800"),
  );
  const edit = fc.tuple(fc.oneof(fc.constantFrom(0, -1), fc.nat()), fc.nat(), value);
  let runs = 0, stored = 0;
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...GAMES), edit, async (game, [line, field, value]) => {
      const rows = recordingOf(played(game, ++runs, {}, 30)).split("\n").map((l) => JSON.parse(l));
      const row = rows.at(line % rows.length), keys = Object.keys(row);
      row[keys[field % keys.length]] = value;
      const log = await read(rows.map((row) => JSON.stringify(row)).join("\n"))
        .catch((error) => assertNamed(error, /^r(:\d+)?: /));
      if (!log) return;
      try {
        importSession(db, game, log);
      } catch (error) {
        if (error instanceof InputError) return;
        throw error;
      }
      stored++;
      const { inputs, draws, checkpoints, steps, score } = loadSession(db, log.id)!;
      assert.deepEqual({ ...log, inputs, draws, checkpoints, steps, score }, log);
    }),
    { seed: 1, numRuns: 1000 },
  );
  assert.ok(stored > 10 && stored < runs / 2, `${stored} of ${runs}`);
});
