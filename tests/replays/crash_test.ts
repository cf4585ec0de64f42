import assert from "node:assert/strict";
import { openStore, play, readRecording, verifyRecording, writeRecording } from "../../mod.ts";
import * as format from "../../replays/formats/recording.ts";
import { describeThrown } from "../../replays/session/stack.ts";

/** A game for two that throws in the part that its option `at` names. */
const game = {
  id: "fragile",
  rules: 1,
  seats: 2,
  options: (given) => ({ at: "", ...given }),
  start({ at }) {
    const maybe = (part) => {
      if (at === part) throw new Error(`in ${part}`);
    };
    maybe("start");
    let steps = 0;
    const parse = (typed) => (steps && maybe("parse"), typed);
    return {
      get ask() {
        return { id: "say", prompt: "?", kind: "text", seat: steps % 2, candidates: [], parse };
      },
      step() {
        if (steps++) maybe("step");
        if (steps > 1) this.outcome = { ending: "done", score: 1, scores: [1, 0] };
      },
      view: () => (steps && maybe("view"), { at }),
      checkpoint: () => (steps > 1 && maybe("checkpoint"), { steps }),
    };
  },
  render: ({ at }) => at === "line" ? [undefined] : ["fine"],
};

function crashed(at: string) {
  let session;
  try {
    session = play(game, { seed: 1, options: { at } });
    session.answer("one");
    session.frame(1);
    session.answer("two");
  } catch (error) {
    return session ?? error.session;
  }
  assert.fail(`${at} did not crash`);
}

Deno.test("a crash in any part of a game is saved, and read back, through the library", () => {
  using store = openStore(":memory:");
  const cases = [
    ["start", "start", 0, null, null],
    ["parse", "step", 2, 1, "two"],
    ["step", "step", 2, 1, "two"],
    ["checkpoint", "step", 2, 1, "two"],
    ["view", "render", 1, 1, null],
    ["line", "render", 1, 1, null],
  ];
  for (const [at, ...expected] of cases) {
    const session = crashed(at);
    const { source, step, seat, input } = session.error;
    assert.deepEqual([source, step, seat, input], expected, at);
    const text = writeRecording(session);
    assert.equal(verifyRecording(text, game), undefined, at);
    assert.equal(writeRecording(readRecording(text, game)), text, at);
    store.save(session);
    assert.equal(writeRecording(store.load(session.id, game)), text, at);
    const [listed] = store.list({ limit: 1 });
    assert.deepEqual([listed.error, listed.scores], [session.error, undefined], at);
  }
});

Deno.test("an error that does not fit its session is refused", () => {
  const text = writeRecording(crashed("step"));
  const cases = [
    ['"error":{"step":2', '"error":{"step":7', /error\.step: it must be 2/],
    ['"stopped":"game_threw"', '"stopped":null', /did not stop the session/],
    ['"input":"two"', '"input":null', /error\.input/],
    ['{"end"', '{"step":3,"notes":{}}\n{"end"', /notes after the last step/],
  ] as const;
  for (const [from, to, message] of cases) {
    assert.throws(() => format.parseRecording("r", text.replace(from, to)), message);
  }
  const unchecked = text.replace('"step":2,"source":"step"', '"step":0,"source":"start"');
  assert.equal(verifyRecording(unchecked, game)?.field, "error");
});

Deno.test("whatever a game throws is kept as bounded text", () => {
  const circular = Object.create(null);
  circular.self = circular;
  const messages = ["text", { code: 7 }, undefined, circular, new Error("x".repeat(1e6))]
    .map((thrown) => describeThrown(thrown).message);
  assert.deepEqual(messages.slice(0, 3), ["text", '{"code":7}', "undefined"]);
  assert.match(messages[3], /cannot be shown/);
  assert.equal(messages[4].length, 4000);
});
