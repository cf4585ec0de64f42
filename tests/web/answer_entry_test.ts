import assert from "node:assert/strict";
import { AnswerEntry } from "../../cli/web/client/answer-entry.ts";
import type { Ask } from "../../games/core/ask.ts";
import { AnswerGate, BEGUN_EARLY } from "../../replays/play/answer-gate.ts";
import { FakeDisplay } from "../replays/display.ts";

const MENU: Ask = { id: "menu", prompt: "", kind: "choice", choices: ["1", "2"] };
const SLIDE: Ask = { ...MENU, keys: { left: "1", right: "2", up: "3" } };
const AMOUNT: Ask = { id: "spend", prompt: "", kind: "number", min: 0, max: 300 };

/** An entry under a clock that moves only as questions come. `ask` returns what is then sent. */
function newEntry() {
  const clock = new FakeDisplay([]), entry = new AnswerEntry(new AnswerGate(20), () => {});
  function ask(ask: Ask, error?: string) {
    clock.now += 10;
    entry.open({ frame: [], ask, error });
    return entry.sent;
  }
  return Object.assign(entry, { ask, [Symbol.dispose]: () => clock[Symbol.dispose]() });
}

Deno.test("a page keeps nothing that is typed or tapped while an answer is on its way", () => {
  using entry = newEntry();
  entry.ask(AMOUNT);
  for (const amount of ["220", "221"]) entry.edit(amount), entry.submit();
  entry.choose("1");
  assert.deepEqual([entry.sent, entry.text], ["220", "220"]);
  entry.edit("6");
  assert.equal(entry.ask(AMOUNT), undefined);
  entry.edit("0");
  entry.submit();
  assert.deepEqual([entry.sent, entry.text, entry.error], [undefined, "", BEGUN_EARLY]);
});

Deno.test("a page refuses what matches no choice, with the reason", () => {
  using entry = newEntry();
  entry.ask(MENU);
  entry.edit("3");
  entry.submit();
  assert.equal(entry.sent, undefined);
  assert.match(entry.error!, /^Answer 1 or 2, not "3"/);
});

Deno.test("a button's label may be typed, unless another button has the same", () => {
  using entry = newEntry();
  const sent = ["Hunt", "Travel on"].map((first) => {
    entry.ask({ ...MENU, labels: { 1: first, 2: "Travel on" } });
    entry.edit("travel on");
    entry.submit();
    return entry.sent;
  });
  assert.deepEqual(sent, ["2", undefined]);
});

Deno.test("keys that answer at once are kept in order, but only while all goes well", () => {
  using entry = newEntry();
  function pressAhead(...keys: string[]) {
    assert.equal(entry.ask(SLIDE), undefined);
    for (const key of ["left", ...keys]) assert.ok(entry.pressShortcut(key, false));
  }
  pressAhead("right", "left");
  entry.pressShortcut("left", true);
  assert.deepEqual([entry.ask(SLIDE), entry.ask(SLIDE)], ["2", "1"]);
  pressAhead("right");
  entry.isOnline = false;
  entry.pressShortcut("right", false);
  entry.isOnline = true;
  pressAhead("right");
  assert.equal(entry.ask(MENU), undefined);
  pressAhead("up", "right");
  assert.equal(entry.ask(SLIDE), undefined);
  assert.match(entry.error!, /not "3"/);
  pressAhead("right");
  assert.equal(entry.ask(SLIDE, "No."), undefined);
  pressAhead("right");
  entry.close();
  pressAhead();
});
