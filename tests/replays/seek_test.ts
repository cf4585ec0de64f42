import assert from "node:assert/strict";
import * as fc from "fast-check";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { keyframesOf } from "../../replays/play/keyframes.ts";
import { safeLine } from "../../replays/screen/escape.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { begin, botSession, randomSession } from "../sessions.ts";

for (const game of [flappy, fury, oregon]) {
  Deno.test(`any seek in ${game.id} gives the frame of straight play`, async () => {
    const seeks = fc.array(fc.integer({ min: 0, max: 1100 }), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(fc.nat(), fc.boolean(), seeks, async (seed, best, places) => {
      const { log } = best ? await botSession(game, "best", seed, 300) : randomSession(game, seed);
      // The frames come from playing the inputs, with no cursor involved.
      const inputs = new Map(log.inputs.map(([step, input]) => [step, input]));
      const straight = begin(game, seed), frames = [straight.frame()];
      while (frames.length <= log.steps) {
        straight.answer(inputs.get(frames.length) ?? "wait");
        frames.push(straight.frame());
      }
      const cursor = new Cursor(game, log);
      for (const place of places) {
        const step = Math.round(log.steps * place / 1000);
        assert.deepEqual(cursor.seek(step).session.frame(), frames[Math.min(step, log.steps)]);
        assert.equal(cursor.atEnd, step >= log.steps);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
}

const SHOT = begin(fury, 1).ask;
const length = (ms: number | null) =>
  keyframesOf(SHOT, "B10", ms).reduce((sum, { ms }) => sum + ms, 0);

Deno.test("an answer is typed out a character at a time", () => {
  const typed = keyframesOf(SHOT, "B10", 1200).map(({ line }) =>
    safeLine(line, false).split("> ")[1]
  );
  assert.deepEqual(typed, ["", "B", "B1", "B10"]);
});

Deno.test("an answer takes the time that it took, and a long wait is shortened", () => {
  assert.deepEqual([0, 100, 1200, 3000, 60_000].map(length), [0, 100, 1200, 3000, 3000]);
  assert.ok(length(null) > 0, "a bot's answer can be read too");
});
