import assert from "node:assert/strict";
import { GAMES } from "../../games/catalog.ts";
import type { Game } from "../../games/core/game.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { type Log, MAX_STEPS } from "../../replays/session/log.ts";
import { verify } from "../../replays/session/verify.ts";
import { botSession } from "../sessions.ts";

function edited(game: Game, log: Log, edit: (log: Log) => unknown) {
  const copy = structuredClone(log);
  edit(copy);
  return verify(game, copy);
}

for (const game of GAMES) {
  const { log } = await botSession(game, game === flappy ? "simple" : "best", 2, 5000);

  Deno.test(`any one changed or missing ${game.id} draw is named with its step`, () => {
    assert.equal(verify(game, log), undefined);
    for (const [i, [step, , label, , , value]] of log.draws.entries()) {
      assert.deepEqual(edited(game, log, ({ draws }) => draws[i][5]++), {
        step,
        field: `draw ${label}`,
        expected: value,
        found: value + 1,
      });
      const missing = edited(game, log, ({ draws }) => draws.splice(i, 1));
      assert.deepEqual([missing?.step, missing?.field.split(" ")[0]], [step, "draw"]);
    }
  });

  Deno.test(`any one changed ${game.id} checkpoint is named with its step and field`, () => {
    for (const [i, [step, state]] of log.checkpoints.entries()) {
      const names = Object.keys(state), name = names[i % names.length];
      assert.deepEqual(edited(game, log, ({ checkpoints }) => checkpoints[i][1][name]++), {
        step,
        field: `checkpoint ${name}`,
        expected: state[name],
        found: state[name] + 1,
      });
    }
  });

  Deno.test(`a changed ${game.id} draw's order, label or range does not verify`, () => {
    const [step] = log.draws[0];
    for (const column of [1, 2, 3, 4]) {
      const mismatch = edited(game, log, ({ draws }) => draws[0][column] += 1);
      assert.deepEqual([mismatch?.step, mismatch?.field.split(" ")[0]], [step, "draw"]);
    }
  });

  Deno.test(`a ${game.id} checkpoint with a field more or less does not verify`, () => {
    const [step, state] = log.checkpoints[0], [name] = Object.keys(state);
    assert.deepEqual(
      edited(game, log, ({ checkpoints }) => checkpoints[0][1].bonus = 5),
      { step, field: "checkpoint bonus", expected: null, found: 5 },
    );
    assert.deepEqual(
      edited(game, log, ({ checkpoints }) => delete checkpoints[0][1][name]),
      { step, field: `checkpoint ${name}`, expected: state[name], found: null },
    );
  });

  Deno.test(`a changed ${game.id} score, ending, length or seed does not verify`, () => {
    const { steps: step, score, ending } = log;
    assert.deepEqual(
      edited(game, log, (log) => log.score = 9999),
      { step, field: "score", expected: score, found: 9999 },
    );
    assert.deepEqual(
      edited(game, log, (log) => log.ending = "triumph"),
      { step, field: "ending", expected: ending, found: "triumph" },
    );
    assert.equal(edited(game, log, (log) => log.steps = MAX_STEPS)?.step, step);
    assert.ok(edited(game, log, (log) => log.steps--));
    assert.match(edited(game, log, (log) => log.seed++)!.field, /^draw /);
    assert.equal(edited(game, log, (log) => log.options = { cheat: 1 })?.field, "options");
  });

  Deno.test(`an illegal or surplus ${game.id} input is named with its step`, () => {
    for (const [i, [step]] of log.inputs.entries()) {
      const mismatch = edited(game, log, ({ inputs }) => inputs[i][1] = "cheat");
      assert.deepEqual(
        [mismatch?.step, mismatch?.field, mismatch?.found],
        [step, "input", "cheat"],
      );
    }
    assert.deepEqual(
      edited(game, log, ({ inputs }) => inputs.push([log.steps + 5, "late", null])),
      { step: log.steps + 5, field: "input", expected: null, found: "late" },
    );
  });
}

Deno.test("a flap taken out is found within the next hundred ticks or changes nothing", async () => {
  const { log } = await botSession(flappy, "simple", 2, 5000);
  let found = 0;
  for (const [i, [step]] of log.inputs.entries()) {
    const mismatch = edited(flappy, log, ({ inputs }) => inputs.splice(i, 1));
    if (!mismatch) continue;
    assert.ok(mismatch.step >= step && mismatch.step < step + 100, `${step}: ${mismatch.step}`);
    found++;
  }
  assert.ok(found > log.inputs.length * 0.9);
});

Deno.test("a hit turned into another shot is found at that step", async () => {
  const { log } = await botSession(fury, "best", 2);
  const [first, last] = [log.inputs[0], log.inputs.at(-1)!];
  assert.equal(log.ending, "won");
  const mismatch = edited(fury, log, ({ inputs }) => inputs.at(-1)![1] = first[1]);
  assert.equal(mismatch?.step, last[0]);
});
