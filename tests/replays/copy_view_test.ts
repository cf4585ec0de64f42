import assert from "node:assert/strict";
import { play, runBot } from "reprise";
import { GAMES } from "../../games/catalog.ts";
import { builtInBots } from "../../games/core/bot.ts";

function objectsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [value, ...Object.values(value).flatMap(objectsIn)];
}

Deno.test("runBot copies the view of a game that hands out its state, at any one step", async () => {
  for (const leak of [0, 30, 1234]) {
    const game = {
      id: "leaky",
      rules: 1,
      options: () => ({}),
      render: () => [],
      start() {
        const state = { steps: 0 }, seen = new Set();
        return {
          ask: { id: "t", prompt: "", kind: "tick", micros: 1, keys: { up: "go" }, idle: "wait" },
          step() {
            if (++state.steps === 1300) this.outcome = { ending: "done", score: seen.size };
          },
          view: () => ({ list: [state.steps === leak ? state : { ...state }], seen }),
          checkpoint: () => ({}),
        };
      },
    };
    const session = play(game);
    await runBot(session, () => (view, ask) => {
      view.list[0].steps = -5;
      view.seen.add("me");
      delete ask.keys.up;
      return "go";
    });
    assert.deepEqual([session.steps, session.outcome.score], [1300, 0]);
  }
});

for (const game of GAMES) {
  Deno.test(`${game.id}'s views need no copy, and its asks get one`, async () => {
    for (let seed = 1; seed <= 10; seed++) {
      const session = play(game, { seed });
      await runBot(session, (rng) => {
        const player = builtInBots(game).get(seed % 2 ? "best" : "random")(rng);
        return (view, ask) => {
          const again = session.view(ask.seat), theirs = new Set(objectsIn([again, session.ask]));
          assert.deepEqual(JSON.parse(JSON.stringify(view)), again);
          assert.ok(!objectsIn([view, ask]).some((object) => theirs.has(object)));
          return player(view, ask);
        };
      }, { maxSteps: 150 });
    }
  });
}
