import assert from "node:assert/strict";
import { AnswerGate, type Shown } from "../../replays/play/answer-gate.ts";

const HERE = { x: 100, y: 100 }, NEAR = { x: 110, y: 90 }, FAR = { x: 130, y: 100 };
const ARROWS = { keys: { up: "north" } };

/** A gate whose first question was answered by a press at 1000, and whose second came at `at`. */
function afterPress(spot, at: number, first: Shown = {}, second: Shown = {}) {
  const gate = new AnswerGate(20);
  gate.open(first, 0);
  assert.ok(gate.admitsPress(spot, 1000));
  gate.answered();
  gate.open(second, at);
  return gate;
}

Deno.test("a second press answers nothing, but a quick one elsewhere does", () => {
  assert.ok(!afterPress(HERE, 1010).admitsPress(NEAR, 1150));
  assert.ok(afterPress(HERE, 1010).admitsPress(FAR, 1150));
  assert.ok(afterPress(HERE, 1010).admitsPress(HERE, 1400));
  assert.ok(!afterPress("key", 1010).admitsPress("key", 1150));
  const gate = afterPress("key", 1010);
  gate.noteKey(1100);
  assert.ok(gate.admitsPress("key", 1150));
});

Deno.test("a press that began before the question, or as it appeared, answers nothing", () => {
  assert.ok(!afterPress(HERE, 3000).admitsPress(FAR, 2999));
  assert.ok(!afterPress(HERE, 3000).admitsPress(HERE, 3100));
  assert.ok(afterPress(HERE, 3000).admitsPress(HERE, 3250));
});

Deno.test("keys that answer at once may be repeated and pressed ahead, for their like", () => {
  assert.ok(afterPress(HERE, 1010, ARROWS, ARROWS).admitsPress(HERE, 1020));
  assert.ok(!afterPress(HERE, 1010, ARROWS, {}).admitsPress(HERE, 1020));
  assert.ok(afterPress(HERE, 1010, ARROWS, ARROWS).admitsShortcut("up", 1005));
  assert.ok(!afterPress(HERE, 1010, {}, ARROWS).admitsShortcut("up", 1005));
  assert.ok(!afterPress(HERE, 1010, ARROWS, { keys: { up: "quit" } }).admitsShortcut("up", 1005));
});

Deno.test("the rest of a phrase is not a whole answer, but a fresh phrase is", () => {
  function isWhole(nextAt: number, wasEnded = false) {
    const gate = afterPress("key", 1200);
    assert.ok(!gate.admitsCharacter(1100, true));
    if (wasEnded) gate.endPhrase();
    assert.ok(gate.admitsCharacter(nextAt, true));
    assert.ok(gate.admitsCharacter(nextAt + 5000, false));
    return gate.endPhrase();
  }
  assert.deepEqual([isWhole(1300), isWhole(1300, true), isWhole(2100)], [false, true, true]);
});
