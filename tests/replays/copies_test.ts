import assert from "node:assert/strict";
import { play, runBot } from "reprise";

Deno.test("runBot copies the views of a game that hands out its state, from any step", async () => {
  for (const from of [0, 30]) {
    const game = {
      ...{ id: "leaky", rules: 1, options: () => ({}), render: () => [] },
      start() {
        const state = { steps: 0 };
        return {
          ask: { id: "t", prompt: "", kind: "tick", micros: 1, keys: { up: "go" }, idle: "wait" },
          step() {
            if (++state.steps === 50) this.outcome = { ending: "done", score: 1 };
          },
          view: () => ({ list: [state.steps < from ? { ...state } : state] }),
          checkpoint: () => ({}),
        };
      },
    };
    const session = play(game);
    await runBot(session, () => (view, ask) => (view.list[0].steps = 0, delete ask.keys.up, "go"));
    assert.equal(session.steps, 50);
  }
});
