import assert from "node:assert/strict";
import connectFour from "../../docs/examples/connect-four.ts";
import { words } from "../../docs/examples/words.ts";
import { builtInBots } from "../../games/core/bot.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { botSession } from "../sessions.ts";

const searcher = (game, seed = 1) => builtInBots(game).get("search")(new SeededRng(seed));

/** A game of one question, which scores `score(input)`. */
function oneQuestion(ask, score) {
  const imagine = () => {
    const run = {
      ask,
      outcome: undefined,
      step: (input) => run.outcome = { ending: "done", score: score(input) },
      checkpoint: () => ({}),
    };
    return run;
  };
  return searcher({ imagine })({}, ask);
}

Deno.test("search is offered only for a game that can be imagined", () => {
  assert.deepEqual([...builtInBots(words).keys()], ["random"]);
  assert.deepEqual([...builtInBots(connectFour).keys()], ["random", "search"]);
});

Deno.test("search outscores random", async () => {
  for (const [game, seeds, cap] of [[flappy, 2, 200], [fury, 3, 99], [oregon, 2, 999]]) {
    let lead = 0;
    for (let seed = 1; seed <= seeds; seed++) {
      lead += (await botSession(game, "search", seed, cap)).score;
      lead -= (await botSession(game, "random", seed, cap)).score;
    }
    assert.ok(lead > 0, `${game.id}: ${lead}`);
  }
});

Deno.test("search plays the same game each time", async () => {
  const inputs = async () => (await botSession(fury, "search", 4, 4)).log.inputs;
  assert.deepEqual(await inputs(), await inputs());
});

Deno.test("search wins for its own seat, and blocks the other", () => {
  for (const turn of [0, 1]) {
    const answer = (columns) => {
      const view = { columns, turn };
      return searcher(connectFour)(view, connectFour.imagine(view).ask);
    };
    const own = `${turn}`.repeat(3), other = `${1 - turn}`.repeat(3);
    assert.equal(answer([other, "", "", "", "", own, ""]), "6");
    assert.equal(answer(["", other, "", "", "", "", ""]), "2");
  }
});

Deno.test("search takes any range of numbers, and steps only canonical text", () => {
  const range = (min, max) => ({ kind: "number", min, max });
  assert.equal(oneQuestion(range(5, 5), Number), "5");
  assert.equal(oneQuestion(range(-2, 1), (input) => -Math.abs(Number(input) + 1)), "-1");
  assert.equal(oneQuestion(range(0, 1e9), Number), "1000000000");
  const candidates = Array.from({ length: 5000 }, (_, i) => `A${i % 2}`);
  const ask = { kind: "text", candidates, parse: (typed) => typed.toLowerCase() };
  assert.equal(oneQuestion(ask, (input) => Number(input === "a1")), "A1");
});

Deno.test("search answers where an imagined flight's settings turn invalid", () => {
  const options = flappy.options({ speed_h: "4 if high < 17 else 0" });
  const run = flappy.start(options, { rng: new SeededRng(1), epochMs: 0 });
  assert.equal(searcher(flappy)(run.view(), run.ask), "wait");
});
