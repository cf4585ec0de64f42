import assert from "node:assert/strict";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { diff } from "../../replays/session/diff.ts";
import type { Log } from "../../replays/session/log.ts";
import { gameOf, played, recordingOf, sample } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";

const parting = (...logs: Log[]) => diff(logs.map((log) => ({ name: "", game: gameOf(log), log })));

Deno.test("a session parts from its own start just after that ends, and never from a copy", () => {
  for (const game of [flappy, fury, oregon]) {
    const whole = played(game, 1), start = played(game, 1, {}, 5);
    assert.equal(parting(whole, played(game, 1, { id: "another-id", player: "Bo" })), undefined);
    const { step, sides } = parting(whole, start)!;
    const cursor = new Cursor(game, whole).seek(5);
    assert.deepEqual([step, sides[0].input, sides[1].input], [6, cursor.input, null]);
    assert.deepEqual(sides[1].frame, cursor.session.frame());
    assert.deepEqual(sides[0].frame, cursor.seek(6).session.frame());
  }
});

Deno.test("an edit shows at the step where it was made", () => {
  const log = played(oregon, 1);
  const edited = (edit: (log: Log) => unknown) => {
    const copy = structuredClone(log);
    edit(copy);
    return parting(log, copy)?.step;
  };
  assert.equal(edited((copy) => copy.draws[9][5]++), log.draws[9][0]);
  assert.equal(edited((copy) => copy.checkpoints[12][1].food++), 12);
  assert.equal(edited((copy) => copy.inputs[3][1] = "not a number"), 4);
  assert.equal(edited((copy) => copy.score!++), log.steps);
  assert.equal(edited((copy) => copy.inputs[3][2] = 12_345), undefined);
});

Deno.test("diff prints the step with its inputs, draws, checkpoint fields and both frames", async () => {
  using box = new Sandbox();
  const fly = (text: string) => box.json(["flappy"], { stdin: `@seed 11\n${text}` });
  const { id } = await fly("flap");
  await fly("wait");
  const { stdout } = await box.ok(["diff", id, "last"]);
  assert.match(stdout, /They first differ at step 1\.\n\* input +A: flap\n +B: wait\n/);
  assert.match(stdout, /^ {2}draws +both: roll=48 \(0\.\.53\)\n\* high +A: 16\n +B: 15\n/m);
  assert.match(stdout, /^A at step 1:\n(.*\n){3}O[^]*^B at step 1:\n(.*\n){4}O/m);
  assert.match((await box.ok(["diff", id, id])).stdout, /play the same, step for step/);
});

Deno.test("diff names a different set-up, and refuses different games", async () => {
  using box = new Sandbox();
  const other = box.write("b.jsonl", recordingOf(played(fury, 1)));
  const { step, setup, a, b } = await box.json(["diff", sample("fury"), other]);
  assert.deepEqual([step, setup, a.input], [0, ["seed", "level"], null]);
  assert.notDeepEqual(a.draws, b.draws);
  assert.deepEqual(a.draws[0], { step: 0, label: "direction", min: 0, max: 1, value: 1 });
  await box.fails(2, /different games: "fury" and "oregon"/, ["diff", other, sample("oregon")]);
});

Deno.test("diff names the start time where the play depends on it, and only there", async () => {
  using box = new Sandbox();
  const pair = (options: object) =>
    [0, 1000].map((epochMs) =>
      box.write(`${epochMs}.jsonl`, recordingOf(played(flappy, 1, { options, epochMs })))
    );
  const timed = pair({ speed_h: "4 + start_time * 4" });
  assert.deepEqual((await box.json(["diff", ...timed])).setup, ["start"]);
  assert.match((await box.ok(["diff", ...timed])).stdout, /start: A has 0 .*B has 1000 \(1970/);
  assert.deepEqual((await box.json(["diff", ...pair({})])).setup, []);
});
