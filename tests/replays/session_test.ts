import assert from "node:assert/strict";
import { GAMES } from "../../games/catalog.ts";
import type { Ask } from "../../games/core/ask.ts";
import { fromGenerator, type Game, gameWithRules } from "../../games/core/game.ts";
import { randomInput } from "../../games/core/legal.ts";
import { SeededRng } from "../../games/core/rng.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { branch } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { GameError } from "../../replays/session/errors.ts";
import { freshSeed } from "../../replays/session/header.ts";
import { verify } from "../../replays/session/verify.ts";
import { Database } from "../../replays/store/db/database.ts";
import { loadSession, SessionWriter } from "../../replays/store/sessions/sessions.ts";
import { Sandbox } from "../sandbox.ts";
import { begin, botSession, randomSession } from "../sessions.ts";

const JUNK = ["", "?", "-1", "99999", "Z9", "1.5", "maybe", "\x1b[2J", "é"];

for (const game of GAMES) {
  Deno.test(`1,000 random ${game.id} sessions with refused answers are stored and verify`, () => {
    using box = new Sandbox();
    using db = new Database(box.db, "write");
    const writer = new SessionWriter(db, game);
    let refusals = 0;
    const logs = Array.from({ length: 1000 }, (_, seed) => {
      const session = begin(game, seed), rng = new SeededRng(seed);
      while (!session.outcome) {
        const junk = rng.int("junk", 0, 3 * JUNK.length);
        if (session.answer(JUNK[junk] ?? randomInput(session.ask, rng))) refusals++;
      }
      writer.add(session.log);
      return session.log;
    });
    writer.flush();
    assert.ok(refusals > 1000);
    for (const log of logs) {
      const stored = loadSession(db, log.id)!;
      assert.deepEqual(stored, { ...log, unranked: "bot", imported: false });
      assert.equal(verify(game, stored), undefined);
    }
  });

  Deno.test(`${game.id} plays the same whether or not it is logged`, () => {
    const { log } = randomSession(game, 3);
    const quiet = new SessionEngine(game, log, { rows: false });
    const inputs = new Map(log.inputs.map(([step, text]) => [step, text]));
    while (!quiet.outcome) quiet.answer(inputs.get(quiet.log.steps + 1) ?? "wait");
    assert.deepEqual([quiet.log.steps, quiet.score], [log.steps, log.score]);
    assert.deepEqual(quiet.log.inputs, []);
  });
}

Deno.test("ticks log each flap, no idle input, and a checkpoint each hundredth step", async () => {
  const { log } = await botSession(flappy, "best", 1, 350);
  assert.deepEqual(new Set(log.inputs.map(([, input]) => input)), new Set(["flap"]));
  assert.deepEqual(log.checkpoints.map(([step]) => step), [100, 200, 300]);
  assert.deepEqual([log.steps, log.ending, log.score], [350, null, null]);
});

const dice: Game = {
  id: "dice",
  rules: 2,
  options: () => ({}),
  start(_options, { rng }) {
    let total = rng.int("die", 1, 6);
    const ask: Ask = { id: "go", prompt: "", kind: "choice", choices: ["roll", "break", "nan"] };
    function* play(): Generator<Ask, { ending: string; score: number }, string> {
      while (true) {
        const input = yield ask;
        total += rng.int("die", 1, 6) + rng.int("bonus", 0, 1);
        if (input === "break") throw new Error("broken");
        if (input === "nan") return { ending: "odd", score: NaN };
      }
    }
    return fromGenerator(play(), { view: () => total, checkpoint: () => ({ total }) });
  },
  render: (total) => [String(total)],
};

Deno.test("a prompt game logs draws by step and order, and a checkpoint at each prompt", () => {
  const session = begin(dice, 1);
  session.answer("roll", 250);
  const { inputs, draws, checkpoints } = session.log;
  assert.deepEqual(inputs, [[1, "roll", 250]]);
  assert.deepEqual(draws.map((draw) => draw.slice(0, 5)), [
    [0, 0, "die", 1, 6],
    [1, 0, "die", 1, 6],
    [1, 1, "bonus", 0, 1],
  ]);
  assert.deepEqual(checkpoints, [
    [0, { total: draws[0][5] }],
    [1, { total: draws[0][5] + draws[1][5] + draws[2][5] }],
  ]);
});

Deno.test("a step that fails is named, and leaves a session that verifies", () => {
  for (const [input, cause] of [["break", /broken \(session_test/], ["nan", /finite/]] as const) {
    const session = begin(dice, 1);
    session.answer("roll");
    const before = structuredClone(session.log);
    assert.throws(
      () => session.answer(input),
      (error) => error instanceof GameError && error.step === 2 && cause.test(error.message),
    );
    // The game's state cannot be trusted now, so a good answer gets the same error.
    assert.throws(() => session.answer("roll"), cause);
    assert.equal(session.outcome, undefined);
    const { error, ...rest } = session.log;
    assert.deepEqual(rest, { ...before, stopped: "game_threw" });
    assert.deepEqual([error?.source, error?.step], ["step", 2]);
    assert.equal(verify(dice, session.log), undefined);
  }
});

Deno.test("a session runs under the rules that it was played under", () => {
  const old = { ...dice, rules: 1 };
  assert.equal(gameWithRules({ ...dice, earlier: [old] }, 1), old);
  assert.throws(() => gameWithRules(dice, 1), /version 1 of dice's rules.*`earlier`/);
  assert.throws(() => gameWithRules(dice, 3), /version 3 of dice's rules.*upgrade/);
});

Deno.test("a branch copies its parent's first steps and leaves the parent alone", () => {
  const parent = randomSession(GAMES[2], 5).log, before = structuredClone(parent);
  const { log } = branch(GAMES[2], parent, 6, { origin: "live", player: "other" });
  assert.deepEqual([log.parent, log.parentStep, log.steps], [parent.id, 6, 6]);
  assert.deepEqual(log.inputs, parent.inputs.slice(0, 6));
  assert.deepEqual(parent, before);
});

Deno.test("fresh seeds use all 53 bits", () => {
  const seeds = Array.from({ length: 100 }, freshSeed);
  assert.equal(new Set(seeds.filter(Number.isSafeInteger)).size, 100);
  assert.ok(seeds.some((seed) => seed >= 2 ** 52) && seeds.some((seed) => seed % 2));
});

Deno.test("a real-time game that has thrown takes no tick, idle or not", () => {
  const ask = { id: "t", prompt: "", kind: "tick", micros: 1, keys: { up: "go" }, idle: "wait" };
  let calls = 0;
  const step = () => assert.notEqual(++calls, 2, "oops");
  const session = begin({ ...flappy, start: () => ({ ask, step, checkpoint: () => ({}) }) }, 1);
  session.answer("go");
  for (const input of ["wait", "wait", "go"]) {
    assert.throws(() => session.answer(input), /stopped at step 2: oops/);
  }
  assert.deepEqual([session.steps, calls], [1, 2]);
});
